package files

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestSearch(t *testing.T) {
	r := workspace(t, tree{
		".gitignore": "logs/\n", "logs/a": "port", ".git/c": "port", "bin": "port\x00", "away": "-> ../out", "l": "-> ../out/s", "../out/s": "port",
		"a.py": "\ufeffport port\r\nPORT=1\r\nexport É\r\n", "d/.env": "x\nport", "wide": "\xff\xfe\n\x00p\x00o\x00r\x00t\x00",
	})
	for _, c := range []struct {
		q    Query
		want string
	}{
		{Query{Text: "port"}, "a.py:1: port port\na.py:3: export É\nd/.env:2: port\nwide:2: port\nTotal: 4 matching lines in 3 files"},
		{Query{Text: "port", Limit: 1}, "a.py:1: port port\nTotal: 4 matching lines in 3 files. Only the first 1 are shown"},
		{Query{Text: "port", Path: "*.py", Word: true, IgnoreCase: true}, "a.py:1: port port\na.py:2: PORT=1\nTotal: 2 matching lines in 1 file"},
		{Query{Text: `^p.*t$|\d$`, Path: "a.py", Regex: true}, "a.py:1: port port\na.py:2: PORT=1\nTotal: 2 matching lines in 1 file"},
		{Query{Text: "T é", IgnoreCase: true}, "a.py:3: export É\nTotal: 1 matching line in 1 file"},
		{Query{Text: "port", Path: "logs"}, "logs/a:1: port\nTotal: 1 matching line in 1 file"},
		{Query{Text: "port", Skip: func(p string) bool { return p != "wide" }}, "wide:2: port\nTotal: 1 matching line in 1 file"},
		{Query{Text: "p.rt"}, "No line matches"},
	} {
		found, err := r.Search(t.Context(), c.q)
		must(t, err)
		equal(t, found.String(), c.want)
	}
	for want, q := range map[string]Query{"empty": {}, "without regex": {Text: "f(", Regex: true}, "binary": {Text: "p", Path: "bin"}, "Did you mean a.py": {Text: "p", Path: "a.p"}} {
		_, err := r.Search(t.Context(), q)
		wantError(t, err, want)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := r.Search(ctx, Query{Text: "port"})
	equal(t, errors.Is(err, context.Canceled), true)
}

func TestSearchBeyondItsBuffers(t *testing.T) {
	files := tree{"big": strings.Repeat("hay\n", scanBuffer) + strings.Repeat("가", scanBuffer) + "needle" + strings.Repeat("z", 999) + "\nneedle"}
	for i := range 3 * batchSize {
		files[fmt.Sprintf("d%d/%03d", i%2, i)] = "needle\nneedle\n"
	}
	found, err := workspace(t, files).Search(t.Context(), Query{Text: "needle", Limit: 5})
	must(t, err)
	equal(t, found.Total, 6*batchSize+2)
	equal(t, found.Files, 3*batchSize+1)
	long := found.Matches[0]
	equal(t, long.Line, scanBuffer+1)
	equal(t, strings.HasPrefix(long.Text, "…가") && strings.Contains(long.Text, "가needlez") && len(long.Text) < 2*maxQuoted, true)
	equal(t, fmt.Sprint(found.Matches[1:]), fmt.Sprintf("[{big %d needle} {d0/000 1 needle} {d0/000 2 needle} {d0/002 1 needle}]", scanBuffer+2))
}

// The needles must never hide a line that the plain regexp finds.
func FuzzSearch(f *testing.F) {
	f.Add("a+b|[Cc]d", "aab\nCd\r\n\nx", false)
	f.Add("(foo){0,2}Ék@Z", "ék@z\n`{", true)
	f.Add("^$", "\n\na\n", false)
	f.Fuzz(func(t *testing.T, expr, text string, ignoreCase bool) {
		m, err := newMatcher(Query{Text: expr, Regex: true, IgnoreCase: ignoreCase})
		if d := decode([]byte(text)); err != nil || d == nil || d.bom || utf16Of(d.data) != nil || strings.ContainsAny(text, "\u212a\u017f") {
			return
		}
		if expr = strings.TrimRight(expr, "\r\n"); ignoreCase {
			expr = "(?i)" + expr
		}
		re, err := regexp.Compile(expr)
		if err != nil {
			return
		}
		var got, want []int
		for i, line := range strings.SplitAfter(text, "\n") {
			if line != "" && re.MatchString(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")) {
				want = append(want, i+1)
			}
		}
		s := &search{matcher: m, limit: len(text), hit: func(_ string, _ int, first []Match) {
			for _, match := range first {
				got = append(got, match.Line)
				equal(t, utf8.ValidString(match.Text), true)
			}
		}}
		must(t, (&scanner{search: s, buffer: make([]byte, binaryProbe)}).file(t.Context(), strings.NewReader(text), "", "f"))
		equal(t, fmt.Sprint(got), fmt.Sprint(want))
	})
}

func TestALineIsNotCutInsideAKey(t *testing.T) {
	const key = "ghp_0123456789abcdefghijklmnopqrstuvwxyz"
	for before := maxQuoted - len(key); before <= maxQuoted; before++ {
		if got := clip(strings.Repeat(" ", before)+key+" and more", maxQuoted); strings.Contains(got, "g") && !strings.Contains(got, key) {
			t.Errorf("got %q", strings.TrimSpace(got))
		}
	}
}
