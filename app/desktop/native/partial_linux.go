//go:build !wayland

package native

// #cgo LDFLAGS: -Wl,--wrap=glfwSwapBuffers -lGL
// int canPaintPartly(void);
// void clipTo(int x, int y, int width, int height);
import "C"

import (
	"image"
	"image/color"
	"math"
	"reflect"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"github.com/go-gl/glfw/v3.3/glfw"

	"agentzero/app/desktop/damage"
)

// painter is Fyne's, which it does not export.
type painter interface {
	Init()
	Capture(fyne.Canvas) image.Image
	Clear()
	Free(fyne.CanvasObject)
	Paint(fyne.CanvasObject, fyne.Position, fyne.Size)
	SetFrameBufferScale(float32)
	SetOutputSize(int, int)
	StartClipping(fyne.Position, fyne.Size)
	StopClipping()
}

// partial notes what Fyne paints, and at the frame's end paints only what has
// changed. Without a graphics card, a whole window takes several times as long as a key's echo.
type partial struct {
	painter
	canvas  fyne.Canvas
	tracker damage.Tracker

	window, clip image.Rectangle
	ground       color.Color
	resized      bool
	whole        bool // the last picture is gone
}

var painting *partial

func paintPartly(win fyne.Window) {
	var software bool
	win.(interface{ RunWithContext(func()) }).RunWithContext(func() { software = C.canPaintPartly() != 0 })
	if !software {
		return
	}
	canvas := reflect.ValueOf(win.Canvas())
	painting = &partial{painter: canvas.MethodByName("Painter").Call(nil)[0].Interface().(painter), canvas: win.Canvas()}
	canvas.MethodByName("SetPainter").Call([]reflect.Value{reflect.ValueOf(painting)})
	var exposed glfw.RefreshCallback
	exposed = windowOf(win).SetRefreshCallback(func(w *glfw.Window) {
		painting.whole = true
		exposed(w)
	})
}

func (p *partial) SetOutputSize(width, height int) {
	window := image.Rect(0, 0, width, height)
	p.window, p.resized = window, p.resized || window != p.window
	p.painter.SetOutputSize(width, height)
}

func (p *partial) Clear() {
	ground := theme.Color(theme.ColorNameBackground)
	p.clip, p.ground, p.whole = p.window, ground, p.whole || ground != p.ground
}

func (p *partial) Free(o fyne.CanvasObject) {
	p.tracker.Refreshed(o)
	p.painter.Free(o)
}

func (p *partial) Paint(o fyne.CanvasObject, at fyne.Position, _ fyne.Size) {
	if o.Visible() {
		p.tracker.Add(o, at, p.clip, p.canvas.Scale())
	}
}

func (p *partial) StartClipping(at fyne.Position, size fyne.Size) {
	pixel := func(x float32) int { return int(math.Round(float64(x * p.canvas.Scale()))) }
	p.clip = p.window.Intersect(image.Rectangle{image.Pt(pixel(at.X), pixel(at.Y)), image.Pt(pixel(at.X+size.Width), pixel(at.Y+size.Height))})
}

func (p *partial) StopClipping() { p.clip = p.window }

// endFrame paints, and reports whether there is anything new to show.
//
//export endFrame
func endFrame() bool {
	p := painting
	items, changed := p.tracker.End()
	if p.whole || p.resized {
		changed = p.window
	}
	// The driver may learn of a new size only at the swap, and then starts a new picture.
	if p.whole, p.resized = p.resized, false; changed.Empty() {
		return false
	}
	clip := func(r image.Rectangle) {
		C.clipTo(C.int(r.Min.X), C.int(p.window.Dy()-r.Max.Y), C.int(r.Dx()), C.int(r.Dy()))
	}
	clip(changed)
	p.painter.Clear()
	for i := range items {
		if item := &items[i]; item.Bounds.Overlaps(changed) {
			clip(item.Clip.Intersect(changed))
			p.painter.Paint(item.Object, item.At, p.canvas.Size())
		}
	}
	return true
}
