// Package screen is a terminal with no window: a program's bytes go in, and
// the cells that a person would see come out. The moderator and the painters
// read the same Screen. It does no I/O; replies leave as events.
//
// Where xterm and Alacritty disagree, it follows the one that programs rely on.
package screen

import (
	"sync"

	"github.com/charmbracelet/x/ansi"
)

// Sizes outside these limits are clamped. A wide character needs two columns.
const (
	minCols = 2
	MaxCols = 2000
	MaxRows = 1000
)

// Screen is safe for concurrent use, with one goroutine that feeds it.
type Screen struct {
	mu         sync.Mutex
	cols, rows int

	*grid     // the one in use
	main, alt grid
	history   history
	origin    Pos // where the main grid's first row starts
	captures  []*Capture
	redraw    redraw
	commands  commands
	pictures  pictures

	top, bottom int // the scroll region; bottom is exclusive
	tabs        []bool
	modes       Modes
	shape       CursorShape
	last        rune // what REP repeats
	title       string
	titles      []string
	palette     Palette

	parser    *ansi.Parser
	partial   []byte // the start of a character that the next Feed completes
	params    [16]ansi.Param
	event     Event
	fed       int
	undecoded int // bytes of text so far that were not UTF-8

	watch watch
}

// grid is the main or the alternate screen.
type grid struct {
	lines []*Row
	cursor
	saved cursor
}

// cursor is all that DECSC saves.
type cursor struct {
	x, y     int
	wrapNext bool // the last column is written, and the next character wraps
	pen      Cell
	graphics [2]bool // whether G0 and G1 are DEC line drawing
	shift    int
	relative bool // origin mode
}

// New returns an empty screen that keeps up to scrollback rows above it.
func New(cols, rows, scrollback int) *Screen {
	s := &Screen{parser: ansi.NewParser(), palette: Dark}
	s.cols, s.rows = clampSize(cols, rows)
	s.history.limit = max(scrollback, 0)
	s.parser.SetDataSize(max(maxString, maxChunk) + 1<<10) // with room for a picture's keys
	s.parser.SetHandler(ansi.Handler{
		Execute: s.control, HandleEsc: s.escape, HandleCsi: s.csi, HandleOsc: s.osc, HandleDcs: s.dcs, HandleApc: s.apc,
	})
	s.reset()
	return s
}

func clampSize(cols, rows int) (int, int) {
	return min(max(cols, minCols), MaxCols), min(max(rows, 1), MaxRows)
}

// reset is RIS, except that the scrollback stays.
func (s *Screen) reset() {
	s.main, s.alt = grid{lines: blankRows(s.rows)}, grid{lines: blankRows(s.rows)}
	s.grid, s.redraw = &s.main, redraw{}
	s.modes, s.shape, s.last = Modes{}, Block, 0
	s.top, s.bottom = 0, s.rows
	s.tabs = nil
	s.growTabs()
}

func blankRows(n int) []*Row {
	rows := make([]*Row, n)
	for i := range rows {
		rows[i] = &Row{}
	}
	return rows
}

func (s *Screen) growTabs() {
	for x := len(s.tabs); x < s.cols; x++ {
		s.tabs = append(s.tabs, x%8 == 0)
	}
}

// Size returns the columns and rows.
func (s *Screen) Size() (cols, rows int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.cols, s.rows
}

// SetScrollback changes how many rows are kept, and drops the oldest.
func (s *Screen) SetScrollback(rows int) {
	defer s.change()()
	s.history = newHistory(s.history.all(), max(rows, 0))
}

// Title returns the window title that the program last set.
func (s *Screen) Title() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.title
}

// Modes returns what the program has switched on.
func (s *Screen) Modes() Modes {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.modes
}
