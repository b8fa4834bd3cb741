package cards

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"agentzero/agent/export"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

// A folded diff has this many rows while it is asked about, and this many afterwards.
const (
	askedRows = 14
	pastRows  = 6
	// slackRows are shown too, rather than a link to so few.
	slackRows = 3
)

var (
	diffCode = sketch.Style{Size: 13, Color: look.Text, Mono: true}
	diffHues = map[export.LineKind]fyne.ThemeColorName{export.Added: look.Good, export.Removed: look.Bad}
)

// diffRow is a row on the screen. Only the first of a line's rows has its sign.
type diffRow struct {
	kind  export.LineKind
	sign  string
	spans sketch.Line
}

// diff has no limit once it is unfolded: all of it would be written.
func (p *pen) diff(unified string, folded int) {
	const gutter, edge = 20, 6
	d, height := export.ReadDiff(unified), diffCode.LineHeight()
	var rows []diffRow
	more := false
	for _, l := range withoutLead(d.Lines, p.fold != unfolded && len(d.Lines) > folded+slackRows) {
		for i, spans := range sketch.Wrap(diffSpans(l), p.width-gutter-edge, true) {
			if rows = append(rows, diffRow{kind: l.Kind, spans: spans}); i == 0 {
				rows[len(rows)-1].sign = strings.TrimSpace(l.Sign())
			}
		}
		if more = p.fold != unfolded && len(rows) > folded+slackRows; more {
			rows = rows[:folded]
			break
		}
	}
	p.Fill(sketch.R(p.x, p.y+2, p.width, float32(len(rows))*height+2*edge), look.Sunken, 6)
	p.y += 2 + edge
	for _, row := range rows {
		x := p.x + gutter
		if hue, changed := diffHues[row.kind]; changed {
			p.Box(sketch.R(p.x, p.y, p.width, height), sketch.Box{Fill: look.Mix(look.Sunken, hue, 0.2)})
			p.Text(sketch.R(p.x+edge+1, p.y, gutter, height), row.sign, diffCode.In(hue))
		} else if row.kind != export.Kept {
			x = p.x + edge + 1
		}
		p.y += p.Lines(x, p.y, height, []sketch.Line{row.spans})
	}
	p.y += edge + gap
	if !more && (len(d.Lines) <= folded+slackRows || p.fold == unfolded) && d.Files < 2 {
		return
	}
	total := sketch.R(p.x, p.y-2, p.width, 20)
	total.W -= p.TextRight(total, fmt.Sprint("−", d.Removed), small.In(look.Bad)) + gap
	total.W -= p.TextRight(total, fmt.Sprint("+", d.Added), small.In(look.Good)) + gap
	if d.Files > 1 {
		p.TextRight(total, words.T("%d files", d.Files), small)
	}
	if more || p.fold != unfolded && len(d.Lines) > folded+slackRows {
		p.link(words.T("Show the whole diff"), p.refold(unfolded))
	} else {
		p.y += total.H + 2
	}
}

// withoutLead leaves a folded diff one unchanged line on each side of a change, so that its rows go to changes.
func withoutLead(lines []export.DiffLine, fold bool) []export.DiffLine {
	if !fold {
		return lines
	}
	changed := func(i int) bool { return i >= 0 && i < len(lines) && diffHues[lines[i].Kind] != "" }
	var kept []export.DiffLine
	for i, l := range lines {
		switch last := len(kept) - 1; {
		case l.Kind != export.Kept || changed(i-1) || changed(i+1):
			kept = append(kept, l)
		case last >= 0 && kept[last].Kind == export.Hunk:
			kept[last].Number++
		case last >= 0 && kept[last].Kind == export.Kept && i+2 < len(lines) && lines[i+1].Kind == export.Kept && changed(i+2):
			kept = append(kept, export.DiffLine{Kind: export.Remark, Text: "…"})
		}
	}
	return kept
}

func diffSpans(l export.DiffLine) []sketch.Span {
	st := diffCode
	switch l.Kind {
	case export.FileName:
		st = sketch.Style{Size: st.Size, Bold: true, Color: look.Text}
		if l.New {
			l.Text = words.T("%s (new file)", l.Text)
		}
	case export.Hunk:
		st, l.Text = small, words.T("from line %d", max(l.Number, 1))
	case export.Kept, export.Remark:
		st.Color = look.Muted
	}
	var spans []sketch.Span
	for i, part := range strings.Split(l.Text, "\t") {
		if i > 0 { // a tab and four spaces differ, in a Makefile for one
			spans = append(spans, sketch.Span{Text: "»   ", Style: st.In(look.Muted)})
		}
		spans = append(spans, sketch.Span{Text: part, Style: st})
	}
	return append(spans, sketch.Span{Text: "\n", Style: st}) // an empty line has a row too
}
