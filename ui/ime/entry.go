package ime

import (
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"agentzero/ui/textbox"
)

// entry composes in one of Fyne's entries. The pre-edit is put into its text, so
// that it wraps and is searched for, and is marked by selecting it. It goes round
// the entry's own editing, so Undo never sees it.
type entry struct {
	*widget.Entry
	outer fyne.Focusable // the widget that embeds it

	before, shown string // its text without the pre-edit, and with it
	at            int
	caret         fyne.Position
}

func (e *entry) Compose(text string, _ int) {
	if e.shown == "" || e.Text != e.shown { // or something else has set the text since
		if text == "" {
			return
		}
		if e.SelectedText() != "" {
			e.TypedKey(&fyne.KeyEvent{Name: fyne.KeyDelete})
		}
		e.before, e.at, e.caret = e.Text, e.CursorTextOffset(), e.CursorPosition()
	}
	runes := []rune(e.before)
	e.at = min(e.at, len(runes))
	textbox.MoveTo(e.Entry, e.at)
	e.Text = string(runes[:e.at]) + text + string(runes[e.at:])
	e.Refresh()
	if e.shown = e.Text; text == "" {
		e.shown = ""
		textbox.MoveTo(e.Entry, e.at)
	} else {
		textbox.Select(e.Entry, e.at, e.at+utf8.RuneCountInString(text))
	}
	if e.OnChanged != nil {
		e.OnChanged(e.Text)
	}
}

func (e *entry) Commit(text string) {
	for _, r := range text {
		e.outer.TypedRune(r)
	}
}

// Caret stays within the box, since the entry does not tell how far it has scrolled.
func (e *entry) Caret() (fyne.Position, fyne.Size) {
	at, size := e.caret, fyne.MeasureText("M", theme.TextSize(), e.TextStyle)
	if e.shown == "" {
		at = e.CursorPosition()
	}
	room := e.Size().Subtract(size)
	return fyne.NewPos(min(at.X, room.Width), min(at.Y, room.Height)), size
}
