// Package ignore tells what git would ignore, without the git program and in a
// folder that is no repository too. It never reads git's index, so a tracked
// file that a rule matches counts as ignored.
//
// A walk calls Load for its first folder and Enter for each one below.
package ignore

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"
)

// Rules judge the entries of one folder. They never change, so goroutines may share them.
type Rules struct {
	dir     string
	prefix  string // from the top of the rules to dir: "" or "a/b/"
	sources []source
	matcher *gitignore.Matcher
}

// A source is one file of patterns and the folder, below the top, in which they hold.
type source struct {
	patterns []byte
	scope    string
}

// Load returns the rules for the entries of dir, with those of the repository above it.
// If that repository ignores dir itself, dir stands alone: whoever names it wants to see inside.
func Load(dir string) *Rules {
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	for above := dir; ; above = filepath.Dir(above) {
		if exists(filepath.Join(above, ".git")) {
			return LoadBelow(above, dir)
		}
		if above == filepath.Dir(above) {
			return top(dir)
		}
	}
}

// LoadBelow is Load for a folder in a workspace, whose rules hold even if it is no repository.
func LoadBelow(workspace, dir string) *Rules {
	rel, err := filepath.Rel(workspace, dir)
	if err != nil || !filepath.IsLocal(rel) {
		return Load(dir)
	}
	var r *Rules
	if exists(filepath.Join(workspace, ".git")) {
		r = top(workspace)
	} else {
		r = Load(workspace)
	}
	if rel == "." {
		return r
	}
	for name := range strings.SplitSeq(rel, string(filepath.Separator)) {
		if r.Ignores(name, true) {
			r = top(filepath.Join(r.dir, name))
		} else {
			r = r.Enter(name, nil)
		}
	}
	return r
}

// Ignores reports whether the entry with this name is ignored. ".git" always is.
// A link to a folder is not a folder.
func (r *Rules) Ignores(name string, isDir bool) bool {
	return name == ".git" || r.matcher != nil && r.matcher.MatchPath(r.prefix+name, isDir)
}

// Enter returns the rules for the entries of a subfolder. A nested repository has only its own.
// The subfolder's entries save two system calls; pass nil if they are not at hand.
func (r *Rules) Enter(name string, entries []fs.DirEntry) *Rules {
	sub := &Rules{r.dir + string(filepath.Separator) + name, r.prefix + name + "/", r.sources, r.matcher}
	has := func(file string) bool {
		if entries == nil {
			return exists(filepath.Join(sub.dir, file))
		}
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == file })
	}
	if has(".git") {
		return top(sub.dir)
	}
	if has(".gitignore") {
		sub.add(ownPatterns(sub.dir))
	}
	return sub
}

func top(dir string) *Rules {
	r := &Rules{dir: dir}
	git := gitDir(dir)
	var exclude []byte
	if git != "" {
		exclude = read(filepath.Join(git, "info", "exclude"))
	}
	r.add(read(excludesFile(dir, git)), exclude, ownPatterns(dir))
	return r
}

// add builds a new matcher, since other folders share the old one. Later patterns win.
func (r *Rules) add(files ...[]byte) {
	for _, patterns := range files {
		if len(patterns) > 0 {
			r.sources = append(slices.Clip(r.sources), source{patterns, strings.TrimSuffix(r.prefix, "/")})
		}
	}
	if len(r.sources) == 0 {
		return
	}
	r.matcher = gitignore.New("")
	for _, s := range r.sources {
		r.matcher.AddPatterns(s.patterns, s.scope)
	}
}

// ownPatterns reads a folder's .gitignore, unless it is a link, which git does not follow either.
func ownPatterns(dir string) []byte {
	file := filepath.Join(dir, ".gitignore")
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	return read(file)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
