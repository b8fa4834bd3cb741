package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"agentzero/agent/ignore"
)

// Select returns what a path or a glob names, sorted, with what git ignores.
// A glob with no slash matches at any depth, as does a bare name that is not at the top;
// "./*.tmp" matches only at the top, and a last slash only folders. It never looks in .git,
// nor in node_modules or a virtualenv unless the pattern names it.
func (r Root) Select(ctx context.Context, pattern string) ([]Entry, error) {
	if pattern == "" {
		return nil, errors.New("the path is empty. Give a path, or a pattern such as *.txt")
	}
	p := r.locate(pattern, false)
	if inGit(p.Path) {
		return nil, fmt.Errorf("%s is git's own. Use a git command", p.Path)
	}
	if info, err := os.Lstat(p.Real); err == nil {
		e := entryOf(p.Path, info)
		e.Ignored = !p.Outside && r.ignored(p)
		return []Entry{e}, nil
	}
	g, err := r.glob(".", pattern)
	if err != nil {
		return nil, err
	}
	found, err := r.matching(ctx, g, true)
	if !g.base.Outside && r.ignored(g.base) {
		for i := range found {
			found[i].Ignored = true
		}
	}
	if err == nil && len(found) == 0 {
		err = fmt.Errorf("nothing matches %s. %s", label(pattern), r.suggest(strings.ReplaceAll(pattern, "*", "")))
	}
	return found, err
}

func (r Root) ignored(p Place) bool {
	top := r.top()
	rel, _ := below(top, p.Real)
	rules, names := ignore.Load(top), strings.Split(rel, separator)
	for i, name := range names {
		if name != "." && rules.Ignores(name, p.IsDir || i < len(names)-1) {
			return true
		}
		rules = rules.Enter(name, nil)
	}
	return false
}

func inGit(p string) bool {
	return strings.Contains("/"+strings.ToLower(filepath.ToSlash(p))+"/", "/.git/")
}

func isGlob(s string) bool { return strings.ContainsAny(s, "*?[{") }

// A glob is a pattern for the paths below a folder.
type glob struct {
	base     Place
	pattern  string
	onlyDirs bool
}

func (r Root) glob(dir, pattern string) (glob, error) {
	text, onlyDirs := strings.CutSuffix(filepath.ToSlash(pattern), "/")
	base, rest := ".", "**/"+text
	if strings.Contains(text, "/") {
		base, rest = doublestar.SplitPattern(text)
	}
	if !doublestar.ValidatePattern(rest) {
		return glob{}, fmt.Errorf("%s is not a valid pattern. Write it like *.txt or src/**/*.go", label(pattern))
	}
	return glob{r.Locate(absolute(absolute(r.top(), dir), base)), rest, onlyDirs}, nil
}

func (g glob) matches(f *folder, e fs.DirEntry) bool {
	// A name such as [id].tsx is meant as it stands.
	return (e.IsDir() || !g.onlyDirs) && (g.pattern == "**/"+e.Name() || doublestar.MatchUnvalidated(g.pattern, path.Join(f.rel, e.Name())))
}

func (g glob) enters(f *folder, e fs.DirEntry) bool {
	if !strings.Contains(g.pattern, "**") && strings.Count(path.Join(f.rel, e.Name()), "/") >= strings.Count(g.pattern, "/") {
		return false
	}
	return strings.Contains("/"+g.pattern, "/"+e.Name()+"/") || !installed(f, e)
}

func (r Root) matching(ctx context.Context, g glob, inIgnored bool) (found []Entry, err error) {
	if !g.base.IsDir {
		return nil, nil
	}
	enter := func(f *folder, e fs.DirEntry) bool { return (inIgnored || !f.ignores(e)) && g.enters(f, e) }
	err = r.walk(ctx, g.base, enter, func(f *folder) bool {
		for _, e := range f.entries {
			if !g.matches(f, e) {
				continue
			}
			if entry, ok := f.entry(e); ok {
				found = append(found, entry)
			}
		}
		return true
	})
	slices.SortFunc(found, byPath)
	return found, err
}

func byPath(a, b Entry) int { return strings.Compare(a.Path, b.Path) }
