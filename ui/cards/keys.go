package cards

import (
	"slices"

	"fyne.io/fyne/v2"

	"agentzero/ui/look"
	"agentzero/ui/sketch"
)

var (
	_ fyne.Focusable    = (*Field)(nil)
	_ fyne.Shortcutable = (*Field)(nil)
)

// FocusGained implements fyne.Focusable. It selects no button, so that Enter
// does nothing until the user has moved to one.
func (f *Field) FocusGained() {
	f.focused, f.button = true, -1
	if len(f.shown) > 0 {
		f.selected = f.shown[len(f.shown)-1].index
	}
	f.Refresh()
}

// FocusLost implements fyne.Focusable.
func (f *Field) FocusLost() {
	f.focused = false
	f.Refresh()
}

// TypedRune implements fyne.Focusable.
func (f *Field) TypedRune(rune) {}

// TypedKey implements fyne.Focusable. Up and Down move among the cards, and Left
// and Right among a card's buttons.
func (f *Field) TypedKey(e *fyne.KeyEvent) {
	if len(f.deck.Cards) == 0 {
		return
	}
	f.selected = min(max(f.selected, 0), len(f.deck.Cards)-1)
	stops := f.layout(f.selected).stops()
	switch e.Name {
	case fyne.KeyUp:
		f.choose(f.selected - 1)
	case fyne.KeyDown:
		f.choose(f.selected + 1)
	case fyne.KeyHome:
		f.choose(0)
	case fyne.KeyEnd:
		f.choose(len(f.deck.Cards) - 1)
	case fyne.KeyPageUp:
		f.scroll(-0.9 * f.Size().Height)
	case fyne.KeyPageDown:
		f.scroll(0.9 * f.Size().Height)
	case fyne.KeyRight:
		f.point(stops, f.button+1)
	case fyne.KeyLeft:
		f.point(stops, f.button-1)
	case fyne.KeyReturn, fyne.KeyEnter, fyne.KeySpace:
		if button := f.button; button >= 0 && button < len(stops) {
			f.button = -1
			stops[button].Tap()
		}
	}
	f.Refresh()
}

// TypedShortcut implements fyne.Shortcutable.
func (f *Field) TypedShortcut(s fyne.Shortcut) {
	if _, ok := s.(*fyne.ShortcutCopy); ok && !f.CopySelected() && f.selected >= 0 && f.selected < len(f.deck.Cards) {
		f.copy(f.deck.Cards[f.selected])
	}
}

// point selects a button, or with -1 the card itself, and names it as the pointer would.
func (f *Field) point(stops []sketch.Spot, button int) {
	hint := ""
	if f.button = min(max(button, -1), len(stops)-1); f.button >= 0 {
		hint = stops[f.button].Hint
	}
	f.actions.Hint(hint)
}

// choose selects a card, and scrolls as little as shows it.
func (f *Field) choose(i int) {
	i = min(max(i, 0), len(f.deck.Cards)-1)
	f.selected, f.button = i, -1
	if len(f.shown) == 0 {
		return
	}
	if i <= f.top {
		f.top, f.offset, f.follow = i, 0, false
	} else if i >= f.shown[len(f.shown)-1].index {
		f.top, f.offset = i, min(f.height(i)+gap-f.Size().Height, 0)
	}
}

func (l *layout) stops() []sketch.Spot {
	tools := l.tools.Buttons()
	slices.Reverse(tools) // they are drawn from the right
	return append(l.Buttons(), tools...)
}

func (f *Field) drawFocus(s *sketch.Sketch, p placed) {
	r := sketch.R(0, 0, f.laidFor.width, p.height)
	if stops := p.stops(); f.button >= 0 && f.button < len(stops) {
		r = stops[f.button].Rect
	}
	s.Box(sketch.R(margin+r.X-3, p.y+r.Y-3, r.W+6, r.H+6), sketch.Box{Stroke: look.Color(look.Text), Radius: radius})
}
