package sketch

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"agentzero/ui/look"
)

// passage is a span as Lines drew it. Such text can be selected.
type passage struct {
	Rect
	Span
	endsLine bool
}

// Caret is a place between two characters of a sketch's passages.
type Caret struct{ passage, offset int }

// End is after all of a sketch's text, and the zero Caret before it.
var End = Caret{passage: 1 << 30}

// Compare orders two carets as cmp.Compare does.
func (c Caret) Compare(d Caret) int {
	return cmp.Or(cmp.Compare(c.passage, d.passage), cmp.Compare(c.offset, d.offset))
}

// CaretAt returns the caret nearest to a point.
func (s *Sketch) CaretAt(at fyne.Position) (c Caret) {
	best := float32(-1)
	for i, p := range s.passages {
		// A row that is further off loses, however near it is sideways.
		far := 1e4 * max(p.Y-at.Y, at.Y-p.Y-p.H+0.5, 0)
		if best >= 0 && far > best {
			continue
		}
		if far += max(p.X-at.X, at.X-p.X-p.Style.Width(p.Text), 0); best < 0 || far < best {
			best, c.passage = far, i
		}
	}
	if best < 0 {
		return c
	}
	p := s.passages[c.passage]
	if at.Y < p.Y {
		return c
	}
	x := p.X
	for i, r := range p.Text {
		advance := p.Style.advance(r)
		if x += advance; x-advance/2 > at.X && at.Y < p.Y+p.H {
			return Caret{c.passage, i}
		}
	}
	return Caret{c.passage, len(p.Text)}
}

// WordAt returns the word that a caret touches.
func (s *Sketch) WordAt(c Caret) (from, to Caret) {
	if c.passage >= len(s.passages) {
		return c, c
	}
	const breaks = " \"'`()[]{}<>|,;"
	text := s.passages[c.passage].Text + " "
	from = Caret{c.passage, strings.LastIndexAny(text[:c.offset], breaks) + 1}
	return from, Caret{c.passage, c.offset + strings.IndexAny(text[c.offset:], breaks)}
}

// between visits the passages from one caret to another, each with the bytes of it that lie there.
func (s *Sketch) between(from, to Caret, visit func(i, start, stop int)) {
	for i := from.passage; i <= to.passage && i < len(s.passages); i++ {
		start, stop := 0, len(s.passages[i].Text)
		if i == to.passage {
			stop = min(to.offset, stop)
		}
		if i == from.passage {
			start = min(from.offset, stop)
		}
		visit(i, start, stop)
	}
}

// TextIn returns the text between two carets, with wrapped lines joined.
func (s *Sketch) TextIn(from, to Caret) string {
	var text strings.Builder
	s.between(from, to, func(i, start, stop int) {
		p := s.passages[i]
		text.WriteString(p.Text[start:stop])
		switch {
		case i == to.passage || i == len(s.passages)-1 || !p.endsLine || p.Wrapped:
		case s.passages[i+1].Y <= p.Y: // after a list's marker, or a table's cell
			text.WriteByte(' ')
		default:
			text.WriteByte('\n')
		}
	})
	return text.String()
}

// Highlight returns a drawing that marks the text between two carets.
func (s *Sketch) Highlight(from, to Caret) *Sketch {
	var marked Sketch
	tint := look.Color(theme.ColorNameFocus)
	s.between(from, to, func(i, start, stop int) {
		p := s.passages[i]
		left := p.Style.Width(p.Text[:start])
		marked.Box(Rect{p.X + left, p.Y, p.Style.Width(p.Text[:stop]) - left, p.H}, Box{Fill: tint})
	})
	return &marked
}
