package screen

import "strings"

// A line editor answers a resize by going back over the rows that it drew,
// erasing them and drawing again. It counts those rows as they were, and we
// have wrapped them anew, so taken at its word it would erase output above its
// prompt or leave a piece of the prompt behind. Until it prints, therefore, its
// moves and erasures are read in the old rows. A shell that marks its prompt is
// also kept from going above that, since in a drag it draws for a stale size.

// redraw counts rows from the first that the main screen ever had, so that
// scrolling changes none of them but scrolled.
type redraw struct {
	scrolled int

	due    bool  // the width has changed, and nothing has been printed since
	starts []Pos // of the old rows, and then of what would follow them
	rows   []int // where each of those is now
	old    int   // the cursor's row among them
	at     int   // its row now; a move that is not followed here ends the redraw
	plain  int   // its row, had the moves been taken at their word
	line   int   // the first row of the line that it was on

	prompt prompt
}

// prompt is where a shell's prompt begins, until that runs a command.
type prompt struct {
	shown, resized bool
	row, x         int
}

// notePrompt follows the marks of OSC 133, whichever shell they come from.
func (s *Screen) notePrompt(mark string) {
	switch kind, _, _ := strings.Cut(mark, ";"); kind {
	case "A":
		s.redraw.prompt = prompt{shown: s.grid == &s.main, row: s.row(), x: s.column()}
	case "C", "D":
		s.redraw.prompt = prompt{}
	}
}

func (s *Screen) row() int { return s.redraw.scrolled + s.y }

func (s *Screen) redrawing() bool {
	r := &s.redraw
	r.due = r.due && s.grid == &s.main && r.at == s.row()
	return r.due
}

// beforeReflow notes the rows as the program knows them, and returns the prompt's place.
func (s *Screen) beforeReflow(used, cols int) (promptAt Pos) {
	r, g := &s.redraw, &s.main
	if !s.redrawing() && cols != s.cols && s.grid == g {
		r.due, r.old, r.starts = true, g.y, nil
		for _, row := range g.lines[:used] {
			r.starts = append(r.starts, row.Start)
		}
		r.starts = append(r.starts, Pos{Line: g.lines[used-1].Start.Line + 1})
	}
	y := r.prompt.row - r.scrolled
	if r.prompt.shown = r.prompt.shown && y >= 0 && y <= g.y; r.prompt.shown {
		return g.lines[y].Start.Add(r.prompt.x)
	}
	return Pos{}
}

// afterReflow takes the new rows, of which the screen shows those from first on.
func (s *Screen) afterReflow(all []packed, first int, promptAt Pos) {
	r := &s.redraw
	rowOf := func(p Pos) int {
		if p.Line > all[len(all)-1].start.Line {
			return r.scrolled + len(all) - first
		}
		return r.scrolled + rowAt(all, p) - first
	}
	r.rows = r.rows[:0]
	for _, start := range r.starts {
		r.rows = append(r.rows, rowOf(start))
	}
	r.at = r.scrolled + s.main.y
	r.plain, r.line = r.at, rowOf(Pos{Line: all[first+s.main.y].start.Line})
	r.prompt.resized, r.prompt.row = true, rowOf(promptAt)
	r.prompt.x = max(promptAt.Cell-all[rowAt(all, promptAt)].start.Cell, 0)
}

// now returns where an old row begins.
func (r *redraw) now(old int) int {
	known := min(max(old, 0), len(r.rows)-1)
	return r.rows[known] + old - known
}

// travel returns how many rows down a program means by n.
func (s *Screen) travel(n int) int {
	r, from := &s.redraw, s.row()
	to := from + n
	if s.redrawing() {
		r.old, r.plain = r.old+n, r.plain+n
		if to = r.now(r.old); !r.prompt.shown {
			// An unknown program may have allowed for the new width itself.
			to = max(to, min(r.plain, r.line))
		}
	}
	if p := r.prompt; p.shown && p.resized && s.grid == &s.main && from >= p.row {
		to = max(to, p.row)
	}
	r.at = max(to, r.scrolled)
	return r.at - from
}

func (s *Screen) carriageReturn() {
	if s.redraw.due && s.redrawing() {
		s.y = min(s.y+s.travel(0), s.y)
	} else if s.redraw.prompt.row == s.row() {
		s.redraw.prompt.x = 0 // the shell is about to write over what stood before it
	}
	s.x, s.wrapNext = 0, false
}

// eraseOldRow erases all that has become of the cursor's old row. It spares
// output that had no newline and so shares a row with the prompt.
func (s *Screen) eraseOldRow() {
	r := &s.redraw
	past := min(max(r.now(r.old+1)-r.scrolled, s.y+1), s.rows)
	s.eraseRows(s.lines[s.y+1 : past])
	if p := &r.prompt; !p.shown || p.row != s.row() || p.x == 0 {
		s.erase(s.lines[s.y], 0, s.cols)
		return
	}
	s.erase(s.lines[s.y], r.prompt.x, s.cols)
	s.lineFeed()
	r.due, r.prompt.row, r.prompt.x = false, s.row(), 0
}

// leavePadding sees fish start its prompt below an unfinished line, which it
// has padded with spaces until it wrapped. The two are not one line.
func (s *Screen) leavePadding() {
	if s.x > 0 || s.y == 0 {
		return
	}
	above := s.lines[s.y-1]
	if n := len(above.Cells); above.Wrapped && n >= 2 && above.Cells[n-1].Rune == ' ' && above.Cells[n-2].Rune == ' ' {
		above.Wrapped = false
		if p := &s.redraw.prompt; p.row == s.row()-1 && p.x > 0 {
			p.row, p.x = s.row(), 0
		}
	}
}
