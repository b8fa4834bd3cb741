//go:build unix

package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestModes(t *testing.T) {
	r := workspace(t, tree{"run": "a", "locked": "a"})
	mode := func(name string) fs.FileMode {
		info, err := os.Stat(filepath.Join(r.Dir, name))
		must(t, err)
		return info.Mode()
	}
	must(t, os.Chmod(filepath.Join(r.Dir, "run"), 0o640))
	applied(t)(r.MakeExecutable([]string{"run"}))
	applied(t)(r.Edit(t.Context(), "run", "a", "b", false))
	applied(t)(r.Copy([]Move{{"run", "copy"}}))
	equal(t, mode("run"), 0o750)
	equal(t, mode("copy"), 0o750)
	_, err := r.MakeExecutable([]string{"run"})
	wantError(t, err, "executable already")

	defer syscall.Umask(syscall.Umask(0o027))
	applied(t)(r.Write("new", "a"))
	equal(t, mode("new"), 0o640)

	must(t, os.Chmod(filepath.Join(r.Dir, "locked"), 0o444))
	_, err = r.Write("locked", "b")
	wantError(t, err, "read-only")
}

func TestAFIFOBlocksNothing(t *testing.T) {
	r := workspace(t, tree{"d/a": "x"})
	must(t, syscall.Mkfifo(filepath.Join(r.Dir, "d", "pipe"), 0o600))
	must(t, syscall.Mkfifo(filepath.Join(r.Dir, ".gitignore"), 0o600))
	_, err := r.Text("d/pipe")
	wantError(t, err, "is a pipe")
	_, err = r.Pack([]string{"d"}, "d.tar")
	wantError(t, err, "is a pipe")
	found, err := r.Search(t.Context(), Query{Text: "x"})
	must(t, err)
	equal(t, found.Total, 1)
	c, err := r.Copy([]Move{{"d", "e"}})
	must(t, err)
	wantError(t, c.Apply(t.Context()), "is a pipe")
	applied(t)(r.Delete([]string{"d", ".gitignore"}))
	wantTree(t, r, tree{})
}
