package ui

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"

	"agentzero/ui/look"
	"agentzero/ui/sketch"
)

// The frame's measures.
const (
	barHeight     = 40
	statusHeight  = 26
	sidebarWidth  = 172
	railWidth     = 44 // the sidebar when it is compact
	dividerWidth  = 5
	narrowestSide = 320 // of the terminal, and of the cards
)

var smallest = fyne.NewSize(860, 480)

// frameLayout has a fixed least size, so that no content can push the window open.
type frameLayout struct{ w *Window }

func (l frameLayout) MinSize([]fyne.CanvasObject) fyne.Size        { return smallest }
func (l frameLayout) Layout(_ []fyne.CanvasObject, size fyne.Size) { l.w.arrange(size) }

// arrange puts into the object tree only what can be seen, since Fyne walks all
// of it for every frame.
func (w *Window) arrange(size fyne.Size) {
	if size.IsZero() {
		return
	}
	var objects []fyne.CanvasObject
	put := func(o fyne.CanvasObject, r sketch.Rect) {
		o.Move(fyne.NewPos(r.X, r.Y))
		o.Resize(fyne.NewSize(r.W, r.H))
		objects = append(objects, o)
	}
	height := size.Height - statusHeight
	left := float32(sidebarWidth)
	if w.sidebar.compact(size) {
		left = railWidth
	}
	right, edge := size.Width, size.Width
	if !w.state.NoCards {
		panel := w.state.Panel * min(size.Width/max(w.state.PanelOf, 1), 1)
		right = float32(int(size.Width - max(min(panel, size.Width-left-narrowestSide), narrowestSide)))
		edge = right - dividerWidth
	}

	put(w.sidebar, sketch.R(0, 0, left, height))
	put(w.tabs, sketch.R(left, 0, right-left, barHeight))
	middle := sketch.R(left, barHeight, edge-left, height-barHeight)
	if w.pages.shown == NoPage {
		put(w.panes.board, middle)
	} else {
		put(w.pages.screen, middle)
	}
	if !w.state.NoCards {
		w.arrangeCards(sketch.R(right, 0, size.Width-right, height), put)
	}
	// Terminals keep the Tab key, so they come last in the order of the focus.
	w.panes.arrange(middle, put)
	put(w.statusBar, sketch.R(0, height, size.Width, statusHeight))
	objects = append(objects, &w.panes.dropMark)

	if !slices.Equal(objects, w.root.Objects) {
		w.root.Objects = objects
		canvas.Refresh(w.root)
	}
}

func (w *Window) arrangeCards(r sketch.Rect, put func(fyne.CanvasObject, sketch.Rect)) {
	top, bottom := w.talk.stripHeight(), r.H-w.prompt.height(r.W-2*inset)-promptBarHeight
	put(w.talk.strip, sketch.R(r.X, 0, r.W, top))
	if between := sketch.R(r.X, top, r.W, bottom-top-4); w.pages.settingUp() {
		put(w.pages.setup, between)
	} else {
		put(w.talk.field, between)
	}
	put(w.prompt, sketch.R(r.X+inset, bottom, r.W-2*inset, r.H-bottom-promptBarHeight))
	put(w.prompt.bar, sketch.R(r.X+inset, r.H-promptBarHeight, r.W-2*inset, promptBarHeight))
	put(w.divider, sketch.R(r.X-dividerWidth, 0, dividerWidth, r.H))
}

// divider is the line between the terminal and the cards, which the user can drag.
type divider struct {
	sketch.Board
	w *Window
}

var _ fyne.Draggable = (*divider)(nil)

func newDivider(w *Window) *divider {
	d := &divider{w: w}
	d.Frame = actions{w}
	d.Draw = func(s *sketch.Sketch, size fyne.Size) {
		s.Fill(sketch.R(size.Width-1, 0, 1, size.Height), look.Line, 0)
	}
	d.ExtendBaseWidget(d)
	return d
}

func (d *divider) Cursor() desktop.Cursor { return desktop.HResizeCursor }

func (d *divider) Dragged(e *fyne.DragEvent) {
	size := d.w.root.Size()
	d.w.state.Panel, d.w.state.PanelOf = size.Width-e.AbsolutePosition.X, size.Width
	d.w.arrange(size)
}

func (d *divider) DragEnd() {
	d.w.refocus()
	d.w.save()
}
