//go:build !wayland

package native

// #cgo LDFLAGS: -Wl,--wrap=glfwSwapBuffers -lGL
// int drawsInSoftware(void);
// void clipTo(int x, int y, int width, int height);
// void showPart(int x, int y, int width, int height);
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
	win.(interface{ RunWithContext(func()) }).RunWithContext(func() { software = C.drawsInSoftware() != 0 })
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

// upright gives a rectangle as OpenGL takes it, from the bottom.
func (p *partial) upright(r image.Rectangle) (x, y, width, height C.int) {
	return C.int(r.Min.X), C.int(p.window.Dy() - r.Max.Y), C.int(r.Dx()), C.int(r.Dy())
}

// endFrame paints, and reports whether the buffers must be swapped. That is left to
// a change of size, which the driver learns of no other way, since it may lose the picture.
//
//export endFrame
func endFrame() (swap bool) {
	p := painting
	items, changed := p.tracker.End()
	if p.whole || p.resized {
		changed = p.window
	}
	if swap, p.whole, p.resized = p.resized, p.resized, false; changed.Empty() {
		return swap
	}
	clip := func(r image.Rectangle) {
		x, y, width, height := p.upright(r)
		C.clipTo(x, y, width, height)
	}
	clip(changed)
	p.painter.Clear()
	for i := range items {
		if item := &items[i]; item.Bounds.Overlaps(changed) {
			clip(item.Clip.Intersect(changed))
			p.painter.Paint(item.Object, item.At, p.canvas.Size())
		}
	}
	if x, y, width, height := p.upright(changed); !swap {
		C.showPart(x, y, width, height)
	}
	return swap
}
