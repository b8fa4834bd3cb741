package cards

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var markdownParser = goldmark.New(
	goldmark.WithExtensions(extension.Table),
	goldmark.WithParserOptions(parser.WithInlineParsers(
		util.Prioritized(eastAsian{parser.NewEmphasisParser()}, 499),
		util.Prioritized(eastAsian{extension.NewStrikethroughParser()}, 499),
	)),
).Parser()

// eastAsian lets emphasis end between a bracket and a particle, as in **부가세(10%)**를.
// CommonMark wants a space there, which Korean does not write.
type eastAsian struct{ parser.InlineParser }

func (e eastAsian) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	line, _ := block.PeekLine()
	if line[0] == '~' && !bytes.HasPrefix(line, []byte("~~")) {
		return nil // 3~5 is a range, and ~/src a folder
	}
	node := e.InlineParser.Parse(parent, block, pc)
	if d, ok := node.(*parser.Delimiter); ok && d.Char != '_' {
		after, _ := utf8.DecodeRune(line[d.OriginalLength:])
		wide := func(r rune) bool {
			return unicode.In(r, unicode.Hangul, unicode.Han, unicode.Hiragana, unicode.Katakana)
		}
		d.CanOpen = d.CanOpen || wide(before) && util.IsPunctRune(after) && after != utf8.RuneError
		d.CanClose = d.CanClose || wide(after) && util.IsPunctRune(before)
	}
	return node
}
