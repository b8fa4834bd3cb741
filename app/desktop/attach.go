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

	local remote.Local
	near  *config.File
}

// attach reaches the launch's engine.
func (l *Launch) attach(ctx context.Context) (*remote.Client, error) {
	dirs, _ := home.Find()       // the engine reports it
	near, _ := config.Open(dirs) // the window reports it when it comes to the front
	l.near = near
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
	l.local = remote.Local{Control: control.Dial(dirs.Run), Args: l.ServeArgs}
	return remote.Launch(ctx, &l.local, options, l.Sized)
}

// giveUp ends an engine that was started for a window that cannot be shown.
func (l *Launch) giveUp(ctx context.Context, engine *remote.Client) {
	if engine.Close(); l.local.Started {
		_ = l.local.Control.Quit(ctx) // the window's own error is the one to tell
	}
}
