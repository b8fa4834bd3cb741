package term

import (
	"bytes"
	"image/color"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
	"github.com/charmbracelet/x/ansi"

	"agentzero/bridge/screen"
)

const (
	scrollbarWidth = 10
	minThumb       = 24

	notch        = 25 // what Fyne reports for one click of a wheel
	rowsPerNotch = 3
	maxNotches   = 10 // in one event: Fyne multiplies faster ones by more than a hundred
)

// ScrollTo shows a place, with a little of what came before, and selects its line.
func (v *View) ScrollTo(at screen.Pos) {
	if v.screen.Modes().AltScreen {
		return
	}
	v.selectSpan(lineAt(at))
	v.scrollToRow(v.screen.RowAt(at) - 2)
}

func (v *View) scrollToRow(row int) {
	top := v.screen.RowStart(row)
	v.top, v.pacer.actedAt = &top, time.Now()
	v.paint()
}

func (v *View) scrollBy(rows int) {
	v.paint() // new output may have moved the rows since the last frame
	v.scrollToRow(v.frame.Above + rows)
}

// Scrolled zooms, tells the program, or scrolls, in that order of claim.
func (p *pointer) Scrolled(e *fyne.ScrollEvent) {
	v, mod := p.view, heldModifiers()
	turn := e.Scrolled.DY
	if mod&fyne.KeyModifierShift != 0 {
		turn += e.Scrolled.DX // Shift turns the wheel sideways
	}
	zoom, program := mod&fyne.KeyModifierShortcutDefault != 0 && v.OnZoom != nil, p.forProgram(mod)
	if turn = min(max(turn/notch, -maxNotches), maxNotches); !zoom && !program {
		turn *= rowsPerNotch
	}
	p.wheel += turn
	steps := int(p.wheel)
	if p.wheel -= float32(steps); steps == 0 || v.painter == nil {
		return
	}
	button, key, count := ansi.MouseWheelUp, "up", steps
	if steps < 0 {
		button, key, count = ansi.MouseWheelDown, "down", -steps
	}
	switch modes := v.frame.Modes; {
	case zoom:
		v.OnZoom(steps / count)
	case program:
		for range count {
			p.report(screen.Mouse{Button: button}, e.Position, mod)
		}
	case !modes.AltScreen:
		v.scrollBy(-steps)
	case !modes.NoAltScroll:
		v.pacer.actedAt = time.Now()
		v.report(bytes.Repeat(modes.Key(key, 0), count))
	}
}

// scrollbar shows only its thumb, and only when there is scrollback.
type scrollbar struct {
	widget.BaseWidget
	view  *View
	thumb *canvas.Rectangle
	grip  float32 // where on the thumb it is held
}

var (
	_ desktop.Mouseable = (*scrollbar)(nil)
	_ fyne.Draggable    = (*scrollbar)(nil)
	_ fyne.Scrollable   = (*scrollbar)(nil)
)

func newScrollbar(v *View) *scrollbar {
	b := &scrollbar{view: v, thumb: &canvas.Rectangle{CornerRadius: 3}}
	b.ExtendBaseWidget(b)
	return b
}

func (b *scrollbar) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewWithoutLayout(b.thumb))
}

func (b *scrollbar) show(f *screen.Frame) {
	var (
		y, length float32
		fill      color.Color
	)
	if hidden, track := f.Above+f.Below, b.Size().Height; hidden > 0 {
		length = max(track*float32(len(f.Rows))/float32(hidden+len(f.Rows)), minThumb)
		y = (track - length) * float32(f.Above) / float32(hidden)
		fill = theme.Color(theme.ColorNameScrollBar)
	}
	if fill != b.thumb.FillColor {
		b.thumb.FillColor = fill
		b.thumb.Refresh()
	}
	b.thumb.Move(fyne.NewPos(3, y))
	b.thumb.Resize(fyne.NewSize(scrollbarWidth-4, length))
}

// MouseDown takes hold of the thumb, and first brings it there if need be.
func (b *scrollbar) MouseDown(e *desktop.MouseEvent) {
	if b.grip = e.Position.Y - b.thumb.Position().Y; b.grip < 0 || b.grip > b.thumb.Size().Height {
		b.grip = b.thumb.Size().Height / 2
		b.moveTo(e.Position.Y)
	}
}

func (b *scrollbar) moveTo(y float32) {
	if travel, f := b.Size().Height-b.thumb.Size().Height, &b.view.frame; travel > 0 {
		b.view.scrollToRow(int((y-b.grip)/travel*float32(f.Above+f.Below) + 0.5))
	}
}

func (b *scrollbar) Dragged(e *fyne.DragEvent)    { b.moveTo(e.Position.Y) }
func (b *scrollbar) Scrolled(e *fyne.ScrollEvent) { b.view.pointer.Scrolled(e) }
func (b *scrollbar) MouseUp(*desktop.MouseEvent)  {}
func (b *scrollbar) DragEnd()                     {}
