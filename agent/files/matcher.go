package files

import (
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxNeedles = 16

// A matcher spares Go's slow regexp most lines: it looks for plain bytes first.
type matcher struct {
	needles [][]byte       // every line that matches has one of these; none if that cannot be said
	folded  bool           // the needles are for text whose ASCII is in lower case
	re      *regexp.Regexp // nil if a needle is enough
}

func newMatcher(q Query) (*matcher, error) {
	expr := strings.TrimRight(q.Text, "\r\n")
	switch {
	case expr == "":
		return nil, errors.New("the text to search for is empty. Give a word or a part of a line")
	case strings.Contains(expr, "\n"):
		return nil, errors.New("the text to search for has several lines. Give only one of them")
	case !q.Regex && !q.IgnoreCase && !q.Word:
		return &matcher{needles: [][]byte{[]byte(expr)}}, nil
	case !q.Regex:
		expr = regexp.QuoteMeta(expr)
	}
	flags := syntax.Perl
	if q.IgnoreCase {
		flags |= syntax.FoldCase
	}
	tree, err := syntax.Parse(expr, flags)
	m := &matcher{}
	if err == nil {
		if expr = tree.String(); q.Word {
			expr = `(?:^|[^\pL\pN_])(?:` + expr + `)(?:$|[^\pL\pN_])`
		}
		m.re, err = regexp.Compile(expr)
	}
	if err != nil {
		return nil, fmt.Errorf("%w. Mend it, or search for plain text without regex", err)
	}
	for _, needle := range m.required(tree) {
		m.needles = append(m.needles, []byte(needle))
	}
	if m.folded {
		for i, needle := range m.needles {
			m.needles[i] = lowerASCII(nil, needle)
		}
	}
	return m, nil
}

// required returns texts of which every match holds one, or nil.
func (m *matcher) required(re *syntax.Regexp) (best []string) {
	switch re.Op {
	case syntax.OpLiteral:
		folds := re.Flags&syntax.FoldCase != 0
		m.folded = m.folded || folds
		// Only ASCII is folded, and U+FFFD also matches any byte that is not UTF-8.
		for _, part := range strings.FieldsFunc(string(re.Rune), func(c rune) bool {
			return c == utf8.RuneError || folds && c >= utf8.RuneSelf && unicode.SimpleFold(c) != c
		}) {
			if len(part) > shortest(best) {
				best = []string{part}
			}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return m.required(re.Sub[0])
	case syntax.OpRepeat:
		if re.Min > 0 {
			return m.required(re.Sub[0])
		}
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			if texts := m.required(sub); shortest(texts) > shortest(best) {
				best = texts
			}
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			texts := m.required(sub)
			if best = append(best, texts...); texts == nil || len(best) > maxNeedles {
				return nil
			}
		}
	}
	return best
}

func shortest(texts []string) int {
	if len(texts) == 0 {
		return 0
	}
	return len(slices.MinFunc(texts, func(a, b string) int { return len(a) - len(b) }))
}

// lowerASCII copies src to dst in lower case, eight bytes at a time. Unlike bytes.ToLower it keeps every offset.
func lowerASCII(dst, src []byte) []byte {
	const each = 0x0101010101010101
	dst = append(append(dst[:0], src...), make([]byte, 7)...)
	for rest := dst; len(rest) >= 8; rest = rest[8:] {
		word := binary.LittleEndian.Uint64(rest)
		low := word & (0x7f * each)
		upper := (low + (0x80-'A')*each) &^ (low + (0x7f-'Z')*each) &^ word & (0x80 * each)
		binary.LittleEndian.PutUint64(rest, word|upper>>2)
	}
	return dst[:len(src)]
}
