package files

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"golang.org/x/text/unicode/norm"
)

const (
	maxNearest     = 3
	maxNearestLook = 20_000 // entries
	leastLikeness  = 0.6
)

// Nearest returns up to three real paths that resemble a missing one, the likeliest first.
// They are all in the workspace, so that an error tells nothing of what is outside.
func (r Root) Nearest(missing string) []string {
	type candidate struct {
		path  string
		score float64
	}
	var found []candidate
	want, seen := fold(clip(r.Locate(strings.ReplaceAll(missing, `\`, "/")).Path, maxLineShown)), 0
	enter := func(f *folder, e fs.DirEntry) bool {
		// Of ignored folders, only those at the top: logs/ and build/ are often asked about.
		return (f.rel == "" || !f.ignores(e)) && !installed(f, e)
	}
	_ = r.walk(context.Background(), r.Locate("."), enter, func(f *folder) bool {
		for _, e := range f.entries[:min(len(f.entries), maxNearestLook)] {
			if score := likeness(path.Base(want), fold(e.Name())); score >= leastLikeness {
				p := path.Join(f.path, e.Name())
				found = append(found, candidate{p, score + levenshtein.Similarity(want, fold(p), nil)/4})
			}
		}
		seen += len(f.entries)
		return seen < maxNearestLook
	})
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	var paths []string
	for _, c := range found[:min(len(found), maxNearest)] {
		paths = append(paths, c.path)
	}
	return paths
}

// fold hides case, and the two ways to store a Korean syllable or an accent.
func fold(s string) string { return strings.ToLower(norm.NFC.String(s)) }

func likeness(want, name string) float64 {
	a, b := strings.TrimSuffix(want, path.Ext(want)), strings.TrimSuffix(name, path.Ext(name))
	whole := levenshtein.Similarity(want, name, nil)
	switch {
	case a == "" || b == "":
		return whole
	case a == b:
		return max(whole, 0.85)
	case min(len(a), len(b)) >= 3 && (strings.Contains(b, a) || strings.Contains(a, b)):
		return max(whole, leastLikeness)
	case levenshtein.Similarity(a, b, nil) < 0.5:
		return 0 // a shared ending alone makes no two names alike
	}
	return whole
}

func (r Root) missing(p Place) error {
	if _, err := os.Lstat(p.Real); os.IsPermission(err) {
		return cannot("reach", p.Path, err)
	}
	return fmt.Errorf("%s does not exist. %s", label(p.Path), r.suggest(p.Path))
}

func (r Root) suggest(path string) string {
	near := r.Nearest(path)
	if len(near) == 0 {
		return "No name here is like it. List the folder to see what is there"
	}
	for i := range near {
		near[i] = label(near[i])
	}
	return "Did you mean " + strings.Join(near, " or ") + "?"
}
