package screen

import (
	"cmp"
	"unicode/utf8"
	"unique"
)

// Color is the default colour (zero), one of the 256 indexed ones, or RGB.
type Color uint32

const (
	indexed Color = 1 << 24
	direct  Color = 2 << 24
)

// Indexed returns one of the 256 palette colours.
func Indexed(i uint8) Color { return indexed | Color(i) }

// RGB returns a true colour.
func RGB(r, g, b uint8) Color { return direct | Color(r)<<16 | Color(g)<<8 | Color(b) }

// Attr is a set of SGR styles.
type Attr uint32

// At most one of the underlines is set.
const (
	Bold Attr = 1 << iota
	Faint
	Italic
	Inverse
	Hidden
	Strike
	Overline
	Blink
	Underline
	DoubleUnderline
	CurlyUnderline
	DottedUnderline
	DashedUnderline
	tabHead // the first of the blanks that a tab left
	tabTail // the others

	AnyUnderline = Underline | DoubleUnderline | CurlyUnderline | DottedUnderline | DashedUnderline
)

// Style is how a cell looks. Line is the colour of its underline.
type Style struct {
	Fg, Bg, Line Color
	Attr         Attr
}

// Part says which part of a character a cell holds.
type Part uint32

// A wide character is a Left cell, which has the rune, and then a Right cell.
const (
	Whole Part = iota
	Left
	Right
)

// Cell is one place on the screen. The zero Cell is blank, and cells that look
// the same are equal.
type Cell struct {
	Style
	Rune  rune
	Part  Part
	extra unique.Handle[extra]
}

// extra is what few cells have, interned so that a Cell stays small.
type extra struct{ marks, link string }

var noExtra unique.Handle[extra]

func (c *Cell) setExtra(e extra) {
	c.extra = noExtra
	if e != (extra{}) {
		c.extra = unique.Make(e)
	}
}

func (c *Cell) getExtra() extra {
	if c.extra == noExtra {
		return extra{}
	}
	return c.extra.Value()
}

// Marks returns the combining characters that follow the rune.
func (c *Cell) Marks() string { return c.getExtra().marks }

// Link returns the cell's OSC 8 address, if it has one.
func (c *Cell) Link() string { return c.getExtra().link }

func (c *Cell) blank() bool {
	return (c.Rune == 0 || c.Rune == ' ') && c.Part == Whole && c.Marks() == ""
}

func appendText(text []byte, cells []Cell) []byte {
	for i := range cells {
		switch c := &cells[i]; {
		case c.Part == Right:
			continue
		case c.Rune < utf8.RuneSelf:
			text = append(text, max(byte(c.Rune), ' '))
		default:
			text = utf8.AppendRune(text, c.Rune)
		}
		if cells[i].extra != noExtra {
			text = append(text, cells[i].Marks()...)
		}
	}
	return text
}

// appendTyped is appendText with the tabs put back, for the clipboard.
func appendTyped(text []byte, cells []Cell) []byte {
	inTab := false
	for i := range cells {
		switch attr := cells[i].Attr; {
		case attr&tabHead != 0:
			text, inTab = append(text, '\t'), true
		case attr&tabTail == 0 || !inTab:
			text, inTab = appendText(text, cells[i:i+1]), false
		}
	}
	return text
}

// Pos is a place in the text: a line, counted from the first ever printed, and
// a cell within it. Wrapped rows are one line, so reflow does not move a Pos.
type Pos struct{ Line, Cell int }

// Compare orders two places as cmp.Compare does.
func (p Pos) Compare(q Pos) int {
	return cmp.Or(cmp.Compare(p.Line, q.Line), cmp.Compare(p.Cell, q.Cell))
}

// Add returns the place so many cells further along the line.
func (p Pos) Add(cells int) Pos { return Pos{p.Line, p.Cell + cells} }

// Row is one row of cells. Those past the end of Cells are blank.
type Row struct {
	Cells   []Cell `json:"-"` // a Patch packs them
	Wrapped bool   // the line goes on in the next row
	Start   Pos
}

// next returns where the row below starts.
func (r *Row) next() Pos {
	if r.Wrapped {
		return r.Start.Add(len(r.Cells))
	}
	return Pos{Line: r.Start.Line + 1}
}

// Extend makes the first n cells addressable.
func (r *Row) Extend(n int) {
	if n > len(r.Cells) {
		r.Cells = append(r.Cells, make([]Cell, n-len(r.Cells))...)
	}
}

// split blanks a wide character that lies across the left edge of column x.
func (r *Row) split(x int) {
	if x > 0 && x < len(r.Cells) && r.Cells[x].Part == Right {
		blank := Cell{Style: Style{Bg: r.Cells[x].Bg}}
		r.Cells[x-1], r.Cells[x] = blank, blank
	}
}

// cut drops the cells from column x on.
func (r *Row) cut(x int) {
	r.split(x)
	r.Cells = r.Cells[:min(x, len(r.Cells))]
}

// inked returns the cells up to the last one that belongs to the line's text.
func (r *Row) inked() []Cell {
	n := len(r.Cells)
	for !r.Wrapped && n > 0 && r.Cells[n-1].blank() {
		n--
	}
	return r.Cells[:n]
}

// column returns where a place falls in the row's first cols columns.
func (r *Row) column(p Pos, cols int) int {
	switch {
	case p.Line < r.Start.Line:
		return 0
	case p.Line > r.Start.Line:
		return cols
	}
	return min(max(p.Cell-r.Start.Cell, 0), cols)
}

// between returns the row's text cells in [from, to).
func (r *Row) between(from, to Pos) []Cell {
	cells := r.inked()
	start, stop := Span{from, to}.Columns(r, len(cells))
	return cells[start:stop]
}

func (r *Row) copyFrom(src *Row) {
	r.Cells, r.Wrapped, r.Start = append(r.Cells[:0], src.Cells...), src.Wrapped, src.Start
}
