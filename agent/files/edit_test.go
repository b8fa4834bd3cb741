package files

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"pgregory.net/rapid"
)

func TestEditKeepsTheRest(t *testing.T) {
	for name, c := range map[string]struct{ file, old, text, want string }{
		"CRLF":               {"a\r\nb\r\nc\r\n", "a\nb", "a\nx\ny", "a\r\nx\r\ny\r\nc\r\n"},
		"CRLF in old":        {"a\nb\n", "a\r\nb", "c\r\nd", "c\nd\n"},
		"CR":                 {"a\rb\r", "a\nb", "a\nx\nb", "a\rx\rb\r"},
		"mixed":              {"a\r\nb\nc\r\nd\n", "a\nb\nc\n", "a\nB\nc\n", "a\r\nB\nc\r\nd\n"},
		"mixed, a line more": {"a\nb\r\nc\n", "b", "b\nb2", "a\nb\r\nb2\r\nc\n"},
		"BOM":                {"\ufeffa=1\n", "a=1", "a=2", "\ufeffa=2\n"},
		"not UTF-8":          {"caf\xe9 1\n\xb0\xa1\n", "1", "2", "caf\xe9 2\n\xb0\xa1\n"},
		"UTF-16":             {"\xff\xfea\x00\r\x00\n\x00", "a", "b\nc", "\xff\xfeb\x00\r\x00\n\x00c\x00\r\x00\n\x00"},
		"no last newline":    {"a\r\nb", "b", "c\n", "a\r\nc"},
		"last newline":       {"a\r\nb\r\n", "b\n", "c", "a\r\nc\r\n"},
		"asked for newline":  {"a", "a", "a\n", "a\n"},
		"old with a newline": {"a\nb", "b\n", "c\n", "a\nc"},
		"all of it":          {"a\n", "a\n", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := workspace(t, tree{"f": c.file})
			change, err := r.Edit(t.Context(), "f", c.old, c.text, false)
			wantTree(t, r, tree{"f": c.file})
			applied(t)(change, err)
			wantTree(t, r, tree{"f": c.want})
		})
	}
}

func TestEditErrorsTeach(t *testing.T) {
	r := workspace(t, tree{"f.py": "def f():\n\tport = 80\n\treturn port\n", "o": "aaa", "l": "caf\xe9 x"})
	for args, want := range map[[3]string]string{
		{"f.py", "port", "p"}:                      "occurs 2 times in f.py, at lines 2, 3. To change one",
		{"o", "aa", "b"}:                           "occurs 2 times in o, at line 1.",
		{"f.py", "  port = 80\n  return port", ""}: "only the indentation differs. Copy old exactly from here, without the line numbers:\n2: \tport = 80\n3: \treturn port",
		{"f.py", "80 \n\treturn", ""}:              "at the ends of lines",
		{"f.py", "port=80", ""}:                    "only the spaces differ",
		{"f.py", "PORT = 80", ""}:                  "case differ",
		{"f.py", "port = 8080", "port = 1"}:        "closest lines are:\n2: \tport = 80",
		{"f.py", "port = 79", "port = 80"}:         "new is there already, at line 2",
		{"f.py", "zzz", ""}:                        "no line is like it",
		{"f.py", "f", "f"}:                         "nothing would change",
		{"f.py", "", "x"}:                          "old is empty",
		{".", "a", "b"}:                            "set all to true",
		{"l", "caf\ufffd", "b"}:                    "not UTF-8",
		{"l", "x", "caf\ufffd"}:                    "would lose its bytes",
	} {
		_, err := r.Edit(t.Context(), args[0], args[1], args[2], false)
		wantError(t, err, want)
	}
}

func TestEditAFolder(t *testing.T) {
	rest := tree{".gitignore": "*.log", "x.log": "old", ".git/c": "old", "bin": "old\x00", "node_modules/m": "old", "l": "-> ../out", "../out": "old"}
	r := workspace(t, rest)
	put(t, r, tree{"a": "old old\n", "d/b": "x\r\nold\r\n"})
	c := applied(t)(r.Edit(t.Context(), ".", "old", "new", true))
	equal(t, c.Summary.Text, "Edit 2 files in 3 places")
	equal(t, c.Diff, "--- a/a\n+++ b/a\n@@ -1 +1 @@\n-old old\n+new new\n--- a/d/b\n+++ b/d/b\n@@ -1,2 +1,2 @@\n x\n-old\n+new\n")
	rest["a"], rest["d/b"] = "new new\n", "x\r\nnew\r\n"
	wantTree(t, r, rest)
}

