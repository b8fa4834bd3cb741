//go:build !nogui

package cli

import (
	"errors"
	"strings"

	"agentzero/app"
	"agentzero/app/desktop"
	"agentzero/app/remote"
)

func (w *windowCmd) Run(c *console) error {
	if err := w.settle(); err != nil {
		return err
	}
	options, err := w.options()
	if err != nil {
		return err
	}
	launch := desktop.Launch{
		Hello: remote.Hello{Flags: w.flags(), Dir: w.Dir, Tabs: append(options.Tabs, w.tabs()...), Alone: !w.NewWindow},
		Host:  strings.TrimSpace(w.Host), Sized: w.Size != "", Version: Version,
	}
	if launch.Host == "" && w.Dir != "" {
		if launch.Hello.Dir, err = app.Folder(w.Dir); err != nil {
			return usage(err)
		}
		launch.ServeArgs = append(launch.ServeArgs, "--dir="+launch.Hello.Dir)
	}
	for _, tab := range w.Tab {
		launch.ServeArgs = append(launch.ServeArgs, "--tab="+tab)
	}
	if w.Execute != "" {
		launch.ServeArgs = append(launch.ServeArgs, "--execute="+w.Execute)
	}
	if launch.Sized {
		launch.ServeArgs = append(launch.ServeArgs, "--size="+w.Size)
	}
	if err = desktop.Run(c.ctx, launch); errors.Is(err, remote.ErrFlags) {
		return usage(err)
	}
	return err
}

func (*trayCmd) Run(c *console) error { return desktop.Tray(c.ctx, Version) }
