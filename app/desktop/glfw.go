package desktop

import (
	"errors"

	"github.com/go-gl/glfw/v3.3/glfw"
)

var errNoDisplay = errors.New(`cannot open a display: start AgentZero from a desktop, or use "agentzero run GOAL", which needs none`)

// openDisplay does what Fyne is about to, where a failure can still be worded.
// GLFW only logs it, and panics at the next call.
func openDisplay() (err error) {
	defer func() {
		if recover() != nil {
			err = errNoDisplay
		}
	}()
	if glfw.Init() != nil {
		return errNoDisplay
	}
	glfw.DefaultWindowHints()
	// Fyne uses neither, but clears the first for every frame.
	glfw.WindowHint(glfw.DepthBits, 0)
	glfw.WindowHint(glfw.StencilBits, 0)
	return nil
}
