package screen

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Capture collects what is printed, as a person sees it. It takes each row as
// that leaves the screen, so it outlasts the scrollback and `clear`.
type Capture struct {
	screen *Screen
	began  Pos
	from   Pos // text before this is taken already, or is not ours
	kept   excerpt
	// undecoded is the screen's count at the start, and once finished what has been added to it.
	undecoded int
}

// Capture starts collecting at the cursor. Past limit bytes it keeps the head
// and the tail, and says how much is left out. The caller must Stop it.
func (s *Screen) Capture(limit int) *Capture {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := &Capture{screen: s, began: s.mark(), from: s.mark(), kept: excerpt{half: max(limit/2, 1)}, undecoded: s.undecoded}
	s.captures = append(s.captures, c)
	return c
}

// Text returns what has been printed so far.
func (c *Capture) Text() string {
	c.screen.mu.Lock()
	defer c.screen.mu.Unlock()
	now := *c
	now.kept.text = slices.Clone(c.kept.text)
	now.finish()
	return now.text()
}

// Stop ends the capture and returns its text, which no longer changes.
func (c *Capture) Stop() string {
	s := c.screen
	s.mu.Lock()
	defer s.mu.Unlock()
	c.finish()
	s.captures = slices.DeleteFunc(s.captures, func(other *Capture) bool { return other == c })
	return c.text()
}

// text owns up to what could not be read, since a guess at the encoding would look like fact.
func (c *Capture) text() string {
	if c.undecoded == 0 {
		return c.kept.String()
	}
	return fmt.Sprintf("%s\n[This output is not UTF-8: %d bytes could not be read, and are shown as \uFFFD.]", &c.kept, c.undecoded)
}

// finish takes what is still on the screen.
func (c *Capture) finish() {
	if c.from == end {
		return
	}
	s := c.screen
	c.takeGrid(&s.main)
	if s.modes.AltScreen {
		c.from = Pos{}
		c.takeGrid(&s.alt)
	}
	c.from, c.undecoded = end, s.undecoded-c.undecoded
}

func (c *Capture) takeGrid(g *grid) {
	c.screen.number(g)
	for _, row := range g.lines[:g.used()] {
		c.take(row)
	}
}

func (c *Capture) take(row *Row) {
	if next := row.next(); next.Compare(c.from) > 0 {
		c.kept.add(row.between(c.from, end), !row.Wrapped)
		c.from = next
	}
}

// rewindCaptures runs before all below the cursor is erased. What is printed
// next may land above where a capture began, and must not be missed.
func (s *Screen) rewindCaptures() {
	if len(s.captures) == 0 || s.grid != &s.main {
		return
	}
	at := s.mark()
	for _, c := range s.captures {
		if at.Compare(c.from) < 0 {
			c.takeGrid(&s.main)
			c.from = at
		}
	}
}

// excerpt is a text with its middle left out once it grows too long.
type excerpt struct {
	text    []byte // the head, of half bytes, and then the tail
	half    int
	dropped int
}

func (e *excerpt) add(cells []Cell, endsLine bool) {
	e.text = appendText(e.text, cells)
	if endsLine {
		e.text = append(e.text, '\n')
	}
	if extra := len(e.text) - 3*e.half; extra > e.half {
		e.text = slices.Delete(e.text, e.half, e.half+extra)
		e.dropped += extra
	}
}

// betweenItems is a gap that does not part a name from its value.
var betweenItems = regexp.MustCompile(`,|[^:= ] `)

func (e *excerpt) String() string {
	text := bytes.TrimRight(e.text, " \n")
	if e.dropped == 0 && len(text) <= 2*e.half {
		return string(text)
	}
	split := min(e.half, len(text))
	head, tail := text[:split], text[max(len(text)-e.half, split):]
	// Cut at line ends, where that costs little, and else between words: half a secret could not be masked.
	if i := bytes.LastIndexByte(head, '\n'); i > len(head)/2 {
		head = head[:i]
	} else if i := bytes.LastIndexAny(head, " ,"); i > len(head)/2 {
		head = head[:i]
	}
	if i := bytes.IndexByte(tail, '\n'); i >= 0 && i < len(tail)/2 {
		tail = tail[i+1:]
	} else if at := betweenItems.FindIndex(tail[:len(tail)/2]); at != nil {
		tail = tail[at[1]:]
	}
	left := e.dropped + len(text) - len(head) - len(tail)
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[... %d bytes left out ...]\n%s", head, left, tail), "")
}
