package cards

import (
	"image/color"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"agentzero/bridge/editor"
	"agentzero/bridge/job"
	"agentzero/bridge/screen"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

// errorRows is how much of a failure's output stands under its row.
const errorRows = 3

var output = sketch.Style{Size: 13, Color: look.Text, Mono: true}

// Lines that tell of an error, the most telling kinds first.
var errorLines = []*regexp.Regexp{
	regexp.MustCompile(`(?m)^(?:E {2,}\S|\s*(?:[\w.]+(?:Error|Exception)\b.*:|panic:|fatal:|--- FAIL|not ok |● )|.*(?:\berror(?:\[\w+\]| TS\d+)?: |panicked at ))`),
	regexp.MustCompile(`(?m)^(?:\S+\.\w+:\d+:\d+: |.*(?:\bFAIL|\bERROR|No such file|not found|Permission denied|[✗✕×] |오류|실패))`),
	regexp.MustCompile(`(?mi)^.*\b(?:error|failed|cannot|unable|invalid)\b`),
}

// errorAt returns where the line that best tells why a command failed begins, or -1.
func errorAt(text string) int {
	from := max(len(text)-mostBytes, 0)
	if from > 0 {
		from += strings.IndexByte(text[from:], '\n') + 1
	}
	for _, pattern := range errorLines {
		if at := pattern.FindStringIndex(text[from:]); at != nil {
			at[0] += len(text[from+at[0]:]) - len(strings.TrimLeft(text[from+at[0]:], "\n"))
			return from + at[0]
		}
	}
	return -1
}

// lastLine is what a row shows of a command's output.
func lastLine(text string) string {
	text = strings.TrimRight(text, " \n")
	return strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
}

// outputLines wraps up to rows of a command's output in its colours: from a byte on, or with -1 its end.
func (p *pen) outputLines(from, rows int) (lines []sketch.Line, more bool) {
	const inset = 16
	e := p.card.said()
	text, budget, keepEnd := strings.TrimRight(e.Summary, " \r\n"), min(rows*int(p.width), mostBytes), from < 0
	if keepEnd {
		from = max(len(text)-budget, 0)
	}
	to := min(from+budget, len(text))
	for from < to && !utf8.RuneStart(text[from]) {
		from++
	}
	for to < len(text) && to > from && !utf8.RuneStart(text[to]) {
		to--
	}
	var spans []sketch.Span
	number, skipped := strings.Count(text[:from], "\n"), from-strings.LastIndexByte(text[:from], '\n')-1
	for line := range strings.Lines(text[from:to]) {
		spans = append(spans, p.linkFiles(tinted(line, skipped, number, e.Tints))...)
		number, skipped = number+1, 0
	}
	lines = sketch.Wrap(spans, p.width-inset, true)
	more = to-from < len(text) || len(lines) > rows
	if keepEnd {
		return lines[max(len(lines)-rows, 0):], more
	}
	return lines[:min(rows, len(lines))], more
}

// tinted returns a line, of which so many bytes have been skipped, in its colours.
func tinted(line string, skipped, number int, tints []job.Tint) (spans []sketch.Span) {
	first, _ := slices.BinarySearchFunc(tints, number, func(t job.Tint, n int) int { return t.Line - n })
	at := 0
	for _, t := range tints[first:] {
		from, to := max(t.From-skipped, at), min(t.To-skipped, len(line))
		if t.Line != number {
			break
		} else if from >= to || !utf8.ValidString(line[from:to]) {
			continue
		}
		st := output
		st.Ink = legible(screen.Color(t.Color))
		spans, at = append(spans, sketch.Span{Text: line[at:from], Style: output}, sketch.Span{Text: line[from:to], Style: st}), to
	}
	return append(spans, sketch.Span{Text: line[at:], Style: output})
}

// legible returns a terminal's colour for the theme, or none for one that would vanish on a card.
func legible(c screen.Color) color.RGBA {
	palette := &screen.Light
	if look.Dark() {
		palette = &screen.Dark
	}
	ink := palette.Resolve(c, color.RGBA{})
	gray := func(c color.Color) int { return int(color.GrayModel.Convert(c).(color.Gray).Y) }
	if apart := gray(ink) - gray(look.Color(look.Sunken)); max(apart, -apart) < 64 {
		return color.RGBA{}
	}
	return ink
}

// linkFiles makes each file:line open the editor, also one that is in several colours, as grep's are.
func (p *pen) linkFiles(spans []sketch.Span) (linked []sketch.Span) {
	var text strings.Builder
	for _, span := range spans {
		text.WriteString(span.Text)
	}
	mentions, at := editor.Find(text.String()), 0
	for _, span := range spans {
		for rest := span.Text; rest != ""; {
			for len(mentions) > 0 && mentions[0].To <= at {
				mentions = mentions[1:]
			}
			piece, n := span, len(rest)
			if len(mentions) > 0 && mentions[0].From > at {
				n = min(n, mentions[0].From-at)
			} else if len(mentions) > 0 {
				if n = min(n, mentions[0].To-at); piece.Tap == nil {
					piece = p.opening(piece, mentions[0].Place)
				}
			}
			piece.Text, rest, at = rest[:n], rest[n:], at+n
			linked = append(linked, piece)
		}
	}
	return linked
}

func (p *pen) opening(span sketch.Span, place editor.Place) sketch.Span {
	span.Style.Underline, span.Hint = true, words.T("Open %s in your editor", place.String())
	span.Tap = func() { p.field.actions.OpenFile(p.card.Event.Tab, place) }
	return span
}

// result is a finished command, unfolded.
func (p *pen) result() {
	c := p.card
	if command := c.command(); command != "" {
		p.text(command, code, 4, head)
	}
	if c.Event.Source == string(job.SourceUnsent) {
		p.text(c.said().Summary, prose, 4, head)
		return
	}
	lines, more := p.outputLines(-1, mostLines)
	if more {
		p.link(words.T("Too long to show whole: copy it"), func() { p.field.copy(c) })
	}
	p.lines(lines, output)
}

// failure writes, under a failed command's row, the lines that say why.
func (p *pen) failure() {
	if e := p.card.said(); e.Source == string(job.SourceUnsent) {
		lines, _ := excerpt(e.Summary, aside, p.width, errorRows, head)
		p.lines(lines, aside)
		return
	}
	lines, _ := p.outputLines(errorAt(strings.TrimRight(p.card.said().Summary, " \r\n")), errorRows)
	p.lines(lines, output)
}
