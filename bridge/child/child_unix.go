//go:build unix

package child

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// Nothing tells us when a process that is not our own child has gone, so a sweep looks.
const (
	sweepStep = 10 * time.Millisecond
	hangUpFor = 400 * time.Millisecond
	termFor   = 800 * time.Millisecond
	killFor   = 500 * time.Millisecond
)

func start(cmd *exec.Cmd, shell bool) (stop func(), err error) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setsid, cmd.SysProcAttr.Setpgid = true, false
	if _, err := warden(); err != nil {
		return nil, fmt.Errorf("start the process that cleans up after a crash: %w", err)
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	s := session{ID: cmd.Process.Pid, Terminal: cmd.SysProcAttr.Setctty, Shell: shell}
	tellWarden(duty{Session: s})
	return func() {
		s.sweep()
		tellWarden(duty{Session: s, Over: true})
	}, nil
}

func exitCode(state *os.ProcessState) int {
	if state == nil {
		return -1
	}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

// process is a row of the system's process table.
type process struct {
	pid, parent, session int
	name                 string
	inFront              bool // its group has the terminal's keyboard
	ignoresHangUp        bool
}

type session struct {
	ID       int
	Terminal bool
	Shell    bool // what has been detached from it outlives it
}

// sweep ends the session's processes and their descendants, politely at first.
// A daemon, which has left both the session and its parent, is not ours to end.
func (s session) sweep() {
	sessions := map[int]bool{s.ID: true}
	if s.Shell {
		s.hangUp(sessions)
	}
	if s.Terminal && s.signalAll(sessions, syscall.SIGHUP, hangUpFor) {
		return
	}
	_ = s.signalAll(sessions, syscall.SIGTERM, termFor) || s.signalAll(sessions, syscall.SIGKILL, killFor)
}

// signalAll signals each member once, and reports whether all went in time.
func (s session) signalAll(sessions map[int]bool, sig syscall.Signal, patience time.Duration) bool {
	signalled := map[int]bool{}
	for end := time.Now().Add(patience); time.Now().Before(end); time.Sleep(sweepStep) {
		left := members(sessions)
		if s.Shell {
			left = withoutDetached(left, s.ID)
		}
		if len(left) == 0 {
			return true
		}
		for _, p := range left {
			if !signalled[p.pid] {
				signalled[p.pid] = true
				_ = syscall.Kill(p.pid, sig)
				_ = syscall.Kill(p.pid, syscall.SIGCONT) // a stopped job cannot act on it
			}
		}
	}
	return false
}

// members lists the processes of sessions, to which it adds those that a member's child leads.
func members(sessions map[int]bool) []process {
	table := processes()
	in := map[int]bool{}
	var found []process
	for grew := true; grew; {
		grew = false
		for _, p := range table {
			// Session 0 is everything that init started, or that has its leader outside the container.
			if !in[p.pid] && p.session > 0 && (sessions[p.session] || in[p.parent]) {
				in[p.pid], sessions[p.session], grew = true, true, true
				found = append(found, p)
			}
		}
	}
	return found
}
