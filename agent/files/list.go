package files

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

const (
	maxListed     = 100
	maxListCounts = 200_000 // entries looked at for the total
)

// List gives names, sizes and a total for what is in a folder at any depth, or for what matches pattern there.
// It leaves out what git ignores, unless path names it or nothing else matches.
func (r Root) List(ctx context.Context, path, pattern string) (string, error) {
	p := r.Locate(path)
	switch {
	case !p.Exists && pattern == "" && isGlob(path):
		return r.listMatching(ctx, ".", path)
	case !p.Exists:
		return "", r.missing(p)
	case !p.IsDir:
		info, err := os.Lstat(p.Real)
		if err != nil {
			return "", cannot("list", p.Path, err)
		}
		return listing([]Entry{entryOf(p.Path, info)}, 0, false), nil
	case pattern != "":
		return r.listMatching(ctx, p.Path, pattern)
	}
	entries, cut, err := r.Walk(ctx, path, maxListCounts)
	kept := withoutIgnored(entries)
	return listing(kept, len(entries)-len(kept), cut), err
}

func (r Root) listMatching(ctx context.Context, dir, pattern string) (string, error) {
	g, err := r.glob(dir, pattern)
	if err != nil {
		return "", err
	}
	// The caller has judged dir, and not the pattern.
	if g.base.Outside && !contains(r.Locate(dir).Real, g.base.Real) {
		return "", fmt.Errorf("%s leads out of the folder. Give %s as the path, and %s as the pattern", pattern, g.base.Path, g.pattern)
	}
	found, err := r.matching(ctx, g, false)
	if kept := withoutIgnored(found); len(kept) > 0 || err != nil {
		return listing(kept, len(found)-len(kept), false), err
	}
	if found, err = r.matching(ctx, g, true); len(found) > 0 || err != nil {
		return listing(found, 0, false), err
	}
	if !isGlob(pattern) && !strings.Contains(pattern, "/") {
		return r.listMatching(ctx, dir, "*"+pattern+"*") // ".py" or "test"
	}
	return fmt.Sprintf("Nothing matches %s. Total: 0 files", label(pattern)), nil
}

func withoutIgnored(entries []Entry) []Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return e.Ignored })
}

func listing(entries []Entry, ignored int, cut bool) string {
	var b strings.Builder
	shown := slices.SortedFunc(slices.Values(entries[:min(len(entries), maxListed)]), byPath)
	for _, e := range shown {
		b.WriteString(label(e.Path))
		switch {
		case e.IsDir:
			b.WriteString("/")
		case e.IsLink:
			b.WriteString("  (link)")
		default:
			b.WriteString("  " + size(e.Size))
		}
		if e.Ignored {
			b.WriteString("  (ignored by git)")
		}
		b.WriteString("\n")
	}
	if more := len(entries) - len(shown); more > 0 {
		fmt.Fprintf(&b, "[%d more are not shown. Give a subfolder or a pattern]\n", more)
	}
	var bytes int64
	folders := 0
	for _, e := range entries {
		if bytes += e.Size; e.IsDir {
			folders++
		}
	}
	b.WriteString("Total: ")
	if cut {
		b.WriteString("more than ")
	}
	fmt.Fprintf(&b, "%s (%s)", Count(len(entries)-folders, "file"), size(bytes))
	if folders > 0 {
		b.WriteString(" and " + Count(folders, "folder"))
	}
	if ignored > 0 {
		fmt.Fprintf(&b, ", without %d that git ignores", ignored)
	}
	return b.String()
}

func size(bytes int64) string { return humanize.Bytes(uint64(bytes)) }
