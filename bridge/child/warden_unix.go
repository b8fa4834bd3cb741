//go:build unix

package child

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"
)

// wardenName is the argv[0] under which this same program is the warden.
const wardenName = "agentzero-warden"

// duty is a session or a folder that the warden must not leave behind.
type duty struct {
	Session session
	Folder  string
	Over    bool // the app has seen to it
}

// The warden branches off here so that it starts before the heavy packages, and so
// that any program that links this package has one, a test included.
func init() {
	if len(os.Args) == 1 && os.Args[0] == wardenName {
		signal.Ignore(syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
		keepWatch(os.Stdin)
		syscall.Exit(0)
	}
}

func keepWatch(app io.Reader) {
	duties := map[duty]bool{}
	for in := json.NewDecoder(app); ; {
		var d duty
		if in.Decode(&d) != nil {
			break
		}
		if d.Over {
			delete(duties, duty{Session: d.Session, Folder: d.Folder})
		} else {
			duties[d] = true
		}
	}
	var sweeps sync.WaitGroup
	for d := range duties {
		_ = os.RemoveAll(d.Folder)
	}
	for d := range duties {
		if d.Session.ID > 1 {
			sweeps.Go(d.Session.sweep)
		}
	}
	sweeps.Wait()
}

// warden is the pipe to the warden. Only the app's end closes it.
var warden = sync.OnceValues(func() (io.Writer, error) {
	exe, err := executable()
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{Path: exe, Args: []string{wardenName}, Dir: "/", SysProcAttr: &syscall.SysProcAttr{Setsid: true}}
	pipe, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	return pipe, cmd.Start()
})

func tellWarden(d duty) {
	if pipe, err := warden(); err == nil {
		_ = json.NewEncoder(pipe).Encode(d) // if someone killed it, a clean exit still sweeps
	}
}

// TempDir makes a private folder in parent that is removed even if the app is killed.
func TempDir(parent, pattern string) (dir string, remove func(), err error) {
	if dir, err = os.MkdirTemp(parent, pattern); err != nil {
		return "", nil, err
	}
	tellWarden(duty{Folder: dir})
	return dir, func() {
		_ = os.RemoveAll(dir)
		tellWarden(duty{Folder: dir, Over: true})
	}, nil
}
