// Package login learns the environment that the user has in a terminal, which an app
// started from an icon lacks.
package login

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"agentzero/bridge/child"
)

// patience bounds a start-up file that hangs.
const patience = 5 * time.Second

// ofTheShell describes the shell that was asked, and not the user.
var ofTheShell = []string{"PWD", "OLDPWD", "SHLVL", "_", "TERM", "COLUMNS", "LINES", "PS1", "GPG_TTY"}

// FromIcon reports whether env is a desktop session's, which has no TERM, or that of the console it was started from.
func FromIcon(env []string) bool {
	return slices.Contains([]string{"", "linux", "dumb"}, lookup(env, "TERM"))
}

// Shell is the user's login shell, which is asked at most once. A nil one adds nothing.
type Shell struct {
	exported func() []string
	cancel   func()
}

// New does not start the program yet.
func New(program string, env []string) *Shell {
	ctx, cancel := context.WithCancel(context.Background())
	return &Shell{sync.OnceValue(func() []string { return ask(ctx, program, env) }), cancel}
}

// Stop returns once the shell has gone.
func (s *Shell) Stop() {
	if s != nil {
		s.cancel()
		s.exported()
	}
}

// Over returns env with what the shell exports. Its first call may be slow.
func (s *Shell) Over(env []string) []string {
	if s == nil {
		return env
	}
	exported := s.exported()
	kept := slices.DeleteFunc(slices.Clone(env), func(pair string) bool {
		return slices.ContainsFunc(exported, func(other string) bool { return nameOf(other) == nameOf(pair) })
	})
	return append(append(kept, exported...), "PATH="+s.Path(lookup(env, "PATH")))
}

// Path returns an inherited PATH, after what only the shell has. Its first call may be slow.
func (s *Shell) Path(inherited string) string {
	if s == nil {
		return inherited
	}
	has := filepath.SplitList(inherited)
	added := slices.DeleteFunc(filepath.SplitList(lookup(s.exported(), "PATH")), func(dir string) bool { return slices.Contains(has, dir) })
	return strings.Join(append(added, has...), string(os.PathListSeparator))
}

// ask starts it interactive as well, since version managers add to PATH only then.
func ask(ctx context.Context, program string, env []string) []string {
	if ctx.Err() != nil {
		return nil
	}
	var out bytes.Buffer
	cmd := exec.Command(program, "-l", "-i", "-c", `printf '<ENV>'; /usr/bin/env -0; printf '</ENV>'`)
	cmd.Env, cmd.Stdout, cmd.WaitDelay = env, &out, 100*time.Millisecond
	p, err := child.Start(cmd)
	if err != nil {
		return nil
	}
	select {
	case <-p.Done():
	case <-ctx.Done():
	case <-time.After(patience):
	}
	p.Stop()
	_, rest, _ := strings.Cut(out.String(), "<ENV>")
	pairs, _, whole := strings.Cut(rest, "\x00</ENV>")
	if !whole {
		return nil
	}
	return slices.DeleteFunc(strings.Split(pairs, "\x00"), func(pair string) bool { return slices.Contains(ofTheShell, nameOf(pair)) })
}

func nameOf(pair string) string {
	name, _, _ := strings.Cut(pair, "=")
	return name
}

// lookup takes the last of several, as a child does.
func lookup(env []string, name string) string {
	for _, pair := range slices.Backward(env) {
		if value, is := strings.CutPrefix(pair, name+"="); is {
			return value
		}
	}
	return ""
}
