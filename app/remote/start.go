package remote

import (
	"bufio"
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"strings"
	"time"

	"agentzero/app/control"
	"agentzero/bridge/child"
	"agentzero/bridge/phrase"
)

// Ready is the line with which an engine that was started on demand says that it answers.
const Ready = "ready"

// ourError starts the line that says why it does not.
const ourError = "agentzero: "

const (
	// startWait covers an engine that is still ending its tabs.
	startWait  = 30 * time.Second
	startPause = 50 * time.Millisecond
)

// Local reaches the engine of this machine's home.
type Local struct {
	Control control.Client
	// Args are the flags of "agentzero serve" for an engine that must be started. They are used once.
	Args []string
	// Started is set once Reach has started one.
	Started bool
}

// Reach returns when an engine answers, and has this process's environment.
func (l *Local) Reach(ctx context.Context) error {
	for late := time.Now().Add(startWait); ; time.Sleep(startPause) {
		err := l.Control.Inherit()
		if errors.Is(err, control.ErrNoEngine) {
			if err = startEngine(l.Args); err == nil {
				l.Started = true
			}
		}
		if err == nil {
			l.Args = nil
		}
		if !errors.Is(err, errBusy) && !errors.Is(err, control.ErrEnded) || time.Now().After(late) || ctx.Err() != nil {
			return err
		}
	}
}

// Dial is a Dialer.
func (l *Local) Dial(ctx context.Context) (net.Conn, error) {
	if err := l.Reach(ctx); err != nil {
		return nil, err
	}
	return l.Control.Connect(ctx)
}

// Busy is the line of an engine that found another, which may be starting or ending.
const Busy = "busy"

var errBusy = phrase.Errorf("link.engine_stuck", `an engine is running and does not answer: end the process "agentzero serve", then launch again`)

func startEngine(args []string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	said, say, err := os.Pipe()
	if err != nil {
		return err
	}
	defer said.Close()
	cmd := exec.Command(program, append([]string{"serve", "--on-demand"}, args...)...)
	cmd.Stdout, cmd.Stderr = say, say
	err = child.Launch(cmd)
	_ = say.Close()
	if err != nil {
		return phrase.Errorf("link.not_started", "the engine could not be started: %w", err)
	}
	// The system's loader, for one, may print before the engine does.
	var last string
	for lines := bufio.NewScanner(said); lines.Scan(); {
		switch line := strings.TrimSpace(lines.Text()); line {
		case Ready:
			return nil
		case Busy:
			return errBusy
		default:
			if !strings.HasPrefix(last, ourError) {
				last = line
			}
		}
	}
	return phrase.Errorf("link.not_started", "the engine could not be started: %w", errors.New(strings.TrimPrefix(last, ourError)))
}
