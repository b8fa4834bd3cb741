package stage

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"agentzero/bridge/child"
)

// loginPatience bounds a start-up file that hangs.
const loginPatience = 5 * time.Second

// loginPath is the PATH that the user has in a terminal, which an app started from
// an icon lacks. Shells with an integration never wait for it: they read the login files themselves.
type loginPath struct {
	fromIcon bool
	get      func() string
	stop     func()
}

func newLoginPath(c Config) *loginPath {
	env := c.environ()
	ctx, cancel := context.WithCancel(context.Background())
	l := &loginPath{get: func() string { return "" }, stop: cancel}
	if runtime.GOOS == "windows" || c.Confine != nil {
		return l
	}
	l.get = sync.OnceValue(func() string { return askLoginShell(ctx, c.shell()[0], env) })
	l.stop = func() { cancel(); l.get() }
	// A desktop session has no TERM, or that of the console it was started from.
	if l.fromIcon = c.Env == nil && slices.Contains([]string{"", "linux", "dumb"}, getenv(env, "TERM")); l.fromIcon {
		go l.get()
	}
	return l
}

var pathLine = regexp.MustCompile(`(?s)<PATH>(.*?)\n</PATH>`)

// askLoginShell starts it interactive as well, since version managers add to PATH only then.
func askLoginShell(ctx context.Context, shell string, env []string) string {
	if ctx.Err() != nil {
		return ""
	}
	var out bytes.Buffer
	cmd := exec.Command(shell, "-l", "-i", "-c", `printf '<PATH>'; printenv PATH; printf '</PATH>'`)
	cmd.Env, cmd.Stdout, cmd.WaitDelay = env, &out, 100*time.Millisecond
	p, err := child.Start(cmd)
	if err != nil {
		return ""
	}
	select {
	case <-p.Done():
	case <-ctx.Done():
	case <-time.After(loginPatience):
	}
	p.Stop()
	if m := pathLine.FindSubmatch(out.Bytes()); m != nil {
		return string(m[1])
	}
	return ""
}

// searchPath is the inherited PATH, after what only the login shell has. Its first call may be slow.
func (s *Stage) searchPath() string {
	inherited := filepath.SplitList(getenv(s.config.Load().environ(), "PATH"))
	added := slices.DeleteFunc(filepath.SplitList(s.login.get()), func(dir string) bool { return slices.Contains(inherited, dir) })
	return strings.Join(append(added, inherited...), string(os.PathListSeparator))
}
