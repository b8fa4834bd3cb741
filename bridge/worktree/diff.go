package worktree

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
)

// diffing holds git's diff to one form. A file over the threshold counts as binary.
var diffing = []string{
	"-c", "core.bigFileThreshold=16m", "diff", "--raw", "--numstat", "-z", "--find-renames", "--no-ext-diff", "--no-textconv", "--no-color",
	"--no-relative", "--src-prefix=a/", "--dst-prefix=b/", "--submodule=short", "--ignore-submodules=dirty",
}

// base is the newest commit that the worktree shares with the user's branch.
func (t Tree) base(ctx context.Context) (string, error) {
	g := t.git(ctx)
	args := []string{"merge-base", t.repo.git(ctx).commit("HEAD"), "HEAD"}
	if merging := g.commit("MERGE_HEAD"); merging != "" {
		args = append(args, merging)
	}
	base, err := g.line(args...)
	if exited(err, 1) {
		err = phrase.Errorf("work.unrelated", "%s shares no commit with the workspace's branch: switch back to the branch that it started from", t.Name())
	}
	return base, err
}

// Changes are what the worktree has done, committed or not, that the user's branch lacks.
func (t Tree) Changes(ctx context.Context) ([]roster.FileChange, error) { return t.changes(ctx, "-U3") }

func (t Tree) changes(ctx context.Context, options ...string) ([]roster.FileChange, error) {
	g, remove, err := t.scratch(ctx)
	if err != nil {
		return nil, err
	}
	defer remove()
	base, err := t.base(ctx)
	if err != nil {
		return nil, err
	}
	_ = g.do("add", "--intent-to-add", "--ignore-errors", ".") // a file may go while git reads the folder
	out, err := g.raw(slices.Concat(diffing, options, []string{base, "--"})...)
	return parseDiff(out), err
}

// Look sums the changes up.
func (t Tree) Look(ctx context.Context) (roster.Work, error) {
	work := roster.Work{Dir: t.Dir, Branch: t.Branch, Missing: !exists(t.Dir)}
	if work.Missing {
		return work, nil
	}
	files, err := t.changes(ctx)
	stamp := sha256.New()
	for _, f := range files {
		work.Files, work.Added, work.Removed = work.Files+1, work.Added+f.Added, work.Removed+f.Removed
		_, _ = fmt.Fprintln(stamp, f)
		if info, err := os.Lstat(filepath.Join(t.Dir, f.Path)); err == nil {
			_, _ = fmt.Fprintln(stamp, info.Size(), info.ModTime().UnixNano())
		}
	}
	work.Stamp = fmt.Sprintf("%x", stamp.Sum(nil)[:8])
	return work, err
}

// parseDiff reads git's three lists of the same files: their kinds, their counts and, if asked for, their patches.
func parseDiff(out string) (files []roster.FileChange) {
	next := func() (field string) {
		field, out, _ = strings.Cut(out, "\x00")
		return field
	}
	var twice []bool // a file that has become a link, or the reverse, has two patches
	for strings.HasPrefix(out, ":") {
		entry := next()
		kind := entry[strings.LastIndexByte(entry, ' ')+1:]
		f := roster.FileChange{Kind: roster.Modified, Path: next()}
		switch {
		case strings.HasPrefix(kind, "R"):
			f.Kind, f.From, f.Path = roster.Renamed, f.Path, next()
		case kind == "A", kind == "D":
			f.Kind = roster.ChangeKind(kind)
		}
		files, twice = append(files, f), append(twice, kind == "T")
	}
	for i := range files {
		added, rest, _ := strings.Cut(next(), "\t")
		removed, path, _ := strings.Cut(rest, "\t")
		if path == "" { // a rename's two paths follow
			next()
			next()
		}
		files[i].Added, _ = strconv.Atoi(added)
		files[i].Removed, _ = strconv.Atoi(removed)
		files[i].Binary = added == "-"
	}
	out = strings.TrimPrefix(out, "\x00")
	patch := func() (text string) {
		end := strings.Index(out, "\ndiff --git ") + 1
		if end == 0 {
			end = len(out)
		}
		text, out = out[:end], out[end:]
		return text
	}
	for i := range files {
		if files[i].Patch = patch(); twice[i] {
			files[i].Patch += patch()
		}
	}
	return files
}

// Patch joins the files' patches.
func Patch(files []roster.FileChange) string {
	var all strings.Builder
	for _, f := range files {
		all.WriteString(f.Patch)
	}
	return all.String()
}

// Sum counts changes in words, such as "2 files, +10 -3".
func Sum(files []roster.FileChange) phrase.Phrase {
	var added, removed int
	for _, f := range files {
		added, removed = added+f.Added, removed+f.Removed
	}
	if len(files) == 1 {
		return phrase.New("work.sum_one", "1 file, +%d -%d", added, removed)
	}
	return phrase.New("work.sum", "%d files, +%d -%d", len(files), added, removed)
}

// few names the first of some paths.
func few(paths []string) string {
	const most = 8
	if len(paths) > most {
		return strings.Join(paths[:most], ", ") + ", …"
	}
	return strings.Join(paths, ", ")
}
