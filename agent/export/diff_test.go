package export

import (
	"fmt"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"agentzero/agent/event"
)

func TestReadDiff(t *testing.T) {
	const top = "--- a/q.sql\n+++ b/q.sql\n"
	for name, c := range map[string]struct{ diff, want string }{
		"lines that look like a header": {top + "@@ -1 +1 @@\n--- a/x\n+++ b/x\n", "1 +1 -1|q.sql|@@ -1 +1 @@|--- a/x|+++ b/x"},
		"two files": {
			top + "@@ -1,2 +1 @@\n a\n-b\n--- /dev/null\n+++ b/new\n@@ -0,0 +1 @@\n+c\n",
			"2 +1 -1|q.sql|@@ -1,2 +1 @@| a|-b|new|@@ -0,0 +1 @@|+c",
		},
		"what hides":       {top + "@@ -1 +1 @@\n-\tx\n+\tx\u202e\x1b[2K \t\n", "1 +1 -1|q.sql|@@ -1 +1 @@|-\tx|+\tx<U+202E><ESC>[2K·<TAB>"},
		"CRLF throughout":  {top + "@@ -1,2 +1,2 @@\n a\r\n-b\r\n+c\n\\ No newline at end of file\n", "1 +1 -1|q.sql|@@ -1,2 +1,2 @@| a|-b|+c|\\ No newline at end of file"},
		"a line end moves": {top + "@@ -1 +1 @@\n-a\r\n+a\n", "1 +1 -1|q.sql|@@ -1 +1 @@|-a<CR>|+a"},
	} {
		d := ReadDiff(c.diff)
		got := fmt.Sprintf("%d +%d -%d", d.Files, d.Added, d.Removed)
		for _, l := range d.Lines {
			got += "|" + l.Sign() + l.Text
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func FuzzReadDiff(f *testing.F) {
	f.Add("--- a/x\n+++ b/x\n@@ -1 +1,99999999999999999999 @@\n-a\r\n+\xff\x1b\t\n\\ No newline")
	f.Fuzz(func(t *testing.T, diff string) {
		d, lines := ReadDiff(diff), 0
		for range strings.Lines(diff) {
			lines++
		}
		if len(d.Lines)+d.Files != lines {
			t.Errorf("%d lines became %d, in %d files", lines, len(d.Lines), d.Files)
		}
		for _, l := range d.Lines {
			if !utf8.ValidString(l.Text) || strings.ContainsFunc(l.Text, func(r rune) bool { return r != '\t' && !unicode.IsPrint(r) }) {
				t.Errorf("%q hides something", l.Text)
			}
		}
	})
}

func TestFacts(t *testing.T) {
	for want, answer := range map[string]event.Event{
		"":                {},
		"no file changed": {Watched: true},
		"1 file changed: a¶b; last check `go test` passed": {Files: []string{"a\nb"}, Check: "go test", ExitCode: new(0)},
		"7 files changed: a, b, c, d, e and 2 more":        {Files: strings.Split("abcdefg", "")},
		"last check `make` failed with exit status 2":      {Check: "make", ExitCode: new(2)},
	} {
		if got := Facts(answer); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestMarkdownHasDiffsAndFacts(t *testing.T) {
	edit := event.Event{Type: event.Approval, Decision: event.Run, Edits: true, Text: "edit a", Diff: "--- a/a\n+++ b/a\n@@ -1 +1 @@\n-x\n+```\n"}
	got := Markdown([]event.Event{
		edit, {Type: event.Tool, Name: "file_edit", Text: "edit a", Args: []byte(`{"path":"a"}`), Result: "ok"},
		{Type: event.Changes, Files: []string{"a"}},
		{Type: event.Answer, Text: "Done.", Files: []string{"![a](b)"}, Unverified: "The check failed."},
	})
	for _, want := range []string{"````diff\n--- a/a", "+```\n````", "edits for the run", `1 file changed: \!\[a\](b)`, "**Unverified**: The check failed."} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}
