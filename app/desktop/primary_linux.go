//go:build !wayland

package desktop

import (
	"github.com/go-gl/glfw/v3.3/glfw"

	"agentzero/ui/primary"
)

func init() { primary.Selection = x11Selection{} }

// x11Selection is PRIMARY.
type x11Selection struct{}

func (x11Selection) SetContent(text string) { glfw.SetX11SelectionString(text) }

func (x11Selection) Content() string {
	text := glfw.GetX11SelectionString()
	if text == "" {
		// With nothing selected, go-gl keeps an error, and its next call panics with it. Let that be this one.
		defer func() { _ = recover() }()
		glfw.PostEmptyEvent()
	}
	return text
}
