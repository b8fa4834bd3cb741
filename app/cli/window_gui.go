//go:build !nogui

package cli

import "agentzero/app/desktop"

func (w *windowCmd) Run(c *console) error {
	options, err := w.options()
	if err != nil {
		return err
	}
	return fromEngine(desktop.Run(c.ctx, options, Version))
}
