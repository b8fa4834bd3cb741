package pty

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/charmbracelet/x/conpty"
	"golang.org/x/sys/windows"

	"agentzero/bridge/child"
)

// MaxLine is the longest line that cmd.exe reads.
const MaxLine = 8191

// Terminal is our end of a pseudo-console, and the program on the other.
// Read fails once the program has gone and its output has been read.
type Terminal struct {
	*child.Process
	in, out *os.File

	mu      sync.Mutex
	console *conpty.ConPty // nil once closed
}

// Start runs a program on a new pseudo-console.
func Start(spec Spec) (*Terminal, error) {
	console, err := conpty.New(spec.Cols, spec.Rows, 0)
	if err != nil {
		return nil, err
	}
	t := &Terminal{console: console}
	var inErr, outErr error
	t.in, inErr = ownCopy(console.InPipeWriteFd())
	t.out, outErr = ownCopy(console.OutPipeReadFd())
	if err = errors.Join(inErr, outErr); err == nil {
		t.Process, err = spawn(console, spec)
	}
	if err != nil {
		_, _ = t.in.Close(), t.out.Close()
		t.hangUp()
		return nil, err
	}
	go func() {
		<-t.Done()
		time.AfterFunc(lastWords, t.hangUp) // a console does not end with its program
	}()
	return t, nil
}

// ownCopy duplicates a pipe, since closing the console closes its handles under any Read.
func ownCopy(pipe uintptr) (*os.File, error) {
	var copied windows.Handle
	self := windows.CurrentProcess()
	if err := windows.DuplicateHandle(self, windows.Handle(pipe), self, &copied, 0, false, windows.DUPLICATE_SAME_ACCESS); err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(copied), "conpty"), nil
}

func spawn(console *conpty.ConPty, spec Spec) (*child.Process, error) {
	attr := &syscall.ProcAttr{Dir: spec.Dir, Env: spec.Env, Sys: &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED}}
	if ext := strings.ToLower(filepath.Ext(spec.Path)); ext == ".cmd" || ext == ".bat" {
		system, err := windows.GetSystemDirectory()
		if err != nil {
			return nil, err
		}
		spec.Path, attr.Sys.CmdLine = filepath.Join(system, "cmd.exe"), batchLine(spec.Path, spec.Argv[1:])
	}
	pid, handle, err := console.Spawn(spec.Path, spec.Argv, attr)
	if err != nil {
		return nil, err
	}
	defer windows.CloseHandle(windows.Handle(handle))
	return child.Adopt(pid)
}

var cmdSpecial = regexp.MustCompile(`[()%!^"<>&|]`)

// batchLine runs a batch file, which is what npm installs a CLI as. cmd.exe reads
// the arguments twice, here and at the file's %*, so they are escaped twice.
func batchLine(path string, args []string) string {
	line := `cmd.exe /d /s /c ""` + path + `"`
	for _, arg := range args {
		arg = strings.NewReplacer("\r", " ", "\n", " ").Replace(arg) // it cannot pass them
		line += " " + cmdSpecial.ReplaceAllString(windows.EscapeArg(arg), "^^^$0")
	}
	return line + `"`
}

func (t *Terminal) Read(p []byte) (int, error)  { return t.out.Read(p) }
func (t *Terminal) Write(p []byte) (int, error) { return t.in.Write(p) }

// hangUp closes the console. It may wait for the last output to be read.
func (t *Terminal) hangUp() {
	t.mu.Lock()
	console := t.console
	t.console = nil
	t.mu.Unlock()
	if console != nil {
		_ = console.Close()
	}
}

// Close ends the program and all that it started, and interrupts Read and Write.
func (t *Terminal) Close() {
	t.Stop()
	t.hangUp()
	_, _ = t.in.Close(), t.out.Close()
}

// Resize tells the program of a new size.
func (t *Terminal) Resize(cols, rows int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.console != nil {
		_ = t.console.Resize(cols, rows)
	}
}

// SetCellSize does nothing, since a pseudo-console knows no pixels.
func (t *Terminal) SetCellSize(_, _ int) {}

// Line is not something that a pseudo-console tells.
func (t *Terminal) Line() Line { return Line{} }

// Front is always 0, since a console has no process groups.
func (t *Terminal) Front() int { return 0 }

// Program is not known.
func (t *Terminal) Program() (argv []string, dir string) { return nil, "" }

// Reading is not known.
func (t *Terminal) Reading() (r Reading, only bool) { return MaybeReading, false }
