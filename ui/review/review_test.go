package review

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"agentzero/bridge/roster"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
)

// rig is the page's host. Its user answers every dialog at once.
type rig struct {
	testing.TB
	sketch.Still
	page    *Page
	files   map[string][]roster.FileChange
	comment string
	did     []string
}

func (r *rig) Changes(s Subject, done func([]roster.FileChange, error)) {
	done(r.files[s.Tab.Name], nil)
}
func (r *rig) AskComment(_, _ string, done func(string)) { done(r.comment) }
func (r *rig) Discard(t roster.Tab, f roster.FileChange) { r.note("discard", t.Name, f.Path) }
func (r *rig) Merge(t roster.Tab, land bool)             { r.note("merge", t.Name, fmt.Sprint(land)) }
func (r *rig) Close()                                    { r.note("close") }
func (r *rig) note(words ...string)                      { r.did = append(r.did, strings.Join(words, " ")) }

func (r *rig) Send(t roster.Tab, prompt string, sent func()) {
	r.note(t.Name, prompt)
	sent()
}

func peer(name, stamp string) roster.Tab {
	return roster.Tab{Name: name, Peer: true, Work: roster.Work{Dir: "/" + name, Files: 1, Stamp: stamp}}
}

func newRig(t testing.TB, files ...roster.FileChange) *rig {
	test.NewTempApp(t).Settings().SetTheme(look.Theme("dark"))
	r := &rig{TB: t, files: map[string][]roster.FileChange{"A": files}}
	r.page = New(r)
	r.page.Open(Subject{Tab: peer("A", "1")})
	test.NewTempWindow(t, r.page).Resize(fyne.NewSize(1000, 900))
	return r
}

func (r *rig) types(text string) {
	for _, c := range text {
		r.page.TypedRune(c)
	}
}

func (r *rig) shown() string { return strings.Join(r.page.Shown().Texts(), "|") }

func (r *rig) shows(parts ...string) {
	r.Helper()
	for _, part := range parts {
		if !strings.Contains(r.shown(), part) {
			r.Errorf("%q is not in %s", part, r.shown())
		}
	}
}

func change(path, hunks string) roster.FileChange {
	return roster.FileChange{Path: path, Kind: roster.Modified, Added: strings.Count(hunks, "\n+"), Removed: strings.Count(hunks, "\n-"),
		Patch: "diff --git a/" + path + " b/" + path + "\n--- a/" + path + "\n+++ b/" + path + "\n" + hunks}
}

var dates = change("dates.py", "@@ -4,3 +4,3 @@ class Day:\n def month(date):\n-    return int(date[2]) # 월\n+    return int(date[1]) # 월\n end\n")

// long is a diff of Go in which every other line is replaced.
func long(lines int) roster.FileChange {
	var b strings.Builder
	fmt.Fprintf(&b, "@@ -1,%d +1,%[1]d @@\n", lines/2)
	for i := range lines / 2 {
		fmt.Fprintf(&b, "-\tif err := save(%d, \"old\"); err != nil { // keep\n+\tif err := store(%[1]d, \"new\"); err != nil { // keep\n", i)
	}
	return change("long.go", b.String())
}

func TestSyntaxIsColouredAndChangedWordsAreMarked(t *testing.T) {
	f := &file{FileChange: dates, rows: readRows(dates.Patch)}
	var changed, keywords, all string
	for _, p := range f.piecesAt(3) {
		if all += p.text; p.changed {
			changed += p.text
		} else if p.hue == look.Thinking {
			keywords += p.text
		}
	}
	if changed != "1" || strings.TrimSpace(keywords) != "return" || all != "    return int(date[1]) # 월" || f.rows[3].new != 5 {
		t.Errorf("got %+v", f.rows[3])
	}
}

