// Package ime shows an input method's unfinished text, its pre-edit, in whichever
// widget has the keyboard, and sees that it ends up there once. It knows no
// system: app/desktop/native tells it what the input method says.
package ime

import (
	"fyne.io/fyne/v2"

	"agentzero/ui/textbox"
)

// Field is a widget that text can be composed in. Any of Fyne's entries is made into one.
type Field interface {
	fyne.CanvasObject
	// Compose shows text at the caret in place of the last, with a cursor before one of its runes.
	Compose(text string, cursor int)
	// Commit types text. Nothing is being composed by then.
	Commit(text string)
	// Caret is where the composing starts, within the widget.
	Caret() (fyne.Position, fyne.Size)
}

// Composer follows one window's composing. All of it runs on the UI thread.
type Composer struct {
	Target func() fyne.Focusable // where typing goes now
	Reset  func()                // has the input method forget its pre-edit, and commit nothing

	text  string
	owner fyne.Focusable // where it began
	field Field
}

func fieldOf(target fyne.Focusable) Field {
	if field, ok := target.(Field); ok {
		return field
	}
	if e := textbox.Of(target); e != nil && !e.Password && !e.Disabled() {
		return &entry{Entry: e, outer: target}
	}
	return nil
}

// Wanted reports whether keys should pass through the input method. Those for a menu or a password do not.
func (c *Composer) Wanted() bool { return fieldOf(c.Target()) != nil }

// Composing reports whether a pre-edit is on show.
func (c *Composer) Composing() bool { return c.field != nil }

// Preedit shows the unfinished text, or with none takes it away.
func (c *Composer) Preedit(text string, cursor int) {
	if c.field == nil && text != "" {
		c.owner = c.Target()
		c.field = fieldOf(c.owner)
	}
	if c.text = text; c.field != nil {
		c.field.Compose(text, cursor)
	}
	if text == "" {
		c.owner, c.field = nil, nil
	}
}

// Commit types finished text in place of the pre-edit.
func (c *Composer) Commit(text string) {
	field := c.field
	c.Preedit("", 0)
	if field == nil {
		field = fieldOf(c.Target())
	}
	if field != nil {
		field.Commit(text)
	} else if target := c.Target(); target != nil {
		for _, r := range text {
			target.TypedRune(r)
		}
	}
}

// Keep commits the pre-edit as it stands, for an input method that has gone.
func (c *Composer) Keep() {
	if c.Composing() {
		c.Commit(c.text)
	}
}

// Finish ends the composing before a click, or a key that the input method has passed on.
func (c *Composer) Finish() {
	if c.Composing() {
		c.Keep()
		c.Reset()
	}
}

// Follow finishes if the keyboard has moved by itself, as when a dialog opens.
func (c *Composer) Follow() {
	if c.Composing() && c.Target() != c.owner {
		c.Finish()
	}
}

// Caret is the place in the window for the list of candidates to stand beside.
func (c *Composer) Caret() (at fyne.Position, size fyne.Size) {
	target, field := c.owner, c.field
	if field == nil {
		target = c.Target()
		field = fieldOf(target)
	}
	if object, ok := target.(fyne.CanvasObject); ok && field != nil {
		at, size = field.Caret()
		at = at.Add(fyne.CurrentApp().Driver().AbsolutePositionForObject(object))
	}
	return at, size
}
