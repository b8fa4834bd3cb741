package native

import (
	"runtime"

	"fyne.io/fyne/v2"
)

type app struct {
	fyne.App
	loop *loop
}

func (a app) Driver() fyne.Driver { return a.loop }

// Wrap returns an app whose window can Sleep, for fyne.SetCurrentApp. Windows and
// macOS keep Fyne's loop: there it repaints during a resize only with its own driver.
func Wrap(a fyne.App) fyne.App {
	if runtime.GOOS != "linux" {
		return a
	}
	return app{a, &loop{desktopDriver: a.Driver().(desktopDriver)}}
}

// Sleep has a window that has been shown wait for events, and draw only what has changed.
func Sleep(win fyne.Window) {
	if l, ok := fyne.CurrentApp().Driver().(*loop); ok {
		l.start(win)
		paintPartly(win)
	}
}
