package files

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestLocate(t *testing.T) {
	r := workspace(t, tree{"d/a": "", "../out/s": "", "in": "-> d", "away": "-> ../out", "dangling": "-> ../out/new",
		"loop": "-> loop", "back": "-> away/../w/d", "../alias": "-> w", "../w2/x": ""})
	for path, want := range map[string]string{
		"": ". . dir", "./d//a": "d/a d/a file", "d/../d/new/x": "d/new/x d/new/x", "in/a": "in/a d/a file", "back/a": "back/a d/a file",
		"away/s": "away/s ../out/s file outside", "away/n/m": "away/n/m ../out/n/m outside", "dangling": "dangling ../out/new outside",
		filepath.Join(r.Dir, "d"): "d d dir", "../w2/x": "^/w2/x ../w2/x file outside", "~/x": "^/home/x ../home/x outside", "loop": "loop loop file",
	} {
		p := r.Locate(path)
		rel, _ := filepath.Rel(r.top(), p.Real)
		got := strings.Replace(p.Path, filepath.ToSlash(filepath.Dir(r.Dir)), "^", 1) + " " + filepath.ToSlash(rel)
		if p.IsDir {
			got += " dir"
		} else if p.Exists {
			got += " file"
		}
		if p.Outside {
			got += " outside"
		}
		equal(t, got, want)
	}
	linked := Root{filepath.Join(r.Dir, "..", "alias")}
	equal(t, linked.Locate(filepath.Join(r.top(), "d", "a")), r.Locate("d/a"))
}

func TestALongChainOfLinksHidesNothing(t *testing.T) {
	for _, length := range []int{50, maxLinks + 5} {
		files := tree{"../out/s": "secret", fmt.Sprint(length): "-> ../out"}
		for i := range length {
			files[fmt.Sprint(i)] = fmt.Sprint("-> ", i+1)
		}
		p := workspace(t, files).Locate("0/s")
		equal(t, p.Exists && !p.Outside, false)
	}
}

func TestNearest(t *testing.T) {
	r := workspace(t, tree{"src/config.yaml": "", "README.md": "", "src/main.py": "", "\u1107\u1169\u1100\u1169.md": "", "../secret.txt": "", "a.txt": ""})
	for path, want := range map[string]string{
		"config.yml": "src/config.yaml", "readme": "README.md", "scr/mian.py": "src/main.py", `src\main.py`: "src/main.py",
		"보고.md": "\u1107\u1169\u1100\u1169.md", "../secrets.txt": "", "b.txt": "",
	} {
		equal(t, strings.Join(r.Nearest(path), " "), want)
	}
}

var project = tree{
	".git/x.tmp": "", ".gitignore": "build/\n*.log\n", "a.tmp": "12345", "run.log": "", "build/b.tmp": "", "src/c.tmp": "", "src/[id].ts": "",
	"src/__pycache__/m.pyc": "", "node_modules/p/d.tmp": "", "env/pyvenv.cfg": "", "env/e.tmp": "", "out": "-> ../out", "../out/f.tmp": "",
}

func TestWalk(t *testing.T) {
	r := workspace(t, project)
	entries, cut, err := r.Walk(t.Context(), "", 9)
	must(t, err)
	equal(t, pathsOf(entries), ".gitignore a.tmp !build env node_modules out !run.log src env/e.tmp")
	equal(t, cut, true)
	entries, cut, _ = r.Walk(t.Context(), "build", 1)
	equal(t, pathsOf(entries), "build/b.tmp")
	equal(t, cut, false)
}

func TestSelect(t *testing.T) {
	r := workspace(t, project)
	for pattern, want := range map[string]string{
		"*.tmp": "a.tmp !build/b.tmp src/c.tmp", "./*.tmp": "a.tmp", "__pycache__": "src/__pycache__", "__pycache__/": "src/__pycache__",
		"src/*/": "src/__pycache__", "node_modules/**/*.tmp": "node_modules/p/d.tmp", "**/env/*.tmp": "env/e.tmp", "src/[id].ts": "src/[id].ts",
		"build/b.tmp": "!build/b.tmp", "build/*": "!build/b.tmp", "*.{log,pyc}": "!run.log src/__pycache__/m.pyc", "out": "out", "[id].ts": "src/[id].ts",
	} {
		entries, err := r.Select(t.Context(), pattern)
		must(t, err)
		equal(t, pathsOf(entries), want)
	}
	for pattern, want := range map[string]string{"run.lgo": "Did you mean run.log?", "x.tmp": "nothing matches", ".git/*": "git's own", "a[": "not a valid", "": "empty"} {
		_, err := r.Select(t.Context(), pattern)
		wantError(t, err, want)
	}
}

func TestList(t *testing.T) {
	r := workspace(t, tree{".gitignore": "*.log\n", "d/a.py": "123", "d/x.log": "1", "d/two\u2028lines/": ""})
	for args, want := range map[[2]string]string{
		{"d", ""}:     "d/a.py  3 B\n\"d/two\\u2028lines\"/\nTotal: 1 file (3 B) and 1 folder, without 1 that git ignores",
		{"", ".py"}:   "d/a.py  3 B\nTotal: 1 file (3 B)",
		{"*.py", ""}:  "d/a.py  3 B\nTotal: 1 file (3 B)",
		{"", "*.log"}: "d/x.log  1 B  (ignored by git)\nTotal: 1 file (1 B)",
		{"", "*.go"}:  "Nothing matches *.go. Total: 0 files",
	} {
		got, err := r.List(t.Context(), args[0], args[1])
		must(t, err)
		equal(t, got, want)
	}
	_, err := r.List(t.Context(), "", "../*")
	wantError(t, err, "leads out")
	for i := range maxListed + 5 {
		put(t, r, tree{fmt.Sprint("many/", i): "x"})
	}
	got, _ := r.List(t.Context(), "many", "")
	_, end, _ := strings.Cut(got, "[")
	equal(t, end, "5 more are not shown. Give a subfolder or a pattern]\nTotal: 105 files (105 B)")
}

func TestRead(t *testing.T) {
	r := workspace(t, tree{"a": "\ufeff1\r\n2\r\n3", "latin": "caf\xe9\n", "empty": "", "wide": "\xff\xfeh\x00i\x00\r\x00\n\x00",
		"bin": "a\x00b", "huge": strings.Repeat("x", maxText+1), "d/": ""})
	for _, c := range []struct {
		path        string
		from, lines int
		want        string
	}{
		{"a", 0, 0, "1\n2\n3"},
		{"a", 2, 1, "2\n[Lines 2-2 of 3. 1 line left: read on with from=3]"},
		{"a", -2, 0, "2\n3\n[Lines 2-3 of 3. 0 lines left]"},
		{"latin", 0, 0, "caf\ufffd\n[The file is not UTF-8: \ufffd stands for bytes that cannot be shown]"},
		{"empty", 0, 0, "[The file is empty]"},
		{"wide", 0, 0, "hi"},
	} {
		got, err := r.Read(c.path, c.from, c.lines)
		must(t, err)
		equal(t, got, c.want)
	}
	for path, want := range map[string]string{"bin": "binary", "huge": "too large", "d": "is a folder", "latn": "Did you mean latin?", "a": "only 3 lines"} {
		_, err := r.Read(path, 4, 0)
		wantError(t, err, want)
	}
}
