package app

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"agentzero/app/control"
)

// raiseOther hands a second launch to the open window. A flag that cannot
// apply there refuses the launch, before any other has had an effect.
func (e *Engine) raiseOther() error {
	window := control.Dial(e.Dirs.Run)
	if err := e.options.fit(window); err != nil {
		return err
	}
	err := window.Raise(e.options.Dir, e.options.Tabs)
	if errors.As(err, new(control.RefusedError)) {
		return UsageError{err}
	}
	if err != nil {
		return err
	}
	return ErrRunning
}

// fit accepts the flags of settings only where the window has those already:
// a launch should not change the model or the approvals under a run.
func (o Options) fit(window control.Client) error {
	if o.Sized {
		return UsageError{errors.New("a window is open, and its tabs have its size: leave out --size, or quit it first")}
	}
	if o.Override == nil && len(o.Tabs) == 0 {
		return nil
	}
	has, err := window.Settings()
	if errors.As(err, new(control.RefusedError)) {
		return UsageError{errors.New("the open window is of an older AgentZero, which takes only --dir: quit it, then launch again")}
	}
	if err != nil || o.Override == nil {
		return err
	}
	wants := has.Clone()
	o.Override(&wants)
	if err := wants.Check(); err != nil {
		return UsageError{err}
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
	return UsageError{fmt.Errorf("a window is open with %s, and a second launch cannot change that: use its Settings, or quit it and launch again",
		strings.Join(differ, " and "))}
}
