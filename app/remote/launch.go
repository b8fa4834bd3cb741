package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentzero/app/config"
	"agentzero/app/control"
	"agentzero/app/link"
	"agentzero/bridge/stage"
)

// Launch attaches to this machine's engine, which it starts if need be. If the hello would rather raise a window
// that is open, it does so and returns ErrWindowOpen. sized says that the launch has --size.
func Launch(ctx context.Context, local *Local, options Options, sized bool) (*Client, error) {
	options.Dial = local.Dial
	for late := time.Now().Add(startWait); ; time.Sleep(startPause) {
		var c *Client
		err := local.Reach(ctx)
		if local.Started {
			options.Hello.Tabs = nil // it has opened them, or has a card that says why not
		}
		if err == nil {
			c, err = Connect(ctx, options)
		}
		if options.Hello.Alone && (errors.Is(err, ErrWindowOpen) || errors.Is(err, control.ErrOlder)) {
			err = cmp.Or(raise(local.Control, options.Hello, sized), ErrWindowOpen)
		}
		// The engine, or its window, may have been on its way out.
		again := slices.ContainsFunc([]error{control.ErrNoWindow, control.ErrNoEngine, control.ErrEnded, link.ErrDown, stage.ErrClosed},
			func(passing error) bool { return errors.Is(err, passing) })
		if !again || time.Now().After(late) {
			return c, err
		}
	}
}

// raise hands a second launch to the open window. A flag that cannot
// apply there refuses the launch, before any other has had an effect.
func raise(window control.Client, hello Hello, sized bool) error {
	if sized {
		return refused(errors.New("a window is open, and its tabs have its size: leave out --size, or quit it first"))
	}
	if hello.Flags != (config.Flags{}) || len(hello.Tabs) > 0 {
		if err := fit(window, hello.Flags); err != nil {
			return err
		}
	}
	err := window.Raise(hello.Dir, hello.Tabs)
	if errors.As(err, new(control.RefusedError)) {
		return refused(err)
	}
	return err
}

func refused(err error) error { return fmt.Errorf("%w: %w", ErrFlags, err) }

// fit accepts the flags of settings only where the window has those already:
// a launch should not change the model or the approvals under a run.
func fit(window control.Client, flags config.Flags) error {
	has, err := window.Settings()
	if errors.Is(err, control.ErrOlder) {
		return refused(err)
	} else if err != nil {
		return err
	}
	wants := has.Clone()
	flags.Apply(&wants)
	if err := wants.Check(); err != nil {
		return refused(err)
	}
	var differ []string
	note := func(differs bool, format string, args ...any) {
		if differs {
			differ = append(differ, fmt.Sprintf(format, args...))
		}
	}
	note(wants.Agent.Approve != has.Agent.Approve, "--approve %s", has.Agent.Approve)
	note(wants.Agent.MaxRounds != has.Agent.MaxRounds, "another --max-rounds")
	note(wants.Agent.WaitTimeout != has.Agent.WaitTimeout, "another --wait-timeout")
	note(wants.Agent.ReAct != has.Agent.ReAct, "waiting on, which --no-react turns off")
	note(wants.Provider != has.Provider || !slices.Equal(wants.Providers, has.Providers), "another --provider, --url or --model")
	if differ == nil {
		return nil
	}
	return refused(fmt.Errorf("a window is open with %s, and a second launch cannot change that: use its Settings, or add --new-window", strings.Join(differ, " and ")))
}
