// Package secret masks keys, tokens and passwords in text that a model, a peer or
// a file of ours is about to get. Mask knows them by their shape or their name, and
// a Set also knows the values in a workspace's secret files. It never writes a file.
package secret

import (
	"cmp"
	"slices"
	"strings"
)

// Masked stands where a secret was.
const Masked = "[masked]"

// A span is where a secret lies. None that Mask finds takes a quote of JSON's or
// splits an escape, so a line of JSON is still JSON afterwards.
type span struct{ start, end int }

// Mask returns text with each secret that it recognises replaced by Masked.
func Mask(text string) string { return cover(text, recognise(text)) }

func recognise(text string) []span {
	lower := fold(text)
	return slices.Concat(shaped(text, lower), named(text, lower), ruled(text, lower))
}

// fold lowers only ASCII, which keeps the offsets.
func fold(text string) string {
	folded := []byte(text)
	for i, c := range folded {
		if isUpper(c) {
			folded[i] += 'a' - 'A'
		}
	}
	return string(folded)
}

func cover(text string, secrets []span) string {
	if len(secrets) == 0 {
		return text
	}
	slices.SortFunc(secrets, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var b strings.Builder
	done := 0
	for i, s := range secrets {
		if i == 0 || s.start > done {
			b.WriteString(text[done:s.start])
			b.WriteString(Masked)
		}
		done = max(done, s.end)
	}
	b.WriteString(text[done:])
	return b.String()
}

// places calls found with each offset of hint in text, and goes on from the offset that it returns.
func places(text, hint string, found func(at int) (next int)) {
	for at := 0; at < len(text); {
		n := strings.Index(text[at:], hint)
		if n < 0 {
			return
		}
		at = max(found(at+n), at+n+1)
	}
}

func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return isUpper(c) || isLower(c) }
func isWord(c byte) bool   { return isLetter(c) || isDigit(c) || c == '_' }

func hasDigit(s string) bool { return strings.ContainsAny(s, "0123456789") }

// A list is words parted by spaces.
type list string

func (l list) has(word string) bool {
	for listed := range strings.FieldsSeq(string(l)) {
		if listed == word {
			return true
		}
	}
	return false
}
