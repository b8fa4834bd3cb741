package files

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A tree maps paths to contents. "-> target" is a link, and a path with a last slash is a folder.
type tree map[string]string

func workspace(t testing.TB, files tree) Root {
	t.Helper()
	dir := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CONFIG_HOME"} {
		t.Setenv(name, filepath.Join(dir, "home"))
	}
	r := Root{filepath.Join(dir, "w")}
	must(t, os.Mkdir(r.Dir, 0o755))
	put(t, r, files)
	return r
}

func put(t testing.TB, r Root, files tree) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(r.Dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		if target, ok := strings.CutPrefix(text, "-> "); ok {
			_ = os.Remove(path)
			must(t, os.Symlink(filepath.FromSlash(target), path))
		} else if namesFolder(name) {
			must(t, os.MkdirAll(path, 0o755))
		} else {
			must(t, os.WriteFile(path, []byte(text), 0o644))
		}
	}
}

// snapshot has the files, links and empty folders of the workspace and of what is beside it.
func snapshot(t testing.TB, r Root) tree {
	t.Helper()
	files := tree{}
	must(t, filepath.WalkDir(filepath.Dir(r.Dir), func(path string, e fs.DirEntry, err error) error {
		rel, _ := filepath.Rel(r.Dir, path)
		rel = filepath.ToSlash(rel)
		if target, notLink := os.Readlink(path); notLink == nil {
			files[rel] = "-> " + filepath.ToSlash(target)
		} else if e.Type().IsRegular() {
			data, _ := os.ReadFile(path)
			files[rel] = string(data)
		} else if below, _ := os.ReadDir(path); e.IsDir() && len(below) == 0 && rel != "." {
			files[rel+"/"] = ""
		}
		return err
	}))
	return files
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantTree(t testing.TB, r Root, want tree) {
	t.Helper()
	if got := snapshot(t, r); !maps.Equal(got, want) {
		t.Errorf("the files are\n%q, want\n%q", got, want)
	}
}

func wantError(t testing.TB, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("the error is %v, want one with %q", err, part)
	}
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

// applied is for applied(t)(r.Write(...)).
func applied(t testing.TB) func(*Change, error) *Change {
	return func(c *Change, err error) *Change {
		t.Helper()
		must(t, err)
		must(t, c.Apply(t.Context()))
		return c
	}
}

func pathsOf(entries []Entry) string {
	var paths []string
	for _, e := range entries {
		if e.Ignored {
			e.Path = "!" + e.Path
		}
		paths = append(paths, e.Path)
	}
	return strings.Join(paths, " ")
}
