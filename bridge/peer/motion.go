package peer

import (
	"regexp"
	"strings"
	"time"
	"unicode"
)

// motion follows how the screen of a CLI that tells nothing changes.
type motion struct {
	shapes, digits string // the screen without its digits and spaces, and its digits
	line           int
	moved, ticked  time.Time // when each last changed
	spinner        string
	spun           time.Time // when that last changed, if it still shows
}

func (m *motion) spin(now time.Time, spinner string) {
	if spinner == "" {
		m.spun = time.Time{}
	} else if m.spinner != "" && spinner != m.spinner {
		m.spun = now
	}
	m.spinner = spinner
}

func (m *motion) follow(now time.Time, text string, line int) {
	shapes := keep(text, func(r rune) bool { return !unicode.IsDigit(r) && !unicode.IsSpace(r) })
	digits := keep(text, unicode.IsDigit)
	if shapes != m.shapes || line != m.line {
		m.moved = now
	} else if digits != m.digits {
		m.ticked = now
	}
	m.shapes, m.digits, m.line = shapes, digits, line
}

var promptEnd = regexp.MustCompile(`[>$#❯›»]$`)

// reaction tells a CLI that took a prompt from one that only echoed it, or
// took the Enter for a line break.
type reaction struct {
	prompt string         // its letters; empty once the echo has been seen
	words  map[string]int // on the screen at the first Enter
	shapes string
	spins  int // changes of symbols alone since the last Enter
}

func newReaction(prompt, before, now string) reaction {
	if letters(before) != letters(now) {
		prompt = ""
	}
	return reaction{prompt: letters(prompt), words: countWords(now)}
}

func countWords(text string) map[string]int {
	counts := map[string]int{}
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		counts[word]++
	}
	return counts
}

// seen reports new words, or a spinner.
func (r *reaction) seen(text, shapes string, sinceEnter time.Duration) bool {
	for word, n := range countWords(text) {
		if n > r.words[word] && !strings.Contains(r.prompt, word) {
			return true
		}
	}
	if shapes != r.shapes && letters(shapes) == letters(r.shapes) && sinceEnter > drawTime {
		r.spins++
	}
	r.shapes = shapes
	return r.spins >= 2
}
