package screen

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"
	"unique"
)

// A packed row is UTF-8 text with these control bytes between the characters.
const (
	opStyle = iota + 1 // four varints
	opExtra            // the marks and the link, each after its length
	opWide             // the next character takes two cells

	// maxPacked is the size past which a row keeps no more links.
	maxPacked = 8 << 10
)

// packed is a row of the scrollback, at little more than the size of its text.
type packed struct {
	data    []byte
	start   Pos
	wrapped bool
}

func (p *packed) pack(row *Row) {
	data, style, handle := p.data[:0], Style{}, noExtra
	for cells := row.Cells; len(cells) > 0; cells = cells[1:] {
		if cells[0].Rune < utf8.RuneSelf {
			data = slices.Grow(data, len(cells))
			n := packPlain(data[len(data):cap(data)], cells, style, handle)
			if data, cells = data[:len(data)+n], cells[n:]; len(cells) == 0 {
				break
			}
		}
		c := &cells[0]
		if c.Style != style {
			style = c.Style
			data = append(data, opStyle)
			// Rotated, so that an indexed colour is a small number.
			for _, v := range [...]Color{c.Fg, c.Bg, c.Line} {
				data = binary.AppendUvarint(data, uint64(v&0xffffff<<2|v>>24))
			}
			data = binary.AppendUvarint(data, uint64(c.Attr))
		}
		if c.extra != handle {
			handle = c.extra
			data = appendExtra(data, c.getExtra())
		}
		if c.Rune < utf8.RuneSelf {
			data = append(data, byte(c.Rune))
			continue
		}
		if c.Part == Left {
			data, cells = append(data, opWide), cells[1:]
		}
		data = utf8.AppendRune(data, c.Rune)
	}
	*p = packed{data, row.Start, row.Wrapped}
}

// packPlain copies the leading ASCII that needs no control byte, and counts it.
func packPlain(data []byte, cells []Cell, style Style, handle unique.Handle[extra]) int {
	data = data[:len(cells)]
	for i := range cells {
		c := &cells[i]
		if c.Rune >= utf8.RuneSelf || c.Style != style || c.extra != handle {
			return i
		}
		data[i] = byte(c.Rune)
	}
	return len(cells)
}

func appendExtra(data []byte, e extra) []byte {
	if len(data) > maxPacked {
		e.link = ""
	}
	data = append(data, opExtra)
	for _, text := range [...]string{e.marks, e.link} {
		data = append(binary.AppendUvarint(data, uint64(len(text))), text...)
	}
	return data
}

func (p *packed) unpack(row *Row) *Row {
	*row = Row{Cells: row.Cells[:0], Wrapped: p.wrapped, Start: p.start}
	data := p.data
	number := func() uint64 {
		v, n := binary.Uvarint(data)
		data = data[max(n, 0):]
		return v
	}
	color := func() Color { v := Color(number()); return v>>2 | v&3<<24 }
	text := func() string {
		n := min(number(), uint64(len(data)))
		s := string(data[:n])
		data = data[n:]
		return s
	}
	var c Cell
	for len(data) > 0 {
		r, n := utf8.DecodeRune(data)
		data = data[n:]
		switch r {
		case opStyle:
			c.Style = Style{color(), color(), color(), Attr(number())}
		case opExtra:
			c.setExtra(extra{text(), text()})
		case opWide:
			c.Part = Left
		default:
			c.Rune = r
			row.Cells = append(row.Cells, c)
			if c.Part == Left {
				right := Cell{Style: c.Style, Part: Right}
				right.setExtra(extra{link: c.Link()})
				row.Cells, c.Part = append(row.Cells, right), Whole
			}
		}
	}
	return row
}

// history is the scrollback: a ring that, once full, allocates nothing.
type history struct {
	rows  []packed
	head  int
	limit int
}

// newHistory keeps the last limit of rows.
func newHistory(rows []packed, limit int) history {
	return history{rows: slices.Clone(rows[max(len(rows)-limit, 0):]), limit: limit}
}

func (h *history) at(i int) *packed { return &h.rows[(h.head+i)%len(h.rows)] }

func (h *history) all() []packed { return slices.Concat(h.rows[h.head:], h.rows[:h.head]) }

func (h *history) push(row *Row) {
	switch {
	case len(h.rows) < h.limit:
		h.rows = append(h.rows, pack(row))
	case h.limit > 0:
		h.rows[h.head].pack(row)
		h.head = (h.head + 1) % h.limit
	}
}

func pack(row *Row) packed {
	p := packed{data: make([]byte, 0, len(row.Cells)*3/2)}
	p.pack(row)
	return p
}
