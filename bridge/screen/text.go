package screen

import (
	"bytes"
	"math"
	"sort"
	"strings"
)

// end is after all text.
var end = Pos{Line: math.MaxInt}

// number gives the rows of a grid their Start, which edits do not keep up.
func (s *Screen) number(g *grid) {
	at := s.origin
	for _, row := range g.lines {
		row.Start = at
		at = row.next()
	}
}

// page reads the scrollback and the grid as one list of rows, under the lock.
// The alternate screen has no scrollback.
type page struct {
	history *history
	above   int // rows of scrollback
	lines   []*Row
	scratch Row
}

func (s *Screen) page() *page {
	s.number(s.grid)
	p := &page{history: &s.history, lines: s.lines}
	if s.grid == &s.main {
		p.above = len(s.history.rows)
	}
	return p
}

func (p *page) len() int { return p.above + len(p.lines) }

// row returns row i, which is valid until the next call.
func (p *page) row(i int) *Row {
	if i < p.above {
		return p.history.at(i).unpack(&p.scratch)
	}
	return p.lines[i-p.above]
}

func (p *page) start(i int) Pos {
	if i < p.above {
		return p.history.at(i).start
	}
	return p.lines[i-p.above].Start
}

// find returns the row that holds a place, or the nearest.
func (p *page) find(at Pos) int {
	return max(sort.Search(p.len(), func(i int) bool { return p.start(i).Compare(at) > 0 })-1, 0)
}

// text returns [from, to) with wrapped rows joined.
func (p *page) text(from, to Pos) string { return p.textBy(appendText, from, to) }

func (p *page) textBy(add func([]byte, []Cell) []byte, from, to Pos) string {
	var text []byte
	for i := p.find(from); i < p.len() && p.start(i).Compare(to) < 0; i++ {
		row := p.row(i)
		text = add(text, row.between(from, to))
		if !row.Wrapped && row.Start.Line < to.Line {
			text = append(bytes.TrimRight(text, " "), '\n')
		}
	}
	return string(text)
}

func trimEnd(text string) string { return strings.TrimRight(text, " \n") }

// Text returns the visible rows, without trailing spaces or trailing empty rows.
func (s *Screen) Text() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var text []byte
	for _, row := range s.lines {
		text = append(bytes.TrimRight(appendText(text, row.Cells), " "), '\n')
	}
	return trimEnd(string(text))
}

// Tail returns the last lines of text, scrollback included, with wrapped rows joined.
func (s *Screen) Tail(lines int) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.page()
	last := p.len() - 1
	for last > 0 && len(p.row(last).inked()) == 0 {
		last--
	}
	return trimEnd(p.text(Pos{Line: p.start(last).Line + 1 - max(lines, 0)}, end))
}

// CursorLine returns the line under the cursor, with wrapped rows joined, and
// the cursor's byte offset in it. Blanks before the cursor are part of the text.
func (s *Screen) CursorLine() (text string, col int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.page()
	row := s.lines[s.y]
	x := s.column()
	inked := row.inked()
	before := p.text(Pos{Line: row.Start.Line}, row.Start.Add(x)) + strings.Repeat(" ", max(x-len(inked), 0))
	return before + trimEnd(p.text(row.Start.Add(x), Pos{Line: row.Start.Line + 1})), len(before)
}

// column is where the next character belongs in the cursor's row.
func (c *cursor) column() int {
	if c.wrapNext {
		return c.x + 1
	}
	return c.x
}

// Mark returns the cursor's place on the main screen.
func (s *Screen) Mark() Pos {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.mark()
}

func (s *Screen) mark() Pos {
	s.number(&s.main)
	return s.main.lines[s.main.y].Start.Add(s.main.column())
}

// TextFrom returns the text from a mark on, or as much of it as is still kept.
// While the alternate screen is up, it returns all of that.
func (s *Screen) TextFrom(from Pos) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.modes.AltScreen {
		from = Pos{}
	}
	return trimEnd(s.page().text(from, end))
}