func TestWrite(t *testing.T) {
	r := workspace(t, tree{"w": "\ufeffa\r\n", "real": "a\n", "link": "-> real", "dangling": "-> made"})
	equal(t, applied(t)(r.Write("d/e/new", "x\n")).Diff, "--- /dev/null\n+++ b/d/e/new\n@@ -0,0 +1 @@\n+x\n")
	for _, path := range []string{"w", "link", "dangling"} {
		equal(t, applied(t)(r.Write(path, "b\nc\n")).Outside, false)
	}
	for _, path := range []string{"../out", ".git/config"} {
		equal(t, applied(t)(r.Write(path, "")).Outside, true)
	}
	wantTree(t, r, tree{"d/e/new": "x\n", "w": "\ufeffb\r\nc\r\n", "real": "b\nc\n", "link": "-> real", "dangling": "-> made", "made": "b\nc\n", "../out": "", ".git/config": ""})
	_, err := r.Write("w", "b\nc\n")
	equal(t, errors.Is(err, ErrNoChange), true)
	for path, want := range map[string]string{"real/x": "real is not a folder", "d": "is a folder", "n/": "names a folder"} {
		_, err := r.Write(path, "x")
		wantError(t, err, want)
	}
}

func TestManyChangesInMixedLines(t *testing.T) {
	var file strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&file, "line %d%s", i, []string{"\n", "\r\n", "\n"}[i%3])
	}
	r := workspace(t, tree{"f": file.String()})
	c := applied(t)(r.Rewrite([]string{"f", "./f"}, func(_, text string) (string, error) { return strings.ReplaceAll(text, "0\n", "o\n"), nil }))
	equal(t, snapshot(t, r)["f"] == strings.NewReplacer("0\n", "o\n", "0\r", "o\r").Replace(file.String()), true)
	if len(c.Diff) > maxDiff+100 || !strings.HasSuffix(c.Diff, "more not shown]\n") || strings.Contains(c.Diff, "1\n-line") {
		t.Errorf("the diff has %d bytes, or shows lines that stay as changed; it ends %q", len(c.Diff), c.Diff[len(c.Diff)-50:])
	}
}

func TestLineEndsProperty(t *testing.T) {
	pieces := func(t *rapid.T, name string, from ...string) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(from), 0, 30).Draw(t, name), "")
	}
	rapid.Check(t, func(t *rapid.T) {
		raw, text := pieces(t, "raw", "a", "b", "\xe9", "\n", "\r\n"), pieces(t, "text", "a", "b", "\n")
		d := decode([]byte(raw))
		if got := withEnds(raw, d.text, d.eol); got != raw {
			t.Fatalf("the same text became %q", got)
		}
		if got := withEnds(raw, text, d.eol); toLF(got) != text {
			t.Fatalf("the new text became %q", got)
		}
		if got := d.replace("a", "cc"); got != strings.ReplaceAll(raw, "a", "cc") {
			t.Fatalf("an edit gave %q", got)
		}
		if got, err := udiff.Apply(d.text, lineEdits(d.text, text)); got != text {
			t.Fatalf("the diff leads to %q, %v", got, err)
		}
	})
}

func FuzzEdit(f *testing.F) {
	f.Add([]byte("\ufeffa\r\nb\nc"), "a\nb", "x\n")
	f.Add([]byte("\xff\xfea\x00\r\x00"), "a", "\r")
	f.Fuzz(func(t *testing.T, data []byte, old, text string) {
		d := decode(data)
		if d == nil || old == "" {
			return
		}
		equal(t, string(d.encode(d.raw)), string(data))
		if !strings.Contains(d.text, old) {
			wantError(t, notFound(d, old, text), "old is not in")
			return
		}
		wantError(t, ambiguous(d, old), "at line")
		equal(t, d.replace(old, old), d.raw)
		bare := strings.NewReplacer("\r", "", "\n", "")
		equal(t, bare.Replace(d.replace(old, text)), bare.Replace(strings.ReplaceAll(d.text, old, text)))
	})
}
