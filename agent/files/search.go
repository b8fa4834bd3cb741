package files

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

const (
	defaultMatches = 50
	batchSize      = 128 // files that a worker takes at once
)

// Query is a search for the lines that hold a text.
type Query struct {
	Text                    string
	Path                    string // a file, a folder or a glob; by default the workspace
	Regex, IgnoreCase, Word bool
	Limit                   int // of the matches listed; by default 50
	// Skip is asked about each file that has a match, one at a time. What it skips is not counted.
	Skip func(path string) bool
	// Instead may give a text to search in place of a file's own. It is asked about every file, from several goroutines.
	Instead func(path string) (text string, given bool)
}

// Match is a line, cut to the part around the match if it is long.
type Match struct {
	Path string
	Line int
	Text string
}

// Found has the first matches by path and line, and the exact numbers of lines and files that match.
type Found struct {
	Matches      []Match
	Total, Files int
	Unread       int // files that could not be read
}

func (f Found) String() string {
	var b strings.Builder
	for _, m := range f.Matches {
		fmt.Fprintf(&b, "%s:%d: %s\n", label(m.Path), m.Line, m.Text)
	}
	if f.Total == 0 {
		b.WriteString("No line matches")
	} else {
		fmt.Fprintf(&b, "Total: %s in %s", Count(f.Total, "matching line"), Count(f.Files, "file"))
	}
	if len(f.Matches) < f.Total {
		fmt.Fprintf(&b, ". Only the first %d are shown", len(f.Matches))
	}
	if f.Unread > 0 {
		fmt.Fprintf(&b, ". %s could not be read", Count(f.Unread, "file"))
	}
	return b.String()
}

// Search finds lines. In a folder it passes over links, binary files, .git and what git ignores.
func (r Root) Search(ctx context.Context, q Query) (found Found, err error) {
	m, err := newMatcher(q)
	if err != nil {
		return found, err
	}
	s := search{matcher: m, instead: q.Instead, limit: cmp.Or(max(q.Limit, 0), defaultMatches)}
	trim := func() {
		slices.SortFunc(found.Matches, func(a, b Match) int { return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line) })
		if len(found.Matches) >= s.limit {
			found.Matches = found.Matches[:s.limit]
			s.last.Store(new(found.Matches[s.limit-1].Path))
		}
	}
	s.hit = func(path string, lines int, first []Match) {
		if q.Skip != nil && q.Skip(path) {
			return
		}
		found.Total += lines
		found.Files++
		if found.Matches = append(found.Matches, first...); len(found.Matches)/2 > s.limit {
			trim()
		}
	}
	switch p := r.Locate(q.Path); {
	case p.IsDir:
		err = s.tree(ctx, r, glob{base: p, pattern: "**"}, false)
	case p.Exists:
		err = s.one(ctx, r, p)
	case isGlob(q.Path):
		var g glob
		if g, err = r.glob(".", q.Path); err == nil && (!g.base.IsDir || g.base.Outside && !p.Outside) {
			err = r.missing(g.base)
		} else if err == nil {
			err = s.tree(ctx, r, g, false)
		}
	default:
		err = r.missing(p)
	}
	trim()
	found.Unread = int(s.unread.Load())
	return found, err
}

// A search has one goroutine that walks, and one for each core that reads.
type search struct {
	*matcher
	instead func(path string) (string, bool)
	limit   int
	last    atomic.Pointer[string] // no match in a later path can make the list
	unread  atomic.Int64
	mu      sync.Mutex
	hit     func(path string, lines int, first []Match) // called under mu
}

func (s *search) one(ctx context.Context, r Root, p Place) error {
	f, _, err := r.open(p)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := (&scanner{search: s}).file(ctx, f, "", p.Path); err != nil {
		return cannot("search", p.Path, err)
	}
	return nil
}

func (s *search) tree(ctx context.Context, r Root, g glob, onlyOwn bool) error {
	var root *os.Root
	err := r.at(g.base.Real, func(above *os.Root, name string) (err error) {
		root, err = above.OpenRoot(name)
		return err
	})
	if err != nil {
		return cannot("search", g.base.Path, err)
	}
	defer root.Close()
	batches := make(chan folder, 256)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			sc := &scanner{search: s}
			for f := range batches {
				sc.batch(ctx, root, g, &f)
			}
		})
	}
	enter := func(f *folder, e fs.DirEntry) bool { return !f.ignores(e) && (!onlyOwn || !installed(f, e)) }
	err = r.walk(ctx, g.base, enter, func(f *folder) bool {
		for entries := range slices.Chunk(f.entries, batchSize) {
			batch := *f
			batch.entries = entries
			batches <- batch
		}
		return true
	})
	close(batches)
	workers.Wait()
	return cmp.Or(err, ctx.Err())
}

func (sc *scanner) batch(ctx context.Context, root *os.Root, g glob, f *folder) {
	dir, dirErr := root.OpenRoot(path.Clean(f.rel))
	if dirErr == nil {
		defer dir.Close()
	}
	for _, e := range f.entries {
		if !e.Type().IsRegular() || g.pattern != "**" && !g.matches(f, e) || f.ignores(e) || ctx.Err() != nil {
			continue
		}
		err := dirErr
		if err == nil {
			var file *os.File
			if file, err = dir.OpenFile(e.Name(), readFlags, 0); err == nil {
				err = sc.file(ctx, file, f.path, e.Name())
				_ = file.Close()
			}
		}
		if err != nil && err != errBinary && !os.IsNotExist(err) { //nolint:errorlint // never wrapped
			sc.unread.Add(1)
		}
	}
}
