package screen

import (
	"bytes"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"agentzero/bridge/editor"
)

const (
	maxMatches = 10000
	// nearRows is how far along a wrapped line a word or a link is followed.
	nearRows = 64
)

// Span is the text from one place up to, and not including, another.
type Span struct{ From, To Pos }

// Everything spans all the text that there is.
var Everything = Span{To: end}

// Columns returns the part of a row, cols wide, that lies in the span.
func (sp Span) Columns(row *Row, cols int) (from, to int) {
	from = row.column(sp.From, cols)
	return from, max(from, row.column(sp.To, cols))
}

// TextIn returns a span's text for the clipboard: wrapped rows are joined, and tabs are tabs.
func (s *Screen) TextIn(sp Span) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.page().textBy(appendTyped, sp.From, sp.To)
}

// line is wrapped rows joined into text that can be traced back to its cells.
type line struct {
	start Pos
	cells []Cell
	text  []byte
	bytes []int // where each cell's character starts in text
}

// read loads rows from first to the end of their line, or to last, and returns the next row.
func (l *line) read(p *page, first, last int, fold bool) int {
	*l = line{p.start(first), l.cells[:0], l.text[:0], l.bytes[:0]}
	for more := true; more && first < last; first++ {
		row := p.row(first)
		l.cells, more = append(l.cells, row.inked()...), row.Wrapped
	}
	for i, c := range l.cells {
		at := len(l.text)
		if fold {
			l.cells[i].Rune = unicode.ToLower(c.Rune)
		}
		l.text = appendText(l.text, l.cells[i:i+1])
		if fold && c.extra != noExtra {
			l.text = append(l.text[:at], norm.NFC.String(string(l.text[at:]))...)
		}
		if c.Part == Right {
			at = l.bytes[i-1]
		}
		l.bytes = append(l.bytes, at)
	}
	return first
}

func (l *line) span(from, to int) Span {
	return Span{l.start.Add(sort.SearchInts(l.bytes, from)), l.start.Add(sort.SearchInts(l.bytes, to))}
}

// near returns the line around a place, and the index of its cell, or -1 past the text.
func (s *Screen) near(at Pos) (l line, cell int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.page()
	row := p.find(at)
	l.read(p, max(p.find(Pos{Line: at.Line}), row-nearRows), min(row+nearRows, p.len()), false)
	if cell = at.Cell - l.start.Cell; at.Line != l.start.Line || cell < 0 || cell >= len(l.cells) {
		return l, -1
	}
	return l, cell
}

// around widens a cell to the run of cells like it.
func (l *line) around(cell int, like func(*Cell) bool) Span {
	from, to := cell, cell+1
	for from > 0 && like(&l.cells[from-1]) {
		from--
	}
	for to < len(l.cells) && like(&l.cells[to]) {
		to++
	}
	return Span{l.start.Add(from), l.start.Add(to)}
}

// WordAt returns the word at a place. A path is one word.
func (s *Screen) WordAt(at Pos) Span {
	l, cell := s.near(at)
	if link, span := l.addressAt(cell); link != "" {
		return span
	}
	inWord := func(c *Cell) bool { return !c.blank() && !strings.ContainsRune("\"'`()[]{}<>|,;:│", c.Rune) }
	if cell < 0 || !inWord(&l.cells[cell]) {
		return Span{at, at.Add(1)}
	}
	return l.around(cell, inWord)
}

var address = regexp.MustCompile("(?:https?://|file://|mailto:)[^\\s<>\"`│]+")

// LinkAt returns the OSC 8 link, the written address or the file:line at a place, if any.
func (s *Screen) LinkAt(at Pos) (link string, span Span) {
	l, cell := s.near(at)
	if link, span = l.addressAt(cell); link != "" || cell < 0 {
		return link, span
	}
	for _, m := range editor.Find(string(l.text)) {
		if m.From <= l.bytes[cell] && l.bytes[cell] < m.To {
			return string(l.text[m.From:m.To]), l.span(m.From, m.To)
		}
	}
	return "", Span{}
}

func (l *line) addressAt(cell int) (link string, span Span) {
	if cell < 0 {
		return "", Span{}
	}
	if link = l.cells[cell].Link(); link != "" {
		return link, l.around(cell, func(c *Cell) bool { return c.Link() == link })
	}
	for _, m := range address.FindAllIndex(l.text, -1) {
		if link = trimAddress(string(l.text[m[0]:m[1]])); m[0] <= l.bytes[cell] && l.bytes[cell] < m[0]+len(link) {
			return link, l.span(m[0], m[0]+len(link))
		}
	}
	return "", Span{}
}

// trimAddress drops what belongs to the sentence around an address.
func trimAddress(link string) string {
	depth := 0
	for i, r := range link {
		if strings.ContainsRune("([{", r) {
			depth++
		} else if strings.ContainsRune(")]}", r) {
			if depth--; depth < 0 {
				link = link[:i]
				break
			}
		}
	}
	return strings.TrimRight(link, ".,;:!?'")
}

// Find returns the last places, in order, where the text has query in any letter case.
func (s *Screen) Find(query string) (found []Span) {
	if query == "" || !utf8.ValidString(query) {
		return nil
	}
	want := []byte(norm.NFC.String(strings.ToLower(query)))
	s.mu.Lock()
	defer s.mu.Unlock()
	var l line
	for p, row := s.page(), 0; row < p.len(); {
		row = l.read(p, row, p.len(), true)
		for at := 0; ; at += len(want) {
			i := bytes.Index(l.text[at:], want)
			if i < 0 {
				break
			}
			if at += i; len(found) == 2*maxMatches {
				found = slices.Delete(found, 0, maxMatches)
			}
			found = append(found, l.span(at, at+len(want)))
		}
	}
	return found[max(len(found)-maxMatches, 0):]
}
