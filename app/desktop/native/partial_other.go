//go:build !linux || wayland

package native

import "fyne.io/fyne/v2"

func paintPartly(fyne.Window) {}
