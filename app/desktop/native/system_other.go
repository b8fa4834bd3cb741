//go:build !(linux && !wayland) && !windows && !darwin

package native

import "agentzero/bridge/screen"

// system leaves the input method to GLFW, which gives committed text only.
type system struct{}

func (b *keyboard) attach()                    {}
func (b *keyboard) reset()                     {}
func (b *keyboard) focus(bool)                 {}
func (b *keyboard) refine(*screen.Stroke, int) {}
