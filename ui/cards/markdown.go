package cards

import (
	"fmt"
	"net/url"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/yuin/goldmark/ast"
	extra "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"agentzero/bridge/editor"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

const (
	// Nesting stops indenting when this little is left.
	narrowest = 120
	// A peer's report has this many rows until it is unfolded. An answer has no limit but mostBytes.
	previewRows = 8
	noLimit     = mostBytes
)

// document draws Markdown. It fetches nothing: an image is its description, and
// HTML is shown as written.
type document struct {
	*pen
	source  []byte
	clipped bool // the source is not all of the text
	budget  *budget
}

// budget is the rows that are left, and whether any had to be left out.
type budget struct {
	rows int
	cut  bool
}

func (p *pen) document(markdown string, rows int) (document, ast.Node) {
	source := []byte(strings.ToValidUTF8(markdown[:min(len(markdown), mostBytes)], ""))
	return document{p, source, len(markdown) > mostBytes, &budget{rows: rows}}, markdownParser.Parse(text.NewReader(source))
}

func (p *pen) markdown(markdown string, rows int) {
	if p.fold == unfolded {
		rows = noLimit
	}
	d, root := p.document(markdown, rows)
	if d.blocks(root, prose); d.budget.cut {
		p.link(words.T("Show more"), p.refold(unfolded))
	} else if d.clipped {
		p.link(words.T("Too long to show whole: copy it"), func() { p.field.copy(p.card) })
	}
}

// unmarked returns the words of some Markdown, for where there is one line and one style.
func (p *pen) unmarked(markdown string) string {
	var plain strings.Builder
	d, root := p.document(markdown, noLimit)
	for _, span := range d.inline(root, prose) {
		plain.WriteString(span.Text)
	}
	return plain.String()
}

// spend returns as many of the lines as there is room for.
func (d document) spend(lines []sketch.Line) []sketch.Line {
	n := min(len(lines), d.budget.rows)
	d.budget.rows, d.budget.cut = d.budget.rows-n, d.budget.cut || n < len(lines)
	return lines[:n]
}

// full is asked before each further block.
func (d document) full() bool {
	d.budget.cut = d.budget.cut || d.budget.rows == 0
	return d.budget.cut
}

func (d document) paragraph(n ast.Node, st sketch.Style, width float32) []sketch.Line {
	return sketch.Wrap(d.linkFiles(d.inline(n, st)), width, false)
}

func (d document) blocks(parent ast.Node, st sketch.Style) {
	for n := parent.FirstChild(); n != nil && !d.full(); n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Heading:
			heading := strong
			if n.Level <= 2 {
				heading.Size = look.Large
			}
			d.lines(d.spend(d.paragraph(n, heading, d.width)), heading)
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			d.code(n)
		case *ast.HTMLBlock:
			d.lines(d.spend(sketch.Wrap([]sketch.Span{{Text: string(n.Lines().Value(d.source)), Style: code}}, d.width-16, true)), code)
		case *ast.List:
			d.list(n, st)
		case *ast.Blockquote:
			top := d.y
			d.indent(12, n, st.In(look.Muted))
			d.Fill(sketch.R(d.x, top, 3, d.y-top-gap), look.Line, 0)
		case *ast.ThematicBreak:
			d.rule()
		case *extra.Table:
			d.table(n)
		default:
			d.lines(d.spend(d.paragraph(n, st, d.width)), st)
		}
	}
}

func (d document) rule() {
	d.Fill(sketch.R(d.x, d.y-2, d.width, 1), look.Line, 0)
	d.y += 3
}

func (d document) indent(by float32, n ast.Node, st sketch.Style) {
	if d.width-by < narrowest {
		by = 0
	}
	d.x, d.width = d.x+by, d.width-by
	d.blocks(n, st)
	d.x, d.width = d.x-by, d.width+by
}

func (d document) list(list *ast.List, st sketch.Style) {
	number := list.Start
	for item := list.FirstChild(); item != nil && !d.full(); item = item.NextSibling() {
		marker := "•"
		if list.IsOrdered() {
			marker = fmt.Sprintf("%d.", number)
			number++
		}
		top := d.y
		d.Lines(d.x, d.y, st.LineHeight(), []sketch.Line{{{Text: marker, Style: st.In(look.Muted)}}})
		d.indent(max(st.Width(marker)+4, 18), item, st)
		d.y = max(d.y-3, top+st.LineHeight())
	}
	d.y += 3
}

func (d document) table(table *extra.Table) {
	column := d.width / float32(len(table.Alignments))
	for row := table.FirstChild(); row != nil && !d.full(); row = row.NextSibling() {
		st := aside.In(look.Text)
		st.Bold = row.Kind() == extra.KindTableHeader
		x, height := d.x, st.LineHeight()
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			height = max(height, d.Lines(x, d.y, st.LineHeight(), d.paragraph(cell, st, column-8)))
			x += column
		}
		d.y, d.budget.rows = d.y+height+gap, d.budget.rows-1
		d.rule()
	}
	d.y += 3
}

func (d document) inline(parent ast.Node, st sketch.Style) []sketch.Span {
	var spans []sketch.Span
	add := func(text []byte) { spans = append(spans, sketch.Span{Text: string(text), Style: st}) }
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Text:
			value := n.Segment.Value(d.source)
			if !n.IsRaw() {
				value = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(value)))
			}
			add(value)
			// Models break lines where they mean to.
			if n.SoftLineBreak() || n.HardLineBreak() {
				add([]byte("\n"))
			}
		case *ast.RawHTML:
			add(n.Segments.Value(d.source))
		case *ast.CodeSpan:
			spans = append(spans, d.inline(n, sketch.Style{Size: st.Size, Mono: true, Color: look.Waiting, Strike: st.Strike})...)
		case *ast.Emphasis:
			stressed := st
			stressed.Bold = true
			spans = append(spans, d.inline(n, stressed)...)
		case *extra.Strikethrough:
			struck := st
			struck.Strike = true
			spans = append(spans, d.inline(n, struck)...)
		case *ast.Link:
			spans = append(spans, d.linked(d.inline(n, st), string(n.Destination))...)
		case *ast.AutoLink:
			address := string(n.URL(d.source))
			spans = append(spans, d.linked([]sketch.Span{{Text: address, Style: st}}, address)...)
		default:
			if spans = append(spans, d.inline(n, st)...); n.Type() == ast.TypeBlock {
				add([]byte(" "))
			}
		}
	}
	return spans
}

// linked makes spans open a web address, which the hint shows first, or a file's line in the
// editor. Any other kind of address could start a program, and stays text.
func (d document) linked(spans []sketch.Span, address string) []sketch.Span {
	if place, ok := editor.Parse(strings.Replace(address, "#L", ":", 1)); ok && !strings.Contains(address, "://") {
		for i := range spans {
			spans[i] = d.opening(spans[i], place)
		}
		return spans
	}
	target, err := url.Parse(address)
	if err != nil || target.Scheme != "http" && target.Scheme != "https" {
		return spans
	}
	for i := range spans {
		spans[i].Style.Color, spans[i].Hint = look.Acting, address
		spans[i].Tap = func() { _ = fyne.CurrentApp().OpenURL(target) }
	}
	return spans
}
