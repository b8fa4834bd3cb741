package screen

import "slices"

// erase blanks columns [from, to) in the pen's background colour.
func (s *Screen) erase(row *Row, from, to int) {
	if to = min(to, s.cols); to == s.cols {
		row.Wrapped = false
		if s.pen.Bg == 0 {
			row.cut(from)
			return
		}
	}
	row.split(from)
	row.split(to)
	row.Extend(to)
	for x := from; x < to; x++ {
		row.Cells[x] = Cell{Style: Style{Bg: s.pen.Bg}}
	}
}

func (s *Screen) eraseRows(rows []*Row) {
	if len(rows) == s.rows && s.grid == &s.alt { // as when it is entered
		s.pictures.remove(false, func(p placement) bool { return p.alt })
	}
	for _, row := range rows {
		s.erase(row, 0, s.cols)
	}
}

func (s *Screen) eraseInLine(which int) {
	if (which == 2 || which == 0 && s.x == 0) && s.redrawing() {
		s.eraseOldRow()
		return
	}
	row := s.lines[s.y]
	switch which {
	case 0:
		s.leavePadding()
		// grep and gcc send this after each colour; it must not eat the last column.
		if !s.wrapNext {
			s.erase(row, s.x, s.cols)
		}
	case 1:
		s.erase(row, 0, s.x+1)
	case 2:
		s.erase(row, 0, s.cols)
	}
}

func (s *Screen) eraseInDisplay(which int) {
	switch which {
	case 0:
		s.eraseBelow()
	case 1:
		s.eraseRows(s.lines[:s.y])
		s.eraseInLine(1)
	case 2:
		s.eraseAll()
	case 3:
		s.history = history{limit: s.history.limit}
	}
}

func (s *Screen) eraseBelow() {
	if s.x == 0 && s.y > 0 {
		// A shell starts its prompt like this, after wrapping an unfinished line.
		s.lines[s.y-1].Wrapped = false
	}
	s.rewindCaptures()
	s.erase(s.lines[s.y], s.x, s.cols)
	s.eraseRows(s.lines[s.y+1:])
}

// eraseAll keeps the main screen's text in the scrollback.
func (s *Screen) eraseAll() {
	s.clearPictures()
	if s.grid == &s.main {
		used := s.lines[:s.used()]
		for y, row := range used {
			row.Wrapped = row.Wrapped && y < len(used)-1
			s.retire(row)
		}
		for _, c := range s.captures {
			c.from = s.origin
		}
		s.commands.promptMovedBy(s.origin.Line - s.commands.prompt.Line) // after Ctrl+L, zsh marks nothing
	}
	s.eraseRows(s.lines)
}

// used returns the number of rows down to the last one with text.
func (g *grid) used() int {
	n := len(g.lines)
	for n > 0 && len(g.lines[n-1].inked()) == 0 {
		n--
	}
	return n
}

func (s *Screen) insertCells(n int) {
	row := s.lines[s.y]
	n = min(n, s.cols-s.x)
	wrapped := row.Wrapped
	row.split(s.x)
	row.cut(s.cols - n)
	row.Extend(s.x)
	row.Extend(len(row.Cells) + n)
	copy(row.Cells[s.x+n:], row.Cells[s.x:])
	clear(row.Cells[s.x : s.x+n])
	s.erase(row, s.x, s.x+n)
	row.Wrapped = wrapped
}

func (s *Screen) deleteCells(n int) {
	row := s.lines[s.y]
	n = min(n, s.cols-s.x)
	wrapped := row.Wrapped
	row.Extend(s.cols)
	row.split(s.x)
	row.split(s.x + n)
	row.Cells = slices.Delete(row.Cells, s.x, s.x+n)
	s.erase(row, s.cols-n, s.cols)
	// Line editors delete within a long command, and then refill the row's end.
	if row.Wrapped = wrapped; wrapped {
		row.Extend(s.cols)
	}
}

// scrollUp scrolls the region. Rows that leave the top of the main screen are kept.
func (s *Screen) scrollUp(n int) {
	if s.top == 0 && s.grid == &s.main {
		for _, row := range s.lines[:min(n, s.bottom)] {
			s.retire(row)
		}
	}
	s.deleteRows(s.top, n)
}

// retire moves a copy of the main grid's first row to the scrollback.
func (s *Screen) retire(row *Row) {
	row.Start = s.origin
	s.origin = row.next()
	s.history.push(row)
	s.redraw.scrolled++
	for _, c := range s.captures {
		c.take(row)
	}
}

func (s *Screen) deleteRows(y, n int) {
	if y < s.top || y >= s.bottom {
		return
	}
	rows := s.lines[y:s.bottom]
	n = min(n, len(rows))
	s.eraseRows(rows[:n])
	rotate(rows, n)
	if s.modes.AltScreen {
		s.scrollPictures(y, -n)
	}
}

func (s *Screen) insertRows(y, n int) {
	if y < s.top || y >= s.bottom {
		return
	}
	rows := s.lines[y:s.bottom]
	n = min(n, len(rows))
	rotate(rows, len(rows)-n)
	if s.modes.AltScreen {
		s.scrollPictures(y, n)
	}
	s.eraseRows(rows[:n])
}

// rotate moves the first n rows to the end.
func rotate(rows []*Row, n int) {
	if n == 1 {
		first := rows[0]
		copy(rows, rows[1:])
		rows[len(rows)-1] = first
		return
	}
	slices.Reverse(rows[:n])
	slices.Reverse(rows[n:])
	slices.Reverse(rows)
}
