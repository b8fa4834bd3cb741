package prompt

import (
	"strings"
	"unicode"
)

// A loop is one piece of text, written again and again.
const (
	longestUnit  = 120 // bytes
	leastRepeats = 12
	leastLoop    = 240 // bytes
)

// Looping reports whether a reply has fallen into a loop. Free text may quote lines that are all alike.
func (s Scene) Looping(text string) bool {
	return endsInLoop(text) && (s.Dialect != Native || !strings.Contains(text[len(text)-leastLoop:], "\n"))
}

// endsInLoop takes a rule of dashes or a column of zeros for none.
func endsInLoop(text string) bool {
	for unit := 2; unit <= longestUnit; unit++ {
		span := max(unit*leastRepeats, leastLoop)
		if span > len(text) {
			return false
		}
		tail := text[len(text)-span:]
		if piece := tail[:unit]; tail[unit:] == tail[:span-unit] {
			return strings.ContainsFunc(piece, unicode.IsLetter) && strings.Trim(piece, piece[:1]) != ""
		}
	}
	return false
}

// loops reports whether a finished text has a loop in it. A server may have closed one, and gone on.
func loops(text string) bool {
	for end := leastLoop; end < min(len(text), 4*longestText)+leastLoop/4; end += leastLoop / 4 {
		if endsInLoop(text[:min(end, len(text))]) {
			return true
		}
	}
	return false
}
