//go:build nogui

package cli

import "errors"

func (w *windowCmd) Run(*console) error {
	if err := w.settle(); err != nil {
		return err
	}
	return usage(errors.New(`this build has no window: use "agentzero run GOAL" or "agentzero serve", or install the desktop build`))
}

func (*trayCmd) Run(c *console) error { return new(windowCmd).Run(c) }
