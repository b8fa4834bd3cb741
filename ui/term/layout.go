package term

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
)

// CreateRenderer implements fyne.Widget.
func (v *View) CreateRenderer() fyne.WidgetRenderer { return renderer{v} }

type renderer struct{ *View }

func (r renderer) Layout(fyne.Size)   { r.layout() }
func (r renderer) Refresh()           { r.layout() }
func (r renderer) MinSize() fyne.Size { return fyne.NewSize(80, 40) }
func (r renderer) Destroy()           {}

// Objects puts the pointer over the painter, so that no painter sees the mouse.
func (r renderer) Objects() []fyne.CanvasObject {
	objects := []fyne.CanvasObject{&r.pictures.under, r.surface, &r.pictures.over, r.blocks, r.caret, r.pointer, r.bar}
	if r.finder != nil {
		objects = append(objects, r.finder.box)
	}
	return objects
}

// layout fits the program's screen to the View.
func (v *View) layout() {
	size := v.Size()
	if !v.active || v.closed || size.Width <= scrollbarWidth || size.Height <= 0 {
		return
	}
	if scale := v.pixelScale(); scale != v.scale {
		v.scale = scale
		v.dropPainter()
	}
	fresh := v.painter == nil
	if fresh {
		v.painter = v.newPainter()
		v.screen.SetCellSize(int(v.painter.cell().Width*v.scale+0.5), int(v.painter.cell().Height*v.scale+0.5))
		v.surface.Objects = []fyne.CanvasObject{v.painter.object()}
		canvas.Refresh(v)
	}
	area := size.SubtractWidthHeight(scrollbarWidth, 0)
	v.surface.Resize(area)
	v.pointer.Resize(area)
	v.blocks.Resize(area)
	v.bar.Move(fyne.NewPos(area.Width, 0))
	v.bar.Resize(fyne.NewSize(scrollbarWidth, size.Height))
	if v.finder != nil {
		v.finder.place(area)
	}

	cell := v.painter.cell()
	cols, rows := max(int(area.Width/cell.Width), 2), max(int(area.Height/cell.Height), 1)
	if oldCols, oldRows := v.screen.Size(); fresh || cols != oldCols || rows != oldRows {
		v.session.Resize(cols, rows)
	}
	v.alignToPixels()
	v.paint()
}

// pixelScale is the device's pixels in one of Fyne's units, Retina included.
func (v *View) pixelScale() float32 {
	const probe = 1000
	if c := v.canvas(); c != nil {
		if x, _ := c.PixelCoordinateForPosition(fyne.NewPos(probe, 0)); x > 0 {
			return float32(x) / probe
		}
	}
	return 1
}

// alignToPixels keeps rows off half pixels, where rounding would stretch some.
func (v *View) alignToPixels() {
	at := fyne.CurrentApp().Driver().AbsolutePositionForObject(v)
	shift := func(x float32) float32 { return float32(math.Round(float64(x*v.scale)))/v.scale - x }
	v.surface.Move(fyne.NewPos(shift(at.X), shift(at.Y)))
}
