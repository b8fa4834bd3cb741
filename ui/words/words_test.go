package words

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"agentzero/bridge/testkit"
)

// literal returns the value of a string, or of a sum of strings.
func literal(e ast.Expr) (string, bool) {
	switch e := e.(type) {
	case *ast.BasicLit:
		s, err := strconv.Unquote(e.Value)
		return s, err == nil && e.Kind == token.STRING
	case *ast.BinaryExpr:
		x, okX := literal(e.X)
		y, okY := literal(e.Y)
		return x + y, okX && okY
	}
	return "", false
}

// walk visits every node of the program's source, less its tests.
func walk(t *testing.T, visit func(where token.Position, n ast.Node)) {
	t.Helper()
	files := token.NewFileSet()
	for _, top := range []string{"app", "ui", "agent", "bridge"} {
		err := filepath.WalkDir(filepath.Join(testkit.Root(), top), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
			for n := range ast.Preorder(file) {
				visit(files.Position(n.Pos()), n)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestEveryKeyHasKoreanAndEveryKoreanItsKey(t *testing.T) {
	written := map[string]bool{}
	walk(t, func(where token.Position, n ast.Node) {
		call, ok := n.(*ast.CallExpr)
		if !ok || types.ExprString(call.Fun) != "words.T" && (types.ExprString(call.Fun) != "T" || filepath.Base(filepath.Dir(where.Filename)) != "words") {
			return
		}
		key, ok := literal(call.Args[0])
		if written[key] = true; !ok {
			t.Errorf("%s: words.T needs a string literal", where)
		} else if korean()[key] == "" {
			t.Errorf("%s: no Korean in assets/words for %q", where, key)
		}
	})
	for english := range korean() {
		if !written[english] {
			t.Errorf("assets/words has %q, which the window no longer says", english)
		}
	}
}

var verb = regexp.MustCompile(`%(?:\[(\d+)\])?[-+#0-9.]*([a-z%])`)

func arguments(format string) []string {
	var args []string
	next := 1
	for _, v := range verb.FindAllStringSubmatch(format, -1) {
		if v[2] == "%" {
			continue
		}
		if n, err := strconv.Atoi(v[1]); err == nil {
			next = n
		}
		args = append(args, fmt.Sprint(next, v[2]))
		next++
	}
	slices.Sort(args)
	return slices.Compact(args)
}

func TestKoreanTakesTheSameArguments(t *testing.T) {
	for english, ko := range korean() {
		if !slices.Equal(arguments(english), arguments(ko)) {
			t.Errorf("%q takes %v, but %q takes %v", english, arguments(english), ko, arguments(ko))
		}
	}
}

func TestLanguages(t *testing.T) {
	defer Use("en")
	for tag, want := range map[string]string{"ko": "10라운드 중 3번째", "KO-kr": "10라운드 중 3번째", "en": "Round 3 of 10", "de-DE": "Round 3 of 10"} {
		Use(tag)
		if got := T("Round %d of %d", 3, 10); got != want {
			t.Errorf("%s: got %q, want %q", tag, got, want)
		}
	}
}
