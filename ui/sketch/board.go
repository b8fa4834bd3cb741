package sketch

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Frame is what surrounds a board.
type Frame interface {
	// Hint shows the hint of the spot under the pointer, or clears it.
	Hint(text string)
	// Refocus gives back the focus, which Fyne takes away on any click.
	Refocus()
}

// Still is the frame of a board that has nothing to press.
type Still struct{}

// Hint implements Frame.
func (Still) Hint(string) {}

// Refocus implements Frame.
func (Still) Refocus() {}

// Board is a widget that shows a sketch, drawn anew on Refresh and on Resize.
type Board struct {
	widget.BaseWidget
	Draw  func(s *Sketch, size fyne.Size)
	Frame Frame

	self      fyne.Widget
	sketch    Sketch
	pointer   fyne.Position
	under     Spot
	highlight canvas.Rectangle
	tapped    time.Time
	tappedOn  Rect
}

var (
	_ fyne.Tappable          = (*Board)(nil)
	_ fyne.SecondaryTappable = (*Board)(nil)
	_ desktop.Hoverable      = (*Board)(nil)
	_ desktop.Cursorable     = (*Board)(nil)
)

var outside = fyne.NewPos(-1, -1)

// NewBoard returns a board that shows what draw draws.
func NewBoard(frame Frame, draw func(*Sketch, fyne.Size)) *Board {
	b := &Board{Draw: draw, Frame: frame}
	b.ExtendBaseWidget(b)
	return b
}

// ExtendBaseWidget is called by a widget that embeds the board, as with Fyne's own.
func (b *Board) ExtendBaseWidget(self fyne.Widget) {
	b.self = self
	b.BaseWidget.ExtendBaseWidget(self)
}

// Shown returns the sketch as it was last drawn.
func (b *Board) Shown() *Sketch { return &b.sketch }

// Tapped implements fyne.Tappable. It tells double taps apart itself, because
// Fyne holds back every single tap on a widget that takes them.
func (b *Board) Tapped(e *fyne.PointEvent) {
	b.Frame.Refocus()
	spot := b.sketch.spotAt(e.Position)
	again := spot.Rect == b.tappedOn && time.Since(b.tapped) < fyne.CurrentApp().Driver().DoubleTapDelay()
	b.tapped, b.tappedOn = time.Now(), spot.Rect
	switch {
	case again && spot.Double != nil:
		spot.Double()
	case spot.Tap != nil:
		spot.Tap()
	}
}

// TappedSecondary implements fyne.SecondaryTappable.
func (b *Board) TappedSecondary(e *fyne.PointEvent) {
	b.Frame.Refocus()
	if spot := b.sketch.spotAt(e.Position); spot.Menu != nil {
		spot.Menu(e.AbsolutePosition)
	}
}

// MouseIn implements desktop.Hoverable.
func (b *Board) MouseIn(e *desktop.MouseEvent) { b.point(e.Position) }

// MouseMoved implements desktop.Hoverable.
func (b *Board) MouseMoved(e *desktop.MouseEvent) { b.point(e.Position) }

// MouseOut implements desktop.Hoverable.
func (b *Board) MouseOut() { b.point(outside) }

// Cursor implements desktop.Cursorable.
func (b *Board) Cursor() desktop.Cursor {
	if b.under.Quiet {
		return desktop.DefaultCursor
	}
	return desktop.PointerCursor
}

func (b *Board) point(p fyne.Position) {
	was := b.under
	b.pointer, b.under = p, b.sketch.spotAt(p)
	if b.under.Hint != was.Hint {
		b.Frame.Hint(b.under.Hint)
	}
	if b.under.Quiet == was.Quiet && (was.Quiet || b.under.Rect == was.Rect) {
		return
	}
	b.highlight.Hidden = b.under.Quiet
	b.highlight.FillColor, b.highlight.CornerRadius = theme.Color(theme.ColorNameHover), 6
	place(&b.highlight, b.under.Rect)
	canvas.Refresh(b.self)
}

func place(o fyne.CanvasObject, r Rect) {
	o.Move(fyne.NewPos(r.X, r.Y))
	o.Resize(fyne.NewSize(r.W, r.H))
}

// CreateRenderer implements fyne.Widget.
func (b *Board) CreateRenderer() fyne.WidgetRenderer {
	b.pointer = outside
	return &renderer{board: b, icons: map[glyph][]*canvas.Raster{}}
}

// renderer turns marks into canvas objects, which it uses again on each redraw.
type renderer struct {
	board   *Board
	size    fyne.Size
	objects []fyne.CanvasObject
	boxes   []*canvas.Rectangle
	texts   []*canvas.Text
	icons   map[glyph][]*canvas.Raster
}

func (r *renderer) Destroy()                     {}
func (r *renderer) MinSize() fyne.Size           { return fyne.Size{} }
func (r *renderer) Objects() []fyne.CanvasObject { return r.objects }

func (r *renderer) Layout(size fyne.Size) {
	if size != r.size {
		r.Refresh()
	}
}

func (r *renderer) Refresh() {
	b := r.board
	b.sketch = Sketch{marks: b.sketch.marks[:0]}
	if r.size = b.Size(); r.size.Width > 0 && r.size.Height > 0 {
		b.Draw(&b.sketch, r.size)
	}
	r.objects = r.objects[:0]
	boxes, texts, icons := 0, 0, map[glyph]int{}
	for _, m := range b.sketch.marks {
		switch m.kind {
		case boxMark:
			r.objects = append(r.objects, m.setBox(nth(&r.boxes, boxes)))
			boxes++
		case textMark:
			r.objects = append(r.objects, m.setText(nth(&r.texts, texts)))
			texts++
		case iconMark:
			pool := r.icons[m.icon]
			raster := nth(&pool, icons[m.icon])
			r.icons[m.icon] = pool
			icons[m.icon]++
			raster.Generator = m.icon.image
			place(raster, m.Rect)
			r.objects = append(r.objects, raster)
		}
	}
	r.objects = append(r.objects, &b.highlight)
	b.point(b.pointer)
	canvas.Refresh(b.self)
}

// nth returns the object at i, which it makes if the pool ends there.
func nth[T any](pool *[]*T, i int) *T {
	if i == len(*pool) {
		*pool = append(*pool, new(T))
	}
	return (*pool)[i]
}

func (m mark) setBox(box *canvas.Rectangle) *canvas.Rectangle {
	box.FillColor, box.StrokeColor, box.StrokeWidth = m.box.Fill, m.box.Stroke, 0
	if m.box.Stroke != nil {
		box.StrokeWidth = 1.5
	}
	box.CornerRadius, box.TopLeftCornerRadius, box.BottomLeftCornerRadius = m.box.Radius, m.box.Radius, m.box.Radius
	if m.box.FlatRight {
		box.CornerRadius = 0
	}
	place(box, m.Rect)
	return box
}

// setText puts the baseline at the same height in every typeface.
func (m mark) setText(text *canvas.Text) *canvas.Text {
	text.Text, text.TextSize, text.TextStyle = m.text, m.style.Size, m.style.face()
	text.Color = m.style.color()
	size, baseline := fyne.CurrentApp().Driver().RenderedTextSize(m.text, text.TextSize, text.TextStyle, nil)
	top := whole(m.H/2+m.style.Size*0.36) - whole(baseline+0.49)
	place(text, Rect{whole(m.X), m.Y + top, size.Width, size.Height})
	return text
}
