// Package child starts programs that end with the app, along with all that they
// started, even if the app is killed.
//
// On Unix each child leads a session, and a warden process sweeps those sessions
// when its pipe from the app closes. On Windows each child is in a job object.
package child

import (
	"os/exec"
	"sync"
)

// Process is a running child.
type Process struct {
	pid  int
	code int
	done chan struct{}
	stop func()
}

// Start starts cmd and waits for it in the background, so the caller must not.
func Start(cmd *exec.Cmd) (*Process, error) { return begin(cmd, false) }

// StartShell is Start for a user's shell. On Unix, what the user has detached
// from it, with nohup or disown, outlives it as it would in any terminal.
func StartShell(cmd *exec.Cmd) (*Process, error) { return begin(cmd, true) }

func begin(cmd *exec.Cmd, shell bool) (*Process, error) {
	sweep, err := start(cmd, shell)
	if err != nil {
		return nil, err
	}
	return watch(cmd.Process.Pid, sweep, func() int {
		_ = cmd.Wait() // the state says all that the error does
		return exitCode(cmd.ProcessState)
	}), nil
}

func watch(pid int, sweep func(), wait func() int) *Process {
	p := &Process{pid: pid, done: make(chan struct{}), stop: sync.OnceFunc(sweep)}
	go func() {
		p.code = wait()
		close(p.done)
		p.stop()
	}()
	return p
}

// PID is the child's process id.
func (p *Process) PID() int { return p.pid }

// Done is closed once the child has exited.
func (p *Process) Done() <-chan struct{} { return p.done }

// ExitCode waits for the child's status: 128 plus the signal, if one ended it.
func (p *Process) ExitCode() int {
	<-p.done
	return p.code
}

// Stop ends the child and all that it started. They get about a second to go by themselves.
func (p *Process) Stop() {
	p.stop()
	<-p.done
}
