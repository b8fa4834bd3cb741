// Package term shows a screen in a Fyne widget, and turns keys and the mouse
// into what its program expects. The View owns input, selection and scrolling,
// and draws through a painter. All of it runs on the UI thread, but for the
// screen's notice of a change, which only asks for a frame.
package term

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"agentzero/bridge/editor"
	"agentzero/bridge/screen"
	"agentzero/ui/engine"
)

const (
	defaultFontSize = 14
	minFontSize     = 4
	maxFontSize     = 128
)

// Options is how a View looks.
type Options struct {
	Painter  string // "classic", or else the raster painter
	Font     string // a family or a file; empty for the bundled one
	FontSize float32
	Dark     bool
	Scheme   screen.Palette // in place of the theme's, unless it is zero
	AskKey   string         // is named beside a failed command
}

// View is a terminal widget. It starts active. It paints no background of its
// own: that is the theme's, or its owner's to paint.
type View struct {
	widget.BaseWidget

	OnActivity func()                         // the text changed while not active; once for each spell
	OnFocus    func(bool)                     // the keyboard came or went
	OnZoom     func(step int)                 // Ctrl and the wheel: 1 or -1
	OnSelect   func()                         // the user has begun to select, or has chosen a command
	OnAsk      func(screen.Command)           // why it failed
	OnLines    func(text string, send func()) // a paste that needs asking about
	OnOpen     func(editor.Place)             // a file was clicked

	session engine.Session
	screen  engine.Screen
	unwatch func()
	options Options
	palette screen.Palette
	scale   float32
	painter painter

	active, focused, closed bool

	pacer     pacer
	frame     screen.Frame
	top       *screen.Pos // the first row shown, or nil to follow the output
	hiddenAt  glance
	selection selection
	link      screen.Span // under the pointer
	keyboard  keyboard
	draft     draft
	caretCell screen.Cursor // where composing starts

	surface  *fyne.Container
	caret    *canvas.Rectangle
	blocks   *blocks
	pictures pictures
	pointer  *pointer
	bar      *scrollbar
	finder   *finder // nil while closed
}

var _ fyne.Widget = (*View)(nil)

// New returns a View of a session and its screen. The caller must Close it.
func New(session engine.Session, shown engine.Screen, options Options) *View {
	v := &View{
		session: session, screen: shown, active: true, scale: 1,
		surface: container.NewWithoutLayout(), caret: &canvas.Rectangle{},
	}
	v.pointer, v.bar = newPointer(v), newScrollbar(v)
	v.blocks, v.pictures.view = newBlocks(v), v
	v.ExtendBaseWidget(v)
	v.SetOptions(options)
	v.unwatch = v.screen.Watch(v.notice)
	return v
}

// SetOptions changes the look at once.
func (v *View) SetOptions(o Options) {
	if o.FontSize <= 0 {
		o.FontSize = defaultFontSize
	}
	o.FontSize = min(max(o.FontSize, minFontSize), maxFontSize)
	if o == v.options {
		return
	}
	v.options, v.palette = o, screen.Light
	if o.Scheme != (screen.Palette{}) {
		v.palette = o.Scheme
	} else if o.Dark {
		v.palette = screen.Dark
	}
	v.report(v.screen.SetPalette(v.palette))
	v.dropPainter()
	v.layout()
}

// SetActive says whether the View is on show. One that is not draws nothing,
// keeps no pictures, and leaves its program's size alone.
func (v *View) SetActive(active bool) {
	if active == v.active {
		return
	}
	if v.active = active; active {
		v.screen.Copied() // a hidden program may not set the clipboard
		v.layout()
		return
	}
	v.dropPainter()
	v.hiddenAt = v.glance()
}

// Close releases the View. It leaves the session running.
func (v *View) Close() {
	v.closed = true
	v.unwatch()
	v.dropPainter()
}

func (v *View) dropPainter() {
	if v.painter != nil {
		v.painter.close()
		v.pictures.drop()
		v.blocks.shown = nil
		v.painter, v.surface.Objects = nil, nil
	}
}

func (v *View) report(p []byte) {
	if len(p) > 0 {
		v.session.Report(p)
	}
}

// canvas returns the View's canvas, which Fyne knows only once it has drawn it.
func (v *View) canvas() fyne.Canvas {
	driver := fyne.CurrentApp().Driver()
	if c := driver.CanvasForObject(v); c != nil {
		return c
	}
	if windows := driver.AllWindows(); len(windows) > 0 {
		return windows[0].Canvas()
	}
	return nil
}

func (v *View) focus(on fyne.Focusable) {
	if c := v.canvas(); c != nil && c.Focused() != on {
		c.Focus(on)
	}
}

// FocusGained implements fyne.Focusable.
func (v *View) FocusGained() { v.setFocused(true, "\x1b[I") }

// FocusLost implements fyne.Focusable.
func (v *View) FocusLost() { v.setFocused(false, "\x1b[O") }

func (v *View) setFocused(focused bool, report string) {
	if focused == v.focused {
		return
	}
	v.focused, v.keyboard = focused, keyboard{}
	if v.screen.Modes().Focus {
		v.report([]byte(report))
	}
	v.paint()
	if v.OnFocus != nil {
		v.OnFocus(focused)
	}
}
