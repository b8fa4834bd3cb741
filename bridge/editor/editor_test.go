package editor

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	for text, want := range map[string]string{
		"./cmd/a.go:12:3: undefined":                   "[./cmd/a.go:12]",
		"    at run (/srv/app/index.js:7:11)":          "[/srv/app/index.js:7]",
		`  File "my app/보고서.py", line 40, in <module>`: "[my app/보고서.py:40]",
		"src/a.ts(3,9): error; Makefile:8: missing":    "[src/a.ts:3 Makefile:8]",
		`C:\src\a.cs:5과 ~/b.rs:6에서`:                    `[C:\src\a.cs:5 ~/b.rs:6]`,
		"at 12:30:01, 10.0.0.1:80, localhost:80":       "[]",
		"http://a.test:8080/x example.com:443 v1.2:3":  "[]",
	} {
		if got := fmt.Sprint(Find(text)); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestParse(t *testing.T) {
	for link, want := range map[string]Place{
		"file://host/a%20b/c.txt#L4": {"/a b/c.txt", 4, 0}, "file:///C:/a.go": {"C:/a.go", 0, 0}, "a.go:1:2": {"a.go", 1, 2},
		"vscode://file/a.go:1": {}, "file:": {},
	} {
		if got, ok := Parse(link); got != want || ok != (want != Place{}) {
			t.Errorf("%s: got %#v", link, got)
		}
	}
}

func TestArguments(t *testing.T) {
	for editor, want := range map[string]string{
		"/usr/bin/nvim": "/usr/bin/nvim|+7|/a {line}.go", "Code.exe -r": "Code.exe|-r|--goto|/a {line}.go:7:1",
		"ed": "ed|/a {line}.go", "vim {file} -c {line}": "vim|/a {line}.go|-c|7",
	} {
		if got := strings.Join(Arguments(strings.Fields(editor), Place{Path: "/a {line}.go", Line: 7}), "|"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestLocate(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"a.go", "sub/a.go", "top.go", "x/only.go", "node_modules/only.go", "x/two.go", "y/two.go"} {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil || os.WriteFile(path, nil, 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	for path, want := range map[string]string{
		"a.go": "sub/a.go", "top.go": "top.go", "only.go": "x/only.go", "~/a.go": "a.go", "two.go": "2 files", "nly.go": "no file",
	} {
		found, err := Query{Place: Place{Path: path}, Dir: filepath.Join(root, "sub"), Root: root}.Locate(root)
		if err == nil && found.Path != filepath.Join(root, want) || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %s and %v, want %s", path, found.Path, err, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add(`a.go:1:2 File "b", line 3 c.ts(4,5)`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, m := range Find(text) {
			if !strings.Contains(text[m.From:m.To], m.Path) {
				t.Errorf("%+v is not in %q", m, text)
			}
		}
	})
}
