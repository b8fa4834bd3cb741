package review

import (
	"slices"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

var (
	_ desktop.Keyable = (*Page)(nil)
	_ fyne.Tabbable   = (*Page)(nil)
	_ fyne.Scrollable = (*Page)(nil)
)

// sideStep is how many characters an arrow scrolls sideways.
const sideStep = 8

// FocusGained implements fyne.Focusable.
func (p *Page) FocusGained() {}

// FocusLost implements fyne.Focusable.
func (p *Page) FocusLost() { p.shift = false }

// AcceptsTab implements fyne.Tabbable.
func (p *Page) AcceptsTab() bool { return true }

func isShift(e *fyne.KeyEvent) bool {
	return e.Name == desktop.KeyShiftLeft || e.Name == desktop.KeyShiftRight
}

// KeyDown implements desktop.Keyable.
func (p *Page) KeyDown(e *fyne.KeyEvent) { p.shift = p.shift || isShift(e) }

// KeyUp implements desktop.Keyable.
func (p *Page) KeyUp(e *fyne.KeyEvent) { p.shift = p.shift && !isShift(e) }

// TypedKey implements fyne.Focusable.
func (p *Page) TypedKey(e *fyne.KeyEvent) {
	c := p.active
	moves := map[fyne.KeyName]int{
		fyne.KeyUp: -1, fyne.KeyDown: 1, fyne.KeyPageUp: 1 - c.height, fyne.KeyPageDown: c.height - 1, fyne.KeyHome: -len(c.places), fyne.KeyEnd: len(c.places),
	}
	switch by, moving := moves[e.Name]; {
	case moving:
		if p.shift && c.anchor < 0 {
			c.anchor = c.cursor
		} else if !p.shift {
			c.anchor = -1
		}
		if by != 1 && by != -1 {
			c.top += by
		}
		c.moveTo(c.cursor + by)
	case e.Name == fyne.KeyLeft:
		c.left = max(c.left-sideStep, 0)
	case e.Name == fyne.KeyRight:
		c.left += sideStep
	case e.Name == fyne.KeyTab && p.shift:
		p.active = p.columns[(slices.Index(p.columns, c)+len(p.columns)-1)%len(p.columns)]
	case e.Name == fyne.KeyTab:
		p.active = p.columns[(slices.Index(p.columns, c)+1)%len(p.columns)]
	case e.Name == fyne.KeyEscape && c.anchor >= 0:
		c.anchor = -1
	case e.Name == fyne.KeyEscape:
		p.host.Close()
	case (e.Name == fyne.KeyReturn || e.Name == fyne.KeyEnter) && len(c.places) > 0 && c.places[c.cursor].kind == fileRow:
		c.fold(c.places[c.cursor].file)
	case e.Name == fyne.KeyReturn || e.Name == fyne.KeyEnter:
		p.comment()
	default:
		return
	}
	p.Refresh()
}

// TypedRune has the letters, so that one which opens a dialog is not typed into it too.
func (p *Page) TypedRune(r rune) {
	switch c := p.active; unicode.ToLower(r) {
	case 'j':
		p.TypedKey(&fyne.KeyEvent{Name: fyne.KeyDown})
	case 'k':
		p.TypedKey(&fyne.KeyEvent{Name: fyne.KeyUp})
	case 'n':
		c.seek(fileRow, 1)
	case 'p':
		c.seek(fileRow, -1)
	case ']':
		c.seek(hunkRow, 1)
	case '[':
		c.seek(hunkRow, -1)
	case ' ':
		if len(c.places) > 0 {
			c.fold(c.places[c.cursor].file)
		}
	case 'c':
		p.comment()
	case 's':
		p.send()
	case 'd':
		p.discard()
	case 't':
		p.merge(false)
	case 'm':
		p.merge(true)
	case 'q':
		p.host.Close()
	case 'b':
		p.compare()
	}
	p.Refresh()
}

// Scrolled moves the column under the pointer.
func (p *Page) Scrolled(e *fyne.ScrollEvent) {
	shown := p.inView(p.Size())
	c := shown[max(min(int(e.Position.X/p.Size().Width*float32(len(shown))), len(shown)-1), 0)]
	p.wheel -= e.Scrolled.DY * 2 / rowHeight
	rows := int(p.wheel)
	p.wheel -= float32(rows)
	c.scrollTo(c.top + rows)
	c.left = max(c.left-int(e.Scrolled.DX/4), 0)
	p.Refresh()
}
