package sketch

import (
	"image/color"
	"strings"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"agentzero/ui/look"
)

// Style is how text is set.
type Style struct {
	Size       float32
	Color      fyne.ThemeColorName
	Ink        color.RGBA // in place of Color, if it is set
	Bold, Mono bool
	// Only Lines draws these.
	Underline, Strike bool
}

func (st Style) color() color.Color {
	if st.Ink.A != 0 {
		return st.Ink
	}
	return look.Color(st.Color)
}

// In returns the style in another colour.
func (st Style) In(name fyne.ThemeColorName) Style {
	st.Color = name
	return st
}

// LineHeight is the distance between lines of wrapped text.
func (st Style) LineHeight() float32 { return whole(st.Size * 1.42) }

func (st Style) face() fyne.TextStyle {
	return fyne.TextStyle{Bold: st.Bold && !st.Mono, Monospace: st.Mono}
}

// Width measures one line.
func (st Style) Width(text string) float32 { return fyne.MeasureText(text, st.Size, st.face()).Width }

type advanceKey struct {
	r    rune
	face fyne.TextStyle
}

// advances holds widths at a size of 1. Shaping each candidate line would make
// wrapping quadratic, and the theme's fonts have no kerning.
var advances = map[advanceKey]float32{}

func (st Style) advance(r rune) float32 {
	switch {
	case r >= '가' && r <= '힣':
		r = '가'
	case st.Mono && r < utf8.RuneSelf:
		r = 'm'
	case unicode.Is(unicode.Han, r):
		r = '一'
	}
	key := advanceKey{r, st.face()}
	width, ok := advances[key]
	if !ok {
		width = fyne.MeasureText(string(r), 100, key.face).Width / 100
		advances[key] = width
	}
	return width * st.Size
}

// printable drops what would move the pen or reorder the text, rather than draw.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\t", "    "))
}

// Fit makes text one line of at most width, ending in an ellipsis if it was cut.
func (st Style) Fit(text string, width float32) string {
	const enough = 2000 // bytes, for the widest screen
	text = strings.ReplaceAll(printable(text[:min(len(text), enough)]), "\n", " ")
	if len(text) < 80 && st.Width(text) <= width {
		return text
	}
	var used float32
	cut, room := 0, width-st.advance('…')
	for i, r := range text {
		if used <= room {
			cut = i
		}
		if used += st.advance(r); used > width {
			return strings.TrimRight(text[:cut], " ") + "…"
		}
	}
	return text
}

// Text draws one line from the left of r and in the middle of its height, cut to
// its width. It returns the width that it took.
func (s *Sketch) Text(r Rect, text string, st Style) float32 {
	if text == "" || r.W < st.Size {
		return 0
	}
	text = st.Fit(text, r.W)
	s.marks = append(s.marks, mark{Rect: r, kind: textMark, text: text, style: st})
	return st.Width(text)
}

// TextRight is Text from the right of r.
func (s *Sketch) TextRight(r Rect, text string, st Style) float32 {
	width := min(st.Width(text), r.W)
	return s.Text(Rect{r.X + r.W - width, r.Y, width, r.H}, text, st)
}

// Span is a stretch of a paragraph in one style.
type Span struct {
	Text  string
	Style Style
	Hint  string
	Tap   func() // set on a link
	// Wrapped is set on a line's last span if the text goes on in the next, with no line end.
	Wrapped bool
}

// Line is the spans that share a line.
type Line []Span

// Wrap breaks a paragraph into lines of at most width. Korean breaks between
// words as English does, never inside one that fits a line. With anywhere, each
// line is filled to its end, as in a terminal.
func Wrap(spans []Span, width float32, anywhere bool) []Line {
	type cell struct {
		r    rune
		span int
	}
	var (
		lines []Line
		open  []cell
		used  float32
		gap   int // where the open line may break, or 0
	)
	finish := func(n int) {
		var line Line
		for from := 0; from < n; {
			span, runes := open[from].span, []rune(nil)
			for ; from < n && open[from].span == span; from++ {
				runes = append(runes, open[from].r)
			}
			piece := spans[span]
			piece.Text = string(runes)
			line = append(line, piece)
		}
		lines, open, used, gap = append(lines, line), open[n:], 0, 0
		for _, c := range open {
			used += spans[c.span].Style.advance(c.r)
		}
	}
	for i, span := range spans {
		for _, r := range printable(span.Text) {
			if r == '\n' {
				finish(len(open))
				continue
			}
			advance := span.Style.advance(r)
			hangs := r == ' ' && !anywhere
			for used+advance > width && len(open) > 0 && !hangs {
				if gap == 0 {
					gap = len(open)
				}
				finish(gap)
				line := lines[len(lines)-1]
				line[len(line)-1].Wrapped = true
			}
			open, used = append(open, cell{r, i}), used+advance
			if hangs {
				gap = len(open)
			}
		}
	}
	if len(open) > 0 {
		finish(len(open))
	}
	return lines
}

// Lines draws wrapped lines from x and y, and returns the height that they took.
func (s *Sketch) Lines(x, y, lineHeight float32, lines []Line) float32 {
	for row, line := range lines {
		at := Rect{X: x, Y: y + float32(row)*lineHeight, H: lineHeight}
		if len(line) == 0 {
			s.passages = append(s.passages, passage{at, Span{Style: Style{Size: 1}}, true})
		}
		for i, span := range line {
			s.passages = append(s.passages, passage{at, span, i == len(line)-1})
			s.marks = append(s.marks, mark{Rect: at, kind: textMark, text: span.Text, style: span.Style})
			// Most lines have one span, and need no shaping until they are seen.
			if i < len(line)-1 || span.Tap != nil || span.Style.Strike {
				at.W = span.Style.Width(span.Text)
			}
			if st := span.Style; st.Strike {
				s.Box(Rect{at.X, at.Y + whole(at.H/2), at.W, 1}, Box{Fill: st.color()})
			} else if st.Underline {
				s.Box(Rect{at.X, at.Y + at.H - 2, at.W, 1}, Box{Fill: st.color()})
			}
			if span.Tap != nil {
				s.Spot(Spot{Rect: at, Hint: span.Hint, Tap: span.Tap})
			}
			at.X += at.W
		}
	}
	return float32(len(lines)) * lineHeight
}

// Paragraph draws wrapped text in one style, and returns its height.
func (s *Sketch) Paragraph(x, y, width float32, text string, st Style) float32 {
	return s.Lines(x, y, st.LineHeight(), Wrap([]Span{{Text: text, Style: st}}, width, false))
}
