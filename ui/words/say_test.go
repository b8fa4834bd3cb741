package words

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"agentzero/assets"
	"agentzero/bridge/phrase"
)

// makers are the functions that take a code and a format.
var makers = []string{"phrase.New", "phrase.Errorf", "doubtf"}

// codes finds every phrase in the source, and returns the number of its values by its code.
func codes(t *testing.T) map[string]int {
	formats, found := map[string]string{}, map[string]int{}
	walk(t, func(where token.Position, n ast.Node) {
		call, ok := n.(*ast.CallExpr)
		if !ok {
			return
		}
		name := types.ExprString(call.Fun)
		if !slices.Contains(makers, name) || call.Ellipsis.IsValid() {
			return
		}
		code, okCode := literal(call.Args[0])
		format, okFormat := literal(call.Args[1])
		if other, taken := formats[code]; !okCode || !okFormat {
			t.Errorf("%s: %s needs a literal code and format", where, name)
		} else if taken && other != format {
			t.Errorf("%s: the code %s already stands for %q", where, code, other)
		}
		formats[code], found[code] = format, len(call.Args)-2
	})
	if len(found) == 0 {
		t.Fatal("found no phrase")
	}
	return found
}

func TestEveryCodeHasKoreanWithAllItsValues(t *testing.T) {
	defer Use("en")
	Use("ko")
	all := codes(t)
	for code, n := range all {
		p := phrase.Phrase{Code: code, Text: "English"}
		for i := range n {
			p.Values = append(p.Values, phrase.Plain(fmt.Sprintf("<value %d>", i)))
		}
		got := Say(p)
		if got == p.Text {
			t.Errorf("assets/%s has no Korean for %s", phrasesFile, code)
		} else if slices.ContainsFunc(p.Values, func(v phrase.Phrase) bool { return !strings.Contains(got, v.Text) }) {
			t.Errorf("%s has %d values, and its Korean is %q", code, n, got)
		}
	}
	var catalogue map[string]string
	data, _ := assets.Words.ReadFile(phrasesFile)
	if err := json.Unmarshal(data, &catalogue); err != nil {
		t.Fatal(err)
	}
	for code, template := range catalogue {
		if n, said := all[code]; !said {
			t.Errorf("assets/%s has %s, which the program no longer says", phrasesFile, code)
		} else if strings.Contains(template, fmt.Sprintf("{{.%c}}", 'A'+n)) {
			t.Errorf("%s has only %d values: %q", code, n, template)
		}
	}
}

func TestSay(t *testing.T) {
	defer Use("en")
	read := func(path string) phrase.Phrase { return phrase.New("step.read", "Read %s", path) }
	for _, c := range []struct {
		said   phrase.Phrase
		korean string
	}{
		{read("a.txt"), "a.txt 읽기"},
		{read("{{.B}} 50%d <b>"), "{{.B}} 50%d <b> 읽기"},
		{read("Read a.txt"), "Read a.txt 읽기"},
		{phrase.Plain("Read a.txt"), "Read a.txt"},
		{phrase.New("of.a.later.release", "Polish %s", "a.txt"), "Polish a.txt"},
		{phrase.Of(fmt.Errorf("/tmp: %w", phrase.Errorf("step.read", "Read %s", "a.txt"))), "/tmp: a.txt 읽기"},
	} {
		if Use("en"); Say(c.said) != c.said.Text {
			t.Errorf("in English %q is %q", c.said, Say(c.said))
		}
		if Use("ko"); Say(c.said) != c.korean {
			t.Errorf("in Korean %q is %q, want %q", c.said, Say(c.said), c.korean)
		}
	}
}
