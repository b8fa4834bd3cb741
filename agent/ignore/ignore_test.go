package ignore

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func tree(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	t.Setenv("HOME", filepath.Join(dir, "home"))
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_GLOBAL", "")
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func kept(r *Rules, dir, prefix string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		switch sub := filepath.Join(dir, e.Name()); {
		case r.Ignores(e.Name(), e.IsDir()), e.Name() == ".gitignore":
		case e.IsDir():
			below, _ := os.ReadDir(sub)
			paths = append(paths, kept(r.Enter(e.Name(), below), sub, prefix+e.Name()+"/")...)
		default:
			paths = append(paths, prefix+e.Name())
		}
	}
	return paths
}

func TestRulesOfEverySource(t *testing.T) {
	dir := tree(t, map[string]string{
		"home/.gitconfig": "[include]\n\tpath = more\n", "home/more": "[Core]\r\n\texcludesFile = \"~/my ignore\"\r\n",
		"home/my ignore":      "*.swp\nbuild\n",
		"r/.git/info/exclude": "private\n",
		"r/.gitignore":        "\ufeff*.log\r\n!build\r\n/top\r\nout/\r\n",
		"r/a.log":             "", "r/a.swp": "", "r/private": "", "r/top": "", "r/build/x": "", "r/out/y": "", "r/out/z.txt": "",
		"r/s/.gitignore": "!keep.log\n/own\n", "r/s/keep.log": "", "r/s/b.log": "", "r/s/own": "", "r/s/top": "", "r/s/out": "", "r/s/d/own": "",
		"r/nested/.git/HEAD": "", "r/nested/n.log": "", "r/nested/n.swp": "",
		"r/.git/worktrees/w/commondir": "../..\n", "w/.git": "gitdir: ../r/.git/worktrees/w\n", "w/private": "", "w/a": "",
		"plain/.gitignore": "*.o\n", "plain/s/a.o": "", "plain/s/a.c": "",
	})
	for start, want := range map[string]string{
		"r":     "build/x nested/n.log s/d/own s/keep.log s/out s/top",
		"r/s":   "d/own keep.log out top",
		"r/out": "y z.txt",
		"w":     "a",
		"plain": "s/a.c",
	} {
		at := filepath.Join(dir, start)
		if got := kept(Load(at), at, ""); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("from %s: kept %q, want %s", start, got, want)
		}
	}
	if !LoadBelow(filepath.Join(dir, "plain"), filepath.Join(dir, "plain", "s")).Ignores("a.o", false) {
		t.Error("the rules of a workspace that is no repository do not reach its subfolder")
	}
}
