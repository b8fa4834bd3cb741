package term

import (
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"agentzero/bridge/screen"
	"agentzero/ui/engine"
)

// queue is the UI thread's work, which tests run while they wait.
var queue = make(chan func(), 1000)

var held fyne.KeyModifier

func TestMain(m *testing.M) {
	onUI = func(f func()) { queue <- f }
	heldModifiers = func() fyne.KeyModifier { return held }
	os.Exit(m.Run())
}

// rig is a View in a window, and the program behind it.
type rig struct {
	*View
	screen  *screen.Screen
	t       *testing.T
	window  fyne.Window
	program *program
	opened  []string
	fyne.App
}

type program struct {
	screen         *screen.Screen
	input, reports string
}

func (p *program) Screen() *screen.Screen { return p.screen }
func (p *program) Input(b []byte)         { p.input += string(b) }
func (p *program) Report(b []byte)        { p.reports += string(b) }
func (p *program) Resize(cols, rows int)  { p.screen.Resize(cols, rows) }

func (r *rig) OpenURL(link *url.URL) error {
	r.opened = append(r.opened, link.String())
	return nil
}

func newRig(t *testing.T, painter string) *rig {
	p := &program{screen: screen.New(80, 24, 1000)}
	r := show(t, p, painter, 40, 10)
	r.program = p
	return r
}

// shown is a program with its screen.
type shown interface {
	engine.Session
	Screen() *screen.Screen
}

func show(t *testing.T, session shown, painter string, cols, rows float32) *rig {
	platform, held = "linux", 0
	r := &rig{t: t, screen: session.Screen(), App: test.NewApp()}
	fyne.SetCurrentApp(r)
	r.View = New(session, session.Screen(), Options{Painter: painter, Dark: true})
	r.window = r.NewWindow("")
	r.window.SetPadded(false)
	r.window.SetContent(r.View)
	cell := r.painter.cell()
	r.window.Resize(fyne.NewSize(cols*cell.Width+scrollbarWidth, rows*cell.Height))
	r.window.Canvas().Focus(r.View)
	t.Cleanup(r.Close)
	return r
}

func (r *rig) feed(text string) {
	for p := []byte(text); len(p) > 0; {
		n, _ := r.screen.Feed(p)
		p = p[n:]
	}
}

// print feeds text and waits for the frame that follows.
func (r *rig) print(text string) {
	r.t.Helper()
	r.feed(text)
	r.until("a frame", func() bool { return !r.pacer.due.Load() })
}

func (r *rig) printLines(from, to int) {
	for i := from; i <= to; i++ {
		r.feed(fmt.Sprintf("line %d\r\n", i))
	}
	r.print("")
}

func (r *rig) until(what string, done func() bool) {
	r.t.Helper()
	for deadline := time.After(2 * time.Minute); !done(); {
		select {
		case f := <-queue:
			f()
		case <-deadline:
			r.t.Fatalf("waited in vain for %s, with this on the screen:\n%s", what, r.screen.Text())
		}
	}
}

// sent returns the input since the last call.
func (r *rig) sent() (text string) {
	text, r.program.input = r.program.input, ""
	return text
}

func (r *rig) topRow() string {
	start := r.frame.Rows[0].Start
	return strings.TrimSpace(r.screen.TextIn(lineAt(start)))
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func TestTheProgramGetsTheViewsSize(t *testing.T) {
	r := newRig(t, "raster")
	equal(t, "size", fmt.Sprint(r.screen.Size()), "40 10")
	r.SetOptions(Options{FontSize: 28})
	equal(t, "zoomed", fmt.Sprint(r.screen.Size()), "18 4")
}

func TestAHiddenViewOnlyNoticesNewText(t *testing.T) {
	r, notices := newRig(t, "raster"), 0
	r.OnActivity = func() { notices++ }
	r.print("prompt")
	r.SetActive(false)
	r.print("\rprompt")
	equal(t, "after a redraw", notices, 0)
	r.print("\r\nnews")
	r.print("\r\nmore")
	equal(t, "after output", notices, 1)
	equal(t, "objects drawn", len(r.surface.Objects), 0)
	r.feed("\x1b]52;c;aGk=\a")
	r.SetActive(true)
	equal(t, "shown again", len(r.frame.Rows[2].Cells) >= len("more"), true)
	equal(t, "the clipboard", r.Clipboard().Content(), "")
}

func TestAProgramMaySetTheClipboardButNotReadIt(t *testing.T) {
	r := newRig(t, "raster")
	r.print("\x1b]52;c;7ZWc\a")
	equal(t, "set", r.Clipboard().Content(), "한")
	r.print("\x1b]52;c;?\a")
	equal(t, "sent", r.sent()+r.program.reports, "")
}

func TestFocusAndThemeAreReportedOnRequest(t *testing.T) {
	r := newRig(t, "raster")
	r.FocusLost()
	r.print("\x1b[?1004;2031h")
	r.FocusGained()
	r.FocusLost()
	r.SetOptions(Options{})
	equal(t, "reports", r.program.reports, "\x1b[I\x1b[O\x1b[?997;2n")
}

func TestScrollingHoldsItsPlace(t *testing.T) {
	r := newRig(t, "raster")
	r.printLines(1, 100)
	r.pointer.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.Delta{DY: 2 * notch}})
	equal(t, "after the wheel", r.topRow(), "line 86")
	r.printLines(101, 200)
	equal(t, "under output", r.topRow(), "line 86")
	r.bar.Dragged(&fyne.DragEvent{})
	equal(t, "after a drag to the top", r.topRow(), "line 1")
	r.TypedRune('x')
	equal(t, "after a key", r.topRow(), "line 192")
	r.ScrollTo(screen.Pos{Line: 49})
	equal(t, "at a mark", r.topRow()+", "+r.selected(), "line 48, line 50")
	r.key(fyne.KeyPageUp, shift)
	equal(t, "a page up", r.topRow(), "line 39")
	r.key(fyne.KeyEnd, shift)
	r.printLines(201, 201)
	equal(t, "following again", r.topRow(), "line 193")
}

func TestFind(t *testing.T) {
	r := newRig(t, "raster")
	r.printLines(1, 100)
	r.Find()
	test.Type(r.window.Canvas().Focused(), "LINE 3")
	equal(t, "first", r.finder.count.Text, "11/11")
	r.finder.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	equal(t, "next", r.finder.count.Text, "10/11")
	equal(t, "marked", r.frame.Rows[4].Cells[0].Bg, markCurrent)
	r.finder.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEscape})
	equal(t, "left selected", r.selection.span.From, screen.Pos{Line: 37})
	equal(t, "focus", r.focused, true)
	equal(t, "sent", r.sent(), "")
}
