package job

import "strings"

// mostTints bounds what one job's colours add to its event.
const mostTints = 1000

// Tint is the colour of bytes [From, To) of one line of a text. Color is a screen.Color.
type Tint struct {
	Line  int    `json:"line"`
	From  int    `json:"from"`
	To    int    `json:"to"`
	Color uint32 `json:"color"`
}

// Colors holds the tints of some lines of output, by their text. So a line that is
// masked or cut later simply has none, and no text passes this way.
type Colors struct{ Lines map[string][]Tint }

// Over returns the tints of a text. It accepts nil.
func (c *Colors) Over(text string) (tints []Tint) {
	if c == nil {
		return nil
	}
	number := 0
	for line := range strings.SplitSeq(text, "\n") {
		for _, t := range c.Lines[strings.TrimRight(line, " ")] {
			t.Line = number
			tints = append(tints[max(len(tints)-mostTints+1, 0):], t)
		}
		number++
	}
	return tints
}
