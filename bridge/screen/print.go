package screen

import (
	"slices"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/mattn/go-runewidth"
)

// maxMarks bounds the bytes of combining characters on one cell.
const maxMarks = 32

// lineDrawing is DEC Special Graphics, from '_' on.
var lineDrawing = []rune(" ◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·")

// widths ignores the locale: shells count ambiguous characters as narrow even in a Korean one.
var widths = runewidth.Condition{StrictEmojiNeutral: true}

// width agrees with the C library's wcwidth, by which programs place the cursor.
func width(r rune) int {
	switch {
	case r < 0x300:
		return 1
	case r >= '가' && r <= '힣':
		return 2
	case r >= 0x2500 && r < 0x25A0:
		return 1
	case r >= 0x1160 && r <= 0x11FF, r >= 0xD7B0 && r <= 0xD7FF, unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		return 0 // the ranges are the vowels and finals of decomposed Hangul
	}
	return max(widths.RuneWidth(r), 1)
}

// printASCII prints as much plain text as fits in the row, and returns its length.
func (s *Screen) printASCII(p []byte) int {
	if s.wrapNext || s.modes.insert || s.graphics[s.shift] {
		r := rune(p[0])
		if s.graphics[s.shift] && r >= '_' {
			r = lineDrawing[r-'_']
		}
		s.print(r)
		return 1
	}
	p = p[:min(len(p), s.cols-s.x)]
	for i, b := range p {
		if b < ' ' || b >= ansi.DEL {
			p = p[:i]
			break
		}
	}
	cells, pen := s.claim(len(p)), s.pen
	for i, b := range p {
		c := &cells[i]
		c.Style, c.Rune, c.Part, c.extra = pen.Style, rune(b), Whole, pen.extra
	}
	s.last = rune(p[len(p)-1])
	return len(p)
}

func (s *Screen) print(r rune) {
	if r >= 0x80 && r < 0xA0 {
		return
	}
	w := width(r)
	if w == 0 {
		s.combine(r)
		return
	}
	if s.wrapNext || s.x+w > s.cols {
		s.wrap(w)
	}
	if s.modes.insert {
		s.insertCells(w)
	}
	cells := s.claim(w)
	cells[0] = s.pen
	cells[0].Rune, s.last = r, r
	if w == 2 {
		cells[1] = s.pen
		cells[0].Part, cells[1].Part = Left, Right
	}
}

// claim returns the n cells at the cursor, for the caller to overwrite, and
// moves the cursor past them.
func (s *Screen) claim(n int) []Cell {
	row, from, to := s.lines[s.y], s.x, s.x+n
	if from < len(row.Cells) {
		row.split(from)
		row.split(to)
	}
	row.Extend(from)
	if to > cap(row.Cells) {
		row.Cells = slices.Grow(row.Cells, s.cols-len(row.Cells))
	}
	row.Cells = row.Cells[:max(to, len(row.Cells))]
	s.x, s.wrapNext = min(to, s.cols-1), to == s.cols
	return row.Cells[from:to]
}

// wrap makes room for a character of width w that does not fit in the row.
func (s *Screen) wrap(w int) {
	if s.modes.noWrap {
		s.x = s.cols - w
		return
	}
	row := s.lines[s.y]
	if s.wrapNext {
		row.Extend(s.cols)
	} else {
		row.Extend(s.x)
		row.cut(s.x)
	}
	row.Wrapped = true
	s.lineFeed()
	s.x, s.wrapNext = 0, false
}

func (s *Screen) combine(mark rune) {
	row, x := s.lines[s.y], s.x
	if !s.wrapNext {
		x = max(x-1, 0)
	}
	row.Extend(x + 1)
	if row.Cells[x].Part == Right {
		x--
	}
	if e := row.Cells[x].getExtra(); len(e.marks) < maxMarks {
		e.marks += string(mark)
		row.Cells[x].setExtra(e)
	}
}

// repeat is REP, held to one screenful.
func (s *Screen) repeat(n int) {
	if s.last == 0 {
		return
	}
	for range min(n, s.cols*s.rows) {
		s.print(s.last)
	}
}

func (s *Screen) alignmentPattern() {
	for _, row := range s.lines {
		*row = Row{Cells: slices.Repeat([]Cell{{Rune: 'E'}}, s.cols)}
	}
}
