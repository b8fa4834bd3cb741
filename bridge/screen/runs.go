package screen

// Run is a stretch of a line in one colour of text.
type Run struct {
	Text string
	Fg   Color
}

// Runs returns the last lines that a capture has taken, as far as the scrollback still has them, each as its runs.
func (c *Capture) Runs(most int) (lines [][]Run) {
	s := c.screen
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.grid != &s.main {
		return nil
	}
	p := s.page()
	from := later(c.began, Pos{Line: s.mark().Line - most})
	var line []Run
	var text []byte
	var fg Color
	flush := func() {
		if len(text) > 0 {
			line, text = append(line, Run{string(text), fg}), text[:0]
		}
	}
	// One line may fill the scrollback.
	for i := max(p.find(from), p.len()-s.rows-4*most); i < p.len(); i++ {
		row := p.row(i)
		cells := row.between(from, end)
		for x := range cells {
			if cells[x].Fg != fg {
				flush()
				fg = cells[x].Fg
			}
			text = appendText(text, cells[x:x+1])
		}
		if !row.Wrapped {
			flush()
			lines, line = append(lines, line), nil
		}
	}
	return lines
}
