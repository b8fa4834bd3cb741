//go:build unix

package pty

import (
	"math"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"agentzero/bridge/child"
)

// Terminal is our end of a pseudo-terminal, and the program on the other.
// Read fails once the program has gone and its output has been read.
type Terminal struct {
	cellWidth, cellHeight int

	*child.Process
	master *os.File
	name   string
}

// Start runs a program on a new terminal.
func Start(spec Spec) (*Terminal, error) {
	master, tty, err := Open()
	if err != nil {
		return nil, err
	}
	defer tty.Close()
	defer master.Close()
	// The runtime polls a non-blocking copy, so that a tab holds no thread and Close interrupts Read.
	fd, err := unix.FcntlInt(master.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	_ = unix.SetNonblock(fd, true)
	t := &Terminal{master: os.NewFile(uintptr(fd), "pty"), name: tty.Name()}
	t.Resize(spec.Cols, spec.Rows)
	if modes, err := unix.IoctlGetTermios(int(tty.Fd()), getModes); err == nil {
		modes.Iflag |= unix.IUTF8 // backspace erases a whole syllable
		_ = unix.IoctlSetTermios(int(tty.Fd()), setModes, modes)
	}
	start := child.Start
	if spec.Shell {
		start = child.StartShell
	}
	t.Process, err = start(&exec.Cmd{
		Path: spec.Path, Args: spec.Argv, Env: spec.Env, Dir: spec.Dir,
		Stdin: tty, Stdout: tty, Stderr: tty,
		SysProcAttr: &syscall.SysProcAttr{Setctty: true},
	})
	if err != nil {
		_ = t.master.Close()
		return nil, err
	}
	go func() {
		<-t.Done()
		// Read fails sooner, unless a daemon has kept the terminal.
		_ = t.master.SetReadDeadline(time.Now().Add(10 * lastWords))
	}()
	return t, nil
}

// Read goes on while a flood has more to give at once. The kernel hands over 4 KB
// at most, and each return wakes the goroutine that parses.
func (t *Terminal) Read(p []byte) (int, error) {
	const flood = 1 << 10
	n, err := t.master.Read(p)
	if raw, noRaw := t.master.SyscallConn(); n >= flood && err == nil && noRaw == nil {
		_ = raw.Control(func(fd uintptr) {
			for more := n; more > 0 && n < len(p); n += max(more, 0) {
				more, _ = unix.Read(int(fd), p[n:]) // the next Read meets any error again
			}
		})
	}
	return n, err
}

func (t *Terminal) Write(p []byte) (int, error) { return t.master.Write(p) }

// Close ends the program and all that it started, and interrupts Read and Write.
func (t *Terminal) Close() {
	t.Stop() // first, while the terminal still ties the family together
	_ = t.master.Close()
}

// Resize tells the program of a new size.
func (t *Terminal) Resize(cols, rows int) {
	t.control(func(fd int) {
		_ = unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{
			Col: uint16(cols), Row: uint16(rows), Xpixel: uint16(min(cols*t.cellWidth, math.MaxUint16)), Ypixel: uint16(min(rows*t.cellHeight, math.MaxUint16)),
		})
	})
}

// SetCellSize gives the pixels of a cell, for the next Resize on this goroutine. Programs size their pictures by them.
func (t *Terminal) SetCellSize(width, height int) { t.cellWidth, t.cellHeight = width, height }

// Line returns how input is treated now.
func (t *Terminal) Line() (line Line) {
	t.control(func(fd int) {
		if modes, err := unix.IoctlGetTermios(fd, getModes); err == nil {
			line.Cooked = modes.Lflag&unix.ICANON != 0
			line.Secret = line.Cooked && modes.Lflag&unix.ECHO == 0
		}
	})
	return line
}

// Front returns the process group that has the keyboard, or 0.
func (t *Terminal) Front() (group int) {
	t.control(func(fd int) { group, _ = unix.IoctlGetInt(fd, unix.TIOCGPGRP) })
	return group
}

// control lends the descriptor without making it blocking, as Fd would.
func (t *Terminal) control(use func(fd int)) {
	if conn, err := t.master.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { use(int(fd)) })
	}
}
