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
	narrowestSide = 360 // of the terminal, and of the cards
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
	panel := max(min(w.state.Panel, size.Width-left-narrowestSide), narrowestSide)
	right := float32(int(size.Width - panel))
	panel = size.Width - right

	put(w.sidebar, sketch.R(0, 0, left, height))
	put(w.tabs, sketch.R(left, 0, right-left, barHeight))
	middle := sketch.R(left, barHeight, right-left-dividerWidth, height-barHeight)
	if w.pages.shown == NoPage {
		put(w.panes.board, middle)
	} else {
		put(w.pages.screen, middle)
	}

	top, bottom := w.talk.stripHeight(), height-w.prompt.height(panel-2*inset)-promptBarHeight
	put(w.talk.strip, sketch.R(right, 0, panel, top))
	if between := sketch.R(right, top, panel, bottom-top-4); w.pages.settingUp() {
		put(w.pages.setup, between)
	} else {
		put(w.talk.field, between)
	}
	put(w.prompt, sketch.R(right+inset, bottom, panel-2*inset, height-bottom-promptBarHeight))
	put(w.prompt.bar, sketch.R(right+inset, height-promptBarHeight, panel-2*inset, promptBarHeight))
	// Terminals keep the Tab key, so they come last in the order of the focus.
	w.panes.arrange(middle, put)
	put(w.divider, sketch.R(right-dividerWidth, 0, dividerWidth, height))
	put(w.statusBar, sketch.R(0, height, size.Width, statusHeight))

	if !slices.Equal(objects, w.root.Objects) {
		w.root.Objects = objects
		canvas.Refresh(w.root)
	}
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
	d.w.state.Panel = size.Width - e.AbsolutePosition.X
	d.w.arrange(size)
}

func (d *divider) DragEnd() {
	d.w.refocus()
	d.w.save()
}