func TestCommentsFollowEditsAndGoAsOnePrompt(t *testing.T) {
	r := newRig(t, dates, roster.FileChange{Path: "new.png", From: "old.png", Kind: roster.Renamed, Binary: true})
	r.shows("old.png → new.png", "binary", "|4|def")
	r.types("]j")
	r.page.KeyDown(&fyne.KeyEvent{Name: desktop.KeyShiftLeft})
	r.types("jj")
	r.page.KeyUp(&fyne.KeyEvent{Name: desktop.KeyShiftLeft})
	r.comment = "Use a parser.\n제발"
	r.types("c")
	r.comment = "Why?"
	r.types("ncdp")

	r.files["A"][0] = change("dates.py", "@@ -4,2 +4,3 @@\n+import re\n def month(date):\n-    return int(date[2]) # 월\n+    return int(date[1]) # 월\n")
	r.page.Follow([]roster.Tab{peer("A", "2")})
	r.shows("import", "# 월|Use a parser.|제발", "Send 2 to A")
	r.types("ss")
	want := "discard A new.png\nA The user has reviewed your changes. Address each comment, in this folder.\n\n1. dates.py:4-5\n>  def month(date):\n" +
		"> -    return int(date[2]) # 월\n> +    return int(date[1]) # 월\nUse a parser.\n제발\n\n2. new.png\nWhy?"
	if got := strings.Join(r.did, "\n"); got != want || strings.Contains(r.shown(), "Why?") {
		t.Errorf("got:\n%s", got)
	}
}

func TestRivalsAreSideBySideAndOneIsPicked(t *testing.T) {
	r := newRig(t, dates)
	a, b := peer("A", "1"), peer("B", "1")
	a.Work.Check, b.Work.Check = roster.Check{Command: "make test", Status: 2, Output: "28 != 29"}, roster.Check{Command: "make test"}
	r.files["B"] = []roster.FileChange{change("other.txt", "@@ -0,0 +1 @@\n+theirs\n")}
	r.page.Follow([]roster.Tab{a, {Name: "shell"}, b})
	r.types("b")
	r.shows("make test fails with exit status 2", "28 != 29", "dates.py", "make test passes", "theirs")
	r.page.TypedKey(&fyne.KeyEvent{Name: fyne.KeyTab})
	r.types("m")
	if got := strings.Join(r.did, "\n"); got != "merge B true" {
		t.Errorf("got %s", got)
	}
}

func TestALargerFileIsFoldedAndNotDropped(t *testing.T) {
	r := newRig(t, long(foldedOver+2))
	r.shows("long.go", "folded")
	r.types(" ")
	r.page.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEnd})
	r.shows("|10001|")
}

func FuzzRowsKeepTheirText(f *testing.F) {
	f.Add("a.go", "@@ -1,2 +1,2 @@\n-/* a\r\n+/* \xff b\n */ `\n\\ No newline\n")
	f.Fuzz(func(t *testing.T, name, patch string) {
		file := &file{FileChange: roster.FileChange{Path: name}, rows: readRows(patch)}
		for i, r := range file.rows {
			var text string
			for _, p := range file.piecesAt(i) {
				text += p.text
			}
			if r.isCode() && text != r.text {
				t.Errorf("%q is shown as %q", r.text, text)
			}
		}
	})
}

// BenchmarkScroll is a line down and a redraw. "Unseen" forgets the colours at each turn, so that every row is new to it.
func BenchmarkScroll(b *testing.B) {
	for _, seen := range []bool{true, false} {
		for _, lines := range []int{200, 20_000} {
			b.Run(fmt.Sprintf("seen=%v/lines=%d", seen, lines), func(b *testing.B) {
				r := newRig(b, long(lines))
				c := r.page.active
				for i := 0; seen && i < lines; i++ {
					c.files[0].piecesAt(i)
				}
				for b.Loop() {
					if c.top++; c.top > len(c.places)-c.height {
						for i := 0; !seen && i < lines; i++ {
							c.files[0].rows[i].pieces = nil
						}
						c.top = 0
					}
					r.page.Refresh()
				}
			})
		}
	}
}
