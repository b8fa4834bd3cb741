//go:build nogui

package cli

import "errors"

func (*windowCmd) Run(*console) error {
	return usage(errors.New(`this build has no window: use "agentzero run GOAL" or "agentzero serve", or install the desktop build`))
}

func (*trayCmd) Run(c *console) error { return new(windowCmd).Run(c) }
