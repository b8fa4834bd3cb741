package cards

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"

	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

var (
	_ fyne.Scrollable = (*Field)(nil)
	_ fyne.Draggable  = (*Field)(nil)
)

// drawPosition draws the scrollbar, which counts in cards, and the way back to the end.
func (f *Field) drawPosition(s *sketch.Sketch, size fyne.Size) {
	if f.follow && f.top == 0 && f.offset == 0 {
		return
	}
	const thumb = 48
	share := float32(1)
	if !f.follow {
		share = min((float32(f.top)+f.offset/f.height(f.top))/float32(max(len(f.deck.Cards)-len(f.shown)+1, 1)), 1)
	}
	s.Fill(sketch.R(size.Width-8, 4+share*(size.Height-thumb-8), 4, thumb), theme.ColorNameScrollBar, 2)
	if f.follow {
		return
	}
	label, hue := words.T("Latest"), look.Muted
	if f.deck.NeedsUser() {
		label, hue = words.T("Needs you"), look.NeedsUser
	}
	right, y := size.Width-2*margin, size.Height-sketch.PillHeight-margin
	width := s.Pill(right, y, sketch.Down, label, hue, true)
	s.Spot(sketch.Spot{Rect: sketch.R(right-width, y, width, sketch.PillHeight), Tap: f.ToEnd})
}

func (f *Field) scroll(by float32) {
	f.offset, f.follow = f.offset+by, f.follow && by >= 0
	f.Refresh()
}

// Scrolled implements fyne.Scrollable.
func (f *Field) Scrolled(e *fyne.ScrollEvent) { f.scroll(-2 * e.Scrolled.DY) }

// Dragged implements fyne.Draggable, for the scrollbar and for selecting.
func (f *Field) Dragged(e *fyne.DragEvent) {
	if len(f.deck.Cards) == 0 {
		return
	} else if !f.onScrollbar {
		f.extend(e.Position)
		return
	}
	at := min(max(e.Position.Y/f.Size().Height, 0), 0.9999) * float32(len(f.deck.Cards))
	f.top, f.follow = int(at), false
	f.offset = (at - float32(f.top)) * f.height(f.top)
	f.Refresh()
}

// MouseIn implements desktop.Hoverable.
func (f *Field) MouseIn(e *desktop.MouseEvent) { f.MouseMoved(e) }

// MouseMoved implements desktop.Hoverable.
func (f *Field) MouseMoved(e *desktop.MouseEvent) {
	var under *Card
	for _, p := range f.shown {
		if e.Position.Y >= p.y && e.Position.Y < p.y+p.height {
			under = p.card
		}
	}
	f.hover(under)
	f.Board.MouseMoved(e)
}

// MouseOut implements desktop.Hoverable.
func (f *Field) MouseOut() {
	f.hover(nil)
	f.Board.MouseOut()
}

func (f *Field) hover(c *Card) {
	if c != f.hovered {
		f.hovered = c
		f.Refresh()
	}
}
