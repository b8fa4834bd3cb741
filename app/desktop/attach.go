package desktop

import (
	"context"
	"fmt"
	"os"

	"agentzero/app/config"
	"agentzero/app/control"
	"agentzero/app/home"
	"agentzero/app/remote"
)

// Launch is what a window's command line says.
type Launch struct {
	Hello     remote.Hello
	Host      string
	Sized     bool
	ServeArgs []string // for an engine that must be started
	Version   string
}

// attach reaches the launch's engine.
func (l Launch) attach(ctx context.Context) (*remote.Client, error) {
	dirs, _ := home.Find()       // the engine reports it
	near, _ := config.Open(dirs) // the window reports it when it comes to the front
	options := remote.Options{Hello: l.Hello, Host: l.Host, Version: l.Version, Near: near}
	if l.Host != "" {
		options.Dial, options.Hello.Alone = remote.SSH(l.Host), false
		return remote.Connect(ctx, options)
	}
	// A mistake in the flags should not start an engine.
	_, stop, err := near.Fork(l.Hello.Flags)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", remote.ErrFlags, err)
	}
	stop()
	if options.Hello.Program, err = os.Executable(); err != nil {
		return nil, err
	}
	return remote.Launch(ctx, &remote.Local{Control: control.Dial(dirs.Run), Args: l.ServeArgs}, options, l.Sized)
}
