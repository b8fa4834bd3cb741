package screen

import (
	"slices"
	"sort"
)

// Resize changes the size, and wraps the main screen and its scrollback anew.
// The alternate screen is only cut, since its program will redraw it.
func (s *Screen) Resize(cols, rows int) {
	defer s.change()()
	cols, rows = clampSize(cols, rows)
	if cols == s.cols && rows == s.rows {
		return
	}
	s.reflow(cols, rows)
	s.alt.crop(cols, rows)
	s.cols, s.rows = cols, rows
	s.top, s.bottom = 0, rows
	s.modes.synchronized = false
	s.growTabs()
}

func (g *grid) crop(cols, rows int) {
	drop := max(g.y+1-rows, 0)
	g.lines = append(g.lines[drop:], blankRows(max(rows+drop-len(g.lines), 0))...)[:rows]
	for _, row := range g.lines {
		row.cut(cols)
		row.Wrapped = false
	}
	g.x, g.y, g.wrapNext = min(g.x, cols-1), g.y-drop, false
}

func (s *Screen) reflow(cols, rows int) {
	g := &s.main
	at := s.mark()
	used := max(g.used(), g.y+1)
	promptAt := s.beforeReflow(used, cols)
	all := s.history.all()
	for _, row := range g.lines[:used] {
		all = append(all, pack(row))
	}
	if cols != s.cols {
		all = rewrap(all, cols, s.origin, s.history.limit+rows)
	}
	find := func(p Pos) int { return rowAt(all, p) }

	// The text keeps its top row, unless it overflows, or it reached the bottom and still can.
	y, first := find(at), len(all)-rows
	if used < s.rows {
		first = max(first, find(s.origin))
	}
	first = max(min(first, y), 0)

	var scratch Row
	for _, c := range s.captures {
		for i := find(c.from); i < first; i++ {
			c.take(all[i].unpack(&scratch))
		}
	}
	s.history, s.origin = newHistory(all[:first], s.history.limit), all[first].start
	g.lines = blankRows(rows)
	for i := first; i < min(len(all), first+rows); i++ {
		all[i].unpack(g.lines[i-first])
	}
	x := at.Cell - all[y].start.Cell
	g.saved.y = max(g.saved.y+y-first-g.y, 0)
	g.x, g.y, g.wrapNext = min(x, cols-1), y-first, x >= cols
	s.afterReflow(all, first, promptAt)
}

// rowAt returns the row that holds a place, or the nearest.
func rowAt(rows []packed, p Pos) int {
	return max(sort.Search(len(rows), func(i int) bool { return rows[i].start.Compare(p) > 0 })-1, 0)
}

// rewrap breaks the lines at a new width. Of the rows before origin it may
// drop all but the last keep, so that a narrow window needs no more memory.
func rewrap(rows []packed, cols int, origin Pos, keep int) []packed {
	var (
		out      []packed
		in, line Row
	)
	line.Start = rows[0].start
	emit := func(wrapped bool) {
		if len(out) > 2*keep && line.Start.Compare(origin) < 0 {
			out = slices.Delete(out, 0, keep)
		}
		line.Wrapped = wrapped
		out = append(out, pack(&line))
		line.Start, line.Cells = line.next(), line.Cells[:0]
	}
	for i := range rows {
		text := rows[i].unpack(&in).inked()
		for _, c := range text {
			if len(line.Cells) == cols || c.Part == Left && len(line.Cells) == cols-1 {
				emit(true)
			}
			line.Cells = append(line.Cells, c)
		}
		if !in.Wrapped || i == len(rows)-1 {
			// Trailing blanks keep their colour, but never make a row of their own.
			line.Cells = append(line.Cells, in.Cells[len(text):]...)
			line.cut(cols)
			emit(false)
		}
	}
	return out
}
