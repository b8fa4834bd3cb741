// Package damage finds the part of a window that differs from the frame before.
// It is pure: it is told what Fyne would paint, and paints nothing.
package damage

import (
	"image"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
)

// Item is one object that a frame paints.
type Item struct {
	Object fyne.CanvasObject
	At     fyne.Position
	Clip   image.Rectangle
	Bounds image.Rectangle // the pixels that it may touch

	look look
}

// look is what an object can change without a Refresh of its own.
type look struct {
	size      fyne.Size
	rectangle canvas.Rectangle
	text      canvas.Text
	line      canvas.Line
	circle    canvas.Circle
}

// Tracker compares each frame with the last. The zero value is ready.
type Tracker struct {
	items, last []Item
	index       map[fyne.CanvasObject]int // into last, for the objects that have not been refreshed since
}

// Refreshed notes that an object may look different.
func (t *Tracker) Refreshed(o fyne.CanvasObject) { delete(t.index, o) }

// Add takes the frame's next object, with the pixels in one of Fyne's units.
func (t *Tracker) Add(o fyne.CanvasObject, at fyne.Position, clip image.Rectangle, scale float32) {
	item := Item{Object: o, At: at, Clip: clip, look: look{size: o.Size()}}
	margin := fyne.NewSquareSize(2) // for smoothed edges and rounding
	switch o := o.(type) {
	case fyne.Widget, *fyne.Container:
		return
	case *canvas.Rectangle:
		item.look.rectangle, margin = *o, margin.AddWidthHeight(o.StrokeWidth, o.StrokeWidth)
	case *canvas.Line:
		item.look.line, margin = *o, margin.AddWidthHeight(o.StrokeWidth, o.StrokeWidth)
	case *canvas.Circle:
		item.look.circle, margin = *o, margin.AddWidthHeight(o.StrokeWidth, o.StrokeWidth)
	case *canvas.Text: // it overflows its size, to either side
		over := o.MinSize().Subtract(o.Size()).Max(fyne.Size{})
		item.look.text, margin = *o, margin.Add(over).AddWidthHeight(o.TextSize/2, 0)
	}
	size := item.look.size
	down := func(x float32) int { return int(math.Floor(float64(x * scale))) }
	item.Bounds = image.Rect(
		down(at.X+min(size.Width, 0)-margin.Width), down(at.Y+min(size.Height, 0)-margin.Height),
		down(at.X+max(size.Width, 0)+margin.Width)+1, down(at.Y+max(size.Height, 0)+margin.Height)+1,
	).Intersect(clip)
	t.items = append(t.items, item)
}

// End returns the frame's items, which are good until the next End, and the pixels that need painting.
func (t *Tracker) End() (items []Item, changed image.Rectangle) {
	kept, top := make([]bool, len(t.last)), -1
	for i := range t.items {
		item := &t.items[i]
		if was, ok := t.index[item.Object]; ok && was > top && t.last[was] == *item {
			kept[was], top = true, was
		} else {
			changed = changed.Union(item.Bounds)
		}
	}
	for i := range t.last {
		if !kept[i] {
			changed = changed.Union(t.last[i].Bounds)
		}
	}
	clear(t.last)
	t.last, t.items, t.index = t.items, t.last[:0], make(map[fyne.CanvasObject]int, len(t.items))
	for i := range t.last {
		t.index[t.last[i].Object] = i
	}
	return t.last, changed
}
