package ui

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"agentzero/ui/layout"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
)

// grip is where a board shows a tab.
type grip struct {
	layout.Rect
	pane *pane
}

// gripBoard is a board from which tabs are dragged: along the strip to reorder
// them, onto a side of a pane to split that, or from a split to the strip to leave it.
type gripBoard struct {
	sketch.Board
	w     *Window
	grips []grip // as last drawn

	dragging bool
	held     *pane
	drop     func(*arrangement) // what letting go would do now, or nil
}

var _ fyne.Draggable = (*gripBoard)(nil)

// gripAt takes a point in the window.
func (b *gripBoard) gripAt(at fyne.Position) grip {
	at = at.Subtract(b.Position())
	if i := slices.IndexFunc(b.grips, func(g grip) bool { return g.Holds(at.X, at.Y) }); i >= 0 {
		return b.grips[i]
	}
	return grip{}
}

func (b *gripBoard) Dragged(e *fyne.DragEvent) {
	if !b.dragging {
		b.dragging, b.held = true, b.gripAt(e.AbsolutePosition.Subtract(e.Dragged)).pane
	}
	if b.held == nil {
		return
	}
	var target layout.Rect
	b.drop, target = b.landing(e.AbsolutePosition)
	mark := &b.w.panes.dropMark
	fill := look.Color(look.Acting)
	mark.StrokeColor, mark.StrokeWidth, mark.Hidden = fill, 2, b.drop == nil
	fill.A = 0x30
	mark.FillColor = fill
	mark.Move(fyne.NewPos(target.X, target.Y))
	mark.Resize(fyne.NewSize(target.W, target.H))
	canvas.Refresh(mark)
}

// landing returns what a drop at a point would do, and the part of the window that the tab would take.
func (b *gripBoard) landing(at fyne.Position) (func(*arrangement), layout.Rect) {
	ps, strip, id := b.w.panes, &b.w.tabs.gripBoard, b.held.info.ID
	inWindow := func(r layout.Rect, on *gripBoard) layout.Rect {
		return layout.Rect{X: r.X + on.Position().X, Y: r.Y + on.Position().Y, W: r.W, H: r.H}
	}
	switch onto := strip.gripAt(at); {
	case at.Y < barHeight && b != strip:
		return func(a *arrangement) { a.Detach(id) }, inWindow(layout.Rect{W: strip.Size().Width, H: barHeight}, strip)
	case at.Y < barHeight:
		if onto.pane == nil && at.X > strip.Position().X && len(strip.grips) > 0 {
			onto = strip.grips[len(strip.grips)-1]
		}
		if onto.pane != nil && onto.pane != b.held {
			return func(a *arrangement) { a.Move(id, onto.pane.info.ID) }, inWindow(onto.Rect, strip)
		}
	}
	placed, _ := ps.place()
	for _, p := range placed {
		r := inWindow(p.Rect, ps.board)
		switch side, half := r.Side(at.X, at.Y); {
		case !r.Holds(at.X, at.Y) || p.Tab == id:
		case ps.tiled() || !r.Fits(side):
			return func(a *arrangement) { a.Swap(id, p.Tab) }, r
		default:
			return func(a *arrangement) { a.Put(id, side, p.Tab) }, half
		}
	}
	return nil, layout.Rect{}
}

func (b *gripBoard) DragEnd() {
	ps, held, drop := b.w.panes, b.held, b.drop
	b.dragging, b.held, b.drop = false, nil, nil
	ps.dropMark.Hide()
	// The tab may have closed meanwhile, or another workspace come into view.
	if held == nil || ps.here().Tree(held.info.ID) == nil {
		b.w.refocus()
		return
	}
	if drop != nil {
		drop(ps.here())
	}
	ps.enter(held)
}
