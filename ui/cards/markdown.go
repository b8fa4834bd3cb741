package cards

import (
	"fmt"
	"net/url"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

// Nesting stops indenting when this little is left.
const narrowest = 120

// document draws Markdown. It fetches nothing: an image is its description, and
// HTML is shown as written.
type document struct {
	*pen
	source []byte
}

func (p *pen) markdown(answer string) {
	source := []byte(strings.ToValidUTF8(answer[:min(len(answer), mostBytes)], ""))
	parser := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser()
	document{p, source}.blocks(parser.Parse(text.NewReader(source)), prose)
	if len(answer) > mostBytes {
		p.link(words.T("Too long to show whole: copy it"), func() { p.field.copy(p.card) })
	}
}

func (d document) blocks(parent ast.Node, st sketch.Style) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Heading:
			heading := strong
			if n.Level <= 2 {
				heading.Size = look.Large
			}
			d.lines(sketch.Wrap(d.inline(n, heading), d.width, false), heading)
		case *ast.FencedCodeBlock, *ast.CodeBlock, *ast.HTMLBlock:
			d.lines(sketch.Wrap([]sketch.Span{{Text: string(n.Lines().Value(d.source)), Style: code}}, d.width-16, true), code)
		case *ast.List:
			d.list(n, st)
		case *ast.Blockquote:
			top := d.y
			d.indent(12, n, st.In(look.Muted))
			d.Fill(sketch.R(d.x, top, 3, d.y-top-gap), look.Line, 0)
		case *ast.ThematicBreak:
			d.rule()
		case *tables.Table:
			d.table(n)
		default:
			d.lines(sketch.Wrap(d.inline(n, st), d.width, false), st)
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
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		marker := "•"
		if list.IsOrdered() {
			marker = fmt.Sprintf("%d.", number)
			number++
		}
		top := d.y
		taken := d.Text(sketch.R(d.x, d.y, d.width, st.LineHeight()), marker, st.In(look.Muted))
		d.indent(max(taken+4, 18), item, st)
		d.y = max(d.y-3, top+st.LineHeight())
	}
	d.y += 3
}

func (d document) table(table *tables.Table) {
	column := d.width / float32(len(table.Alignments))
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		st := aside.In(look.Text)
		st.Bold = row.Kind() == tables.KindTableHeader
		x, height := d.x, st.LineHeight()
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			height = max(height, d.Lines(x, d.y, st.LineHeight(), sketch.Wrap(d.inline(cell, st), column-8, false)))
			x += column
		}
		d.y += height + gap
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
			spans = append(spans, d.inline(n, sketch.Style{Size: st.Size, Mono: true, Color: look.Waiting})...)
		case *ast.Emphasis:
			stressed := st
			stressed.Bold = true
			spans = append(spans, d.inline(n, stressed)...)
		case *ast.Link:
			spans = append(spans, linked(d.inline(n, st), string(n.Destination))...)
		case *ast.AutoLink:
			address := string(n.URL(d.source))
			spans = append(spans, linked([]sketch.Span{{Text: address, Style: st}}, address)...)
		default:
			spans = append(spans, d.inline(n, st)...)
		}
	}
	return spans
}

// linked makes spans open a web address, which the hint shows first. Any other
// kind of address could start a program, and stays text.
func linked(spans []sketch.Span, address string) []sketch.Span {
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
