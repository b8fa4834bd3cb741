//go:build nogui

package cli

import "errors"

func (*windowCmd) Run(*console) error {
	return usage(errors.New(`this build has no window: use "agentzero run GOAL", or install the desktop build`))
}
