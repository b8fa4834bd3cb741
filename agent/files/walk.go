package files

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"agentzero/agent/ignore"
)

// Entry is a file, a folder or a link. A link is never followed, so it is no folder.
type Entry struct {
	Path                               string
	Size                               int64
	Modified                           time.Time
	IsDir, Executable, Ignored, IsLink bool
}

func entryOf(path string, info fs.FileInfo) Entry {
	mode := info.Mode()
	e := Entry{Path: path, Modified: info.ModTime(), IsDir: mode.IsDir(), IsLink: mode&fs.ModeSymlink != 0}
	if mode.IsRegular() {
		e.Size, e.Executable = info.Size(), mode&0o111 != 0
	}
	return e
}

// A folder is one stop of a walk.
type folder struct {
	path, abs string
	rel       string // below the walk's start, with forward slashes
	entries   []fs.DirEntry
	rules     *ignore.Rules // nil in an ignored folder
}

func (f *folder) ignores(e fs.DirEntry) bool {
	return f.rules == nil || f.rules.Ignores(e.Name(), e.IsDir())
}

func (f *folder) entry(e fs.DirEntry) (Entry, bool) {
	info, err := e.Info()
	if err != nil {
		return Entry{}, false // it has gone since
	}
	entry := entryOf(path.Join(f.path, e.Name()), info)
	entry.Ignored = f.ignores(e)
	return entry, true
}

func notIgnored(f *folder, e fs.DirEntry) bool { return !f.ignores(e) }

// walk visits folders breadth first until visit returns false, and goes into those that enter picks.
// It leaves out .git, and passes over a subfolder that cannot be read.
func (r Root) walk(ctx context.Context, start Place, enter func(*folder, fs.DirEntry) bool, visit func(*folder) bool) error {
	queue := []*folder{{path: start.Path, abs: start.Real, rules: ignore.LoadBelow(r.top(), start.Real)}}
	for ; len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
		f := queue[0]
		queue[0] = nil
		entries, err := os.ReadDir(f.abs)
		if err != nil && f.rel == "" {
			return cannot("list", start.Path, err)
		}
		if f.rel != "" && f.rules != nil {
			f.rules = f.rules.Enter(path.Base(f.rel), entries)
		}
		f.entries = entries[:0]
		for _, e := range entries {
			if e.Name() == ".git" {
				continue
			}
			f.entries = append(f.entries, e)
			if e.IsDir() && enter(f, e) {
				sub := &folder{path: path.Join(f.path, e.Name()), abs: filepath.Join(f.abs, e.Name()), rel: path.Join(f.rel, e.Name())}
				if !f.ignores(e) {
					sub.rules = f.rules
				}
				queue = append(queue, sub)
			}
		}
		if !visit(f) {
			break
		}
	}
	return ctx.Err()
}

// Walk lists what is in dir, breadth first and sorted in each folder, up to limit entries (0 for all).
// It never lists .git. What git ignores is listed as Ignored, but not entered.
func (r Root) Walk(ctx context.Context, dir string, limit int) (entries []Entry, cut bool, err error) {
	start := r.Locate(dir)
	if !start.Exists {
		return nil, false, r.missing(start)
	} else if !start.IsDir {
		return nil, false, fmt.Errorf("%s is a file, not a folder. Read it instead", start.Path)
	}
	err = r.walk(ctx, start, notIgnored, func(f *folder) bool {
		for _, e := range f.entries {
			if cut = limit > 0 && len(entries) == limit; cut {
				return false
			}
			if entry, ok := f.entry(e); ok {
				entries = append(entries, entry)
			}
		}
		return true
	})
	return entries, cut, err
}

// installed reports whether a folder holds packages that a tool has put there.
func installed(f *folder, e fs.DirEntry) bool {
	return e.Name() == "node_modules" || exists(filepath.Join(f.abs, e.Name(), "pyvenv.cfg"))
}
