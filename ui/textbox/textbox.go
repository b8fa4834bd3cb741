// Package textbox adds what Fyne's entry lacks: moving and selecting by a place in the text, counted in runes.
package textbox

import (
	"reflect"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

var shift = &fyne.KeyEvent{Name: desktop.KeyShiftLeft}

// Of returns the entry that a widget is or embeds, or nil.
func Of(f fyne.Focusable) *widget.Entry {
	if e, ok := f.(*widget.Entry); ok {
		return e
	}
	if v := reflect.ValueOf(f); v.Kind() == reflect.Pointer && v.Elem().Kind() == reflect.Struct {
		if field := v.Elem().FieldByName("Entry"); field.IsValid() {
			e, _ := field.Addr().Interface().(*widget.Entry)
			return e
		}
	}
	return nil
}

// MoveTo puts the cursor before a rune, with nothing selected.
func MoveTo(e *widget.Entry, at int) {
	e.KeyUp(shift)
	if e.SelectedText() != "" {
		e.TypedKey(&fyne.KeyEvent{Name: fyne.KeyLeft})
	}
	place(e, at)
	// The entry knows of Shift only by its key events.
	if d, ok := fyne.CurrentApp().Driver().(desktop.Driver); ok && d.CurrentKeyModifiers()&fyne.KeyModifierShift != 0 {
		e.KeyDown(shift)
	}
}

// Select selects the runes from one place up to a later one, and leaves the cursor there.
func Select(e *widget.Entry, from, to int) {
	MoveTo(e, from)
	e.KeyDown(shift)
	e.TypedKey(&fyne.KeyEvent{Name: fyne.KeyRight})
	e.KeyUp(shift)
	place(e, to)
}

// place finds the row by trying each, since the entry does not tell how it has wrapped.
func place(e *widget.Entry, at int) {
	row, start := 0, 0
	for {
		e.CursorRow, e.CursorColumn = row+1, 0
		next := e.CursorTextOffset()
		if next <= start || next > at {
			break
		}
		row, start = row+1, next
	}
	e.CursorRow, e.CursorColumn = row, at-start
	e.Refresh()
}
