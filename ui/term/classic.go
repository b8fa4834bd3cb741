package term

import (
	"fmt"
	"image/color"
	"io"
	"math"
	"slices"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"github.com/fyne-io/terminal"

	"agentzero/bridge/screen"
)

// classicChunk keeps a read within fyne-io/terminal's buffer, since it loses a
// character that is split between two.
const classicChunk = 16 << 10

// classic paints with fyne-io/terminal, by sending it the changed rows as
// escape sequences, one frame at a time. It shows colours but no other styles.
type classic struct {
	terminal *terminal.Terminal
	themed   *container.ThemeOverride
	cellSize fyne.Size
	palette  *screen.Palette
	shown    [][]screen.Cell
	cols     int

	frames               chan [][]byte
	chunks               [][]byte // the reader's own
	started, busy, stale bool
	redo                 func()
}

type sizedTheme struct {
	fyne.Theme
	text float32
}

func (t sizedTheme) Size(name fyne.ThemeSizeName) float32 {
	if name == theme.SizeNameText {
		return t.text
	}
	return t.Theme.Size(name)
}

func newClassic(size float32, palette *screen.Palette, redo func()) *classic {
	c := &classic{terminal: terminal.New(), palette: palette, frames: make(chan [][]byte, 1), redo: redo}
	c.themed = container.NewThemeOverride(c.terminal, sizedTheme{theme.Current(), size})
	m := fyne.MeasureText("M", size, fyne.TextStyle{Monospace: true})
	c.cellSize = fyne.NewSize(float32(math.Round(float64(m.Width))), float32(math.Round(float64(m.Height))))
	return c
}

func (c *classic) object() fyne.CanvasObject { return c.themed }

func (c *classic) close() { close(c.frames) }

func (c *classic) cell() fyne.Size { return c.cellSize }

func (c *classic) paint(f *screen.Frame) (changed int) {
	if c.stale = c.busy; c.busy {
		return len(f.Rows)
	}
	var out []byte
	if f.Cols != c.cols || len(f.Rows) != len(c.shown) {
		// MinSize is the only word on the cell by which the terminal counts its columns.
		least := c.terminal.MinSize()
		c.themed.Resize(fyne.NewSize(float32(f.Cols)*least.Width/2.5+1, float32(len(f.Rows))*least.Height/1.2+1))
		c.terminal.Refresh()
		c.cols, c.shown = f.Cols, make([][]screen.Cell, len(f.Rows))
		out = []byte("\x1b[0m\x1b[2J")
	}
	var chunks [][]byte
	for y := range f.Rows {
		cells := visible(f.Rows[y].Cells)
		if slices.Equal(cells, c.shown[y]) {
			continue
		}
		changed++
		out = fmt.Appendf(out, "\x1b[%d;1H", y+1)
		for _, run := range runs(cells) {
			if out = c.appendRun(out, run); len(out) > classicChunk {
				chunks, out = append(chunks, out), nil
			}
		}
		out = append(out, "\x1b[0m"...)
		for range len(c.shown[y]) - len(cells) {
			out = append(out, ' ')
		}
		c.shown[y] = append(c.shown[y][:0], cells...)
	}
	if len(out) > 0 {
		c.send(append(chunks, out))
	}
	return changed
}

// appendRun pads a wide character with a space, since the terminal gives each one cell.
func (c *classic) appendRun(out []byte, run []screen.Cell) []byte {
	sgr := func(code int, c color.RGBA) { out = fmt.Appendf(out, "\x1b[%d;2;%d;%d;%dm", code, c.R, c.G, c.B) }
	fg, bg := colors(c.palette, run[0].Style)
	out = append(out, "\x1b[0m"...)
	if sgr(38, fg); bg != c.palette.Bg {
		sgr(48, bg)
	}
	for i := range run {
		out = utf8.AppendRune(out, max(run[i].Rune, ' '))
	}
	return out
}

func (c *classic) send(chunks [][]byte) {
	c.busy = true
	c.frames <- chunks
	if !c.started {
		c.started = true
		go func() { _ = c.terminal.RunWithConnection(classicPipe{c}, classicPipe{c}) }()
	}
}

// classicPipe is what the terminal takes for its program.
type classicPipe struct{ *classic }

func (classicPipe) Write(p []byte) (int, error) { return len(p), nil }
func (classicPipe) Close() error                { return nil }

func (c classicPipe) Read(p []byte) (int, error) {
	if c.chunks != nil && len(c.chunks) == 0 {
		// This is queued behind all that the terminal asked of the UI thread.
		onUI(func() {
			if c.busy = false; c.stale {
				c.redo()
			}
		})
	}
	if len(c.chunks) == 0 {
		if c.chunks = <-c.frames; c.chunks == nil {
			return 0, io.EOF
		}
	}
	n := copy(p, c.chunks[0])
	c.chunks = c.chunks[1:]
	return n, nil
}
