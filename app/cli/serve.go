package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"syscall"

	"agentzero/app/remote"
	"agentzero/app/serve"
)

// gcPercent is low because an engine runs for weeks beside a window, and a flood allocates next to nothing.
const gcPercent = 25

type serveCmd struct {
	sessionFlags
	executing
	OnDemand bool `hidden:"" help:"A window has started it."`
}

func (cmd *serveCmd) Run(c *console) error {
	options, err := cmd.options()
	if err != nil {
		return err
	}
	debug.SetGCPercent(gcPercent)
	// A hang-up, which a logout sends, does not end it.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	options.Tabs = append(options.Tabs, cmd.tabs()...)
	server, err := serve.Start(serve.Options{Options: options, Version: Version, OnDemand: cmd.OnDemand})
	if cmd.OnDemand && errors.Is(err, serve.ErrRunning) {
		_, err = fmt.Fprintln(c.out, remote.Busy)
		return err
	} else if err != nil {
		return fromEngine(err)
	}
	defer server.Close()
	if cmd.OnDemand {
		// It holds no folder of the user's open, and nobody reads its standard error.
		_ = os.Chdir(server.Dirs.Data)
		if crashes, err := os.OpenFile(filepath.Join(server.Dirs.Log, "crash.log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600); err == nil {
			_ = debug.SetCrashOutput(crashes, debug.CrashOptions{})
			_ = crashes.Close()
		}
		_, _ = fmt.Fprintln(c.out, remote.Ready)
	} else {
		for _, problem := range server.Problems {
			_, _ = fmt.Fprintln(c.err, "agentzero:", problem)
		}
		_, _ = fmt.Fprintln(c.err, `The engine is running. "agentzero quit" or Ctrl+C ends it.`)
	}
	select {
	case <-ctx.Done():
	case <-server.Done():
	}
	return nil
}

type relayCmd struct{}

func (*relayCmd) Run(c *console) error {
	return remote.Relay(c.ctx, &remote.Local{Control: scripted{}.window()}, c.in, c.out)
}
