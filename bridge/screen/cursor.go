package screen

// CursorShape is what DECSCUSR asked for.
type CursorShape int

// The cursor never blinks, so that an idle window needs no timer.
const (
	Block CursorShape = iota
	Underscore
	Bar
)

func (s *Screen) moveTo(x, y int) {
	s.x, s.y, s.wrapNext = min(max(x, 0), s.cols-1), min(max(y, 0), s.rows-1), false
}

// address moves to a place as the program names it, which origin mode shifts.
func (s *Screen) address(x, y int) {
	if s.relative {
		y = min(y+s.top, s.bottom-1)
	}
	s.moveTo(x, y)
	if s.grid == &s.main && s.row() < s.redraw.prompt.row {
		s.redraw.prompt = prompt{}
	}
}

// moveDown moves n rows, up if negative, and stops at a margin in its way.
func (s *Screen) moveDown(x, n int) {
	y := s.y + s.travel(n)
	if s.y >= s.top {
		y = max(y, s.top)
	}
	if s.y < s.bottom {
		y = min(y, s.bottom-1)
	}
	s.moveTo(x, y)
}

func (s *Screen) restoreCursor() {
	s.cursor = s.saved
	s.moveTo(s.x, s.y)
	s.wrapNext = s.saved.wrapNext && s.x == s.cols-1
}

func (s *Screen) lineFeed() {
	switch {
	case s.y == s.bottom-1:
		s.scrollUp(1)
	case s.y < s.rows-1:
		s.y++
	}
}

func (s *Screen) reverseIndex() {
	switch {
	case s.y == s.top:
		s.insertRows(s.top, 1)
	case s.y > 0:
		s.y = max(s.y+s.travel(-1), 0)
	}
}

func (s *Screen) tab(n int) {
	if s.wrapNext {
		s.wrap(1)
		return
	}
	row, part := s.lines[s.y], tabHead
	for n > 0 && s.x < s.cols-1 {
		if s.x == len(row.Cells) {
			row.Cells = append(row.Cells, Cell{Style: Style{Attr: part}})
		}
		s.x, part = s.x+1, tabTail
		if s.tabs[s.x] {
			n, part = n-1, tabHead
		}
	}
}

func (s *Screen) backTab(n int) {
	for n > 0 && s.x > 0 {
		if s.moveTo(s.x-1, s.y); s.tabs[s.x] {
			n--
		}
	}
}

func (s *Screen) clearTabs(which int) {
	switch which {
	case 0:
		s.tabs[s.x] = false
	case 3:
		clear(s.tabs)
	}
}

func (s *Screen) setRegion(top, bottom int) {
	if bottom = min(bottom, s.rows); top < bottom {
		s.top, s.bottom = top-1, bottom
		s.address(0, 0)
	}
}
