//go:build unix

package undo

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var somePath = rapid.SampledFrom([]string{"a", "b", "\xff", "a/a", "a/b", "b/a", "a/a/a"})

// scramble does a few things to a folder. Those that do not fit its state just fail.
func scramble(t *rapid.T, dir string, serial *int) {
	root := must(os.OpenRoot(dir))
	defer root.Close()
	for range rapid.IntRange(0, 4).Draw(t, "acts") {
		*serial++
		path := somePath.Draw(t, "path")
		switch rapid.SampledFrom([]string{"write", "write", "mkdir", "remove", "rename", "chmod", "link"}).Draw(t, "act") {
		case "write":
			_ = root.MkdirAll(filepath.Dir(path), 0o755)
			_ = root.WriteFile(path, fmt.Appendf(nil, "%04d", *serial), 0o644)
		case "mkdir":
			_ = root.MkdirAll(path, 0o755)
		case "remove":
			_ = root.RemoveAll(path)
		case "rename":
			_ = root.Rename(path, somePath.Draw(t, "to"))
		case "chmod":
			_ = root.Chmod(path, rapid.SampledFrom([]fs.FileMode{0o700, 0o750}).Draw(t, "mode"))
		case "link":
			_ = root.Symlink(somePath.Draw(t, "to"), path)
		}
	}
}

func differing(a, b map[string]string) (paths []string) {
	for _, m := range []map[string]string{a, b} {
		for path := range m {
			if a[path] != b[path] {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func TestNothingOfTheUsersIsLostAndAnUndoCanBeUndone(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		ctx, root, store, serial := context.Background(), outer.TempDir(), Open(outer.TempDir()), 0
		scramble(t, root, &serial)
		scramble(t, root, &serial)
		first := picture(root)
		theirs := map[string]string{} // each path that the user touched, as they last left it
		for range rapid.IntRange(1, 4).Draw(t, "steps") {
			before, st := picture(root), must(store.Begin(ctx, "r", root, nil))
			scramble(t, root, &serial)
			if rapid.Bool().Draw(t, "overlap") {
				other := must(store.Begin(ctx, "r", root, []string{somePath.Draw(t, "also")}))
				scramble(t, root, &serial)
				must(other.End(ctx))
			}
			c, after := must(st.End(ctx)), picture(root)
			if quiet := len(c.Added)+len(c.Changed)+len(c.Removed) == 0; quiet != maps.Equal(before, after) {
				t.Fatalf("%s for %q to %q", show(c), before, after)
			}
			if rapid.Bool().Draw(t, "user") {
				scramble(t, root, &serial)
				now := picture(root)
				for _, path := range differing(after, now) {
					theirs[path] = now[path]
				}
			}
		}
		last, plan := picture(root), must(store.Plan("r"))
		out, now := must(plan.Apply(ctx)), picture(root)
		if !slices.Equal(out.Restored, plan.Restore) || !slices.Equal(out.Removed, plan.Remove) {
			t.Fatalf("planned %+v, did %+v", plan, out)
		}
		if len(theirs) == 0 && (!maps.Equal(first, now) || out.LeftAlone != nil) {
			t.Fatalf("got %q, want %q: %+v", now, first, out)
		}
		for _, path := range differing(last, now) {
			want, touched := theirs[path]
			if !touched {
				want = first[path]
			}
			// A folder may come back to hold the user's files.
			if now[path] != want && (want != "" || now[path][0] != 'd') {
				t.Fatalf("%q went from %q to %q, not %q", path, last[path], now[path], want)
			}
		}
		for _, path := range differing(first, now) {
			_, touched := theirs[path]
			named := slices.ContainsFunc(out.LeftAlone, func(l Left) bool { return strings.TrimSuffix(l.Path, "/") == path })
			if !touched && !named && (now[path] == "" || now[path][0] != 'd') {
				t.Fatalf("%q stays %q without a word: %+v", path, now[path], out)
			}
		}
		if again := must(must(store.Plan("r")).Apply(ctx)); again.ID != "" {
			t.Fatalf("a second undo did %+v", again)
		}
		if out.ID != "" {
			if redo := must(must(store.Plan(out.ID)).Apply(ctx)); !maps.Equal(picture(root), last) {
				t.Fatalf("got %q, want %q: %+v", picture(root), last, redo)
			}
		}
	})
}
