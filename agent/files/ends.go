package files

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// withEnds returns text, which is to replace raw, with raw's line ends. A line that stays keeps
// its own, a changed one takes that of the line it replaces, and a new one gets eol.
func withEnds(raw, text, eol string) string {
	if eol == "\r" {
		return strings.ReplaceAll(text, "\n", eol)
	}
	before := toLF(raw)
	if crlf := len(raw) - len(before); eol == "\n" && crlf == 0 || eol == "\r\n" && crlf == strings.Count(raw, "\n") {
		return strings.ReplaceAll(text, "\n", eol)
	}
	var b strings.Builder
	c := cursor{raw: raw}
	for _, e := range lineEdits(before, text) {
		b.WriteString(c.upTo(e.Start))
		var ends []string
		own := map[string][]string{} // a line may have moved, or the diff may have given up on finding it
		for line := range strings.Lines(c.upTo(e.End)) {
			if end := endOf(line, ""); end != "" {
				body := strings.TrimSuffix(line, end)
				ends, own[body] = append(ends, end), append(own[body], end)
			}
		}
		for i, line := range slices.Collect(strings.Lines(e.New)) {
			body, ended := strings.CutSuffix(line, "\n")
			b.WriteString(body)
			switch {
			case !ended:
			case len(own[body]) > 0:
				b.WriteString(own[body][0])
				own[body] = own[body][1:]
			case i < len(ends):
				b.WriteString(ends[i])
			default:
				b.WriteString(eol)
			}
		}
	}
	return b.String() + c.raw
}

// endOf returns the end of the first line of raw, or none.
func endOf(raw, none string) string {
	switch i := strings.IndexByte(raw, '\n'); {
	case i < 0:
		return none
	case i > 0 && raw[i-1] == '\r':
		return "\r\n"
	}
	return "\n"
}

// A cursor takes pieces off raw text by their offsets in its LF form.
type cursor struct {
	raw string
	at  int
}

func (c *cursor) upTo(offset int) string {
	i := 0
	for ; c.at < offset; c.at++ {
		if strings.HasPrefix(c.raw[i:], "\r\n") {
			i++
		}
		i++
	}
	piece := c.raw[:i]
	c.raw = c.raw[i:]
	return piece
}

// lineEdits is udiff.Lines, whose search is bounded: after some fifty changes it gives the
// rest as one block. If that block has kept its number of lines, they are compared in pairs.
func lineEdits(before, after string) (edits []udiff.Edit) {
	for _, e := range udiff.Lines(before, after) {
		was, now := slices.Collect(strings.Lines(before[e.Start:e.End])), slices.Collect(strings.Lines(e.New))
		if len(was) != len(now) {
			edits = append(edits, e)
			continue
		}
		for i, at := 0, e.Start; i < len(was); {
			start, first := at, i
			for ; i < len(was) && was[i] != now[i]; i++ {
				at += len(was[i])
			}
			if i > first {
				edits = append(edits, udiff.Edit{Start: start, End: at, New: strings.Join(now[first:i], "")})
			}
			for ; i < len(was) && was[i] == now[i]; i++ {
				at += len(was[i])
			}
		}
	}
	return edits
}
