// Package primary is the text that was last selected, which a middle click pastes. On X11
// that is the PRIMARY selection, shared with other programs; elsewhere it stays in the window.
package primary

import "fyne.io/fyne/v2"

// Selection is replaced, before the window opens, where the system has one. It is for the UI goroutine.
var Selection fyne.Clipboard = new(own)

type own string

func (o *own) Content() string        { return string(*o) }
func (o *own) SetContent(text string) { *o = own(text) }
