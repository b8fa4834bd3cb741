package agent

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestRecipes(t *testing.T) {
	const makefile = "build: a.o\n\tcc: x\nCC := cc\nLD ::= ld\n.PHONY: test\n%.o: %.c\na.o: a.c\ntest: X=1\ntest :\n# note: no\nlint:"
	targets := []string{"make build", "make test", "make lint"}
	for _, c := range []struct {
		file, text string
		want       []string
	}{
		{"Makefile", makefile, targets},
		{"makefile", "\ufeff" + strings.ReplaceAll(makefile, "\n", "\r\n"), targets},
		{"Makefile", makefile + strings.Repeat("\n", recipeBytes), nil},
		{"package.json", "\ufeff" + `{"scripts": {"test:unit": "jest", "x; rm y": "", "build": "tsc"}}`, []string{"npm run build", "npm run test:unit"}},
		{"package.json", `{"scripts": [`, nil},
		{"go.mod", "module m\n", []string{"go test ./...", "go build ./..."}},
		{"Cargo.toml", "[package]\n", []string{"cargo test", "cargo build"}},
		{"notes.txt", makefile, nil},
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, c.file), []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := recipes(dir); !slices.Equal(got, c.want) {
			t.Errorf("%s of %.40q: got %q", c.file, c.text, got)
		}
	}
}
