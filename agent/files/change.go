package files

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentzero/bridge/phrase"
)

const (
	maxDiff       = 64_000 // bytes
	maxDiffPlaces = 500    // in one file, since udiff counts the lines from the top for each
)

// ErrStale is in Apply's error when a file or a link is not as it was when the Change was prepared.
var ErrStale = errors.New("changed since this was prepared")

// Change is prepared, and has had no effect yet.
type Change struct {
	Summary phrase.Phrase // one line for the card
	Diff    string        // a unified diff for text, else a line for each path; it says so if it is cut
	Paths   []string      // all that it touches, sources too
	Read    []string      // those of them that it only copies, packs or unpacks
	// Outside is set if a path leads out of the workspace, or into a .git, where a written hook or setting runs code.
	Outside     bool
	Destructive bool // it deletes

	root   Root
	guards []guard
	steps  []step
	held   int // bytes of text
	shown  strings.Builder
	hidden int // lines that did not fit in shown
}

// A guard is how a path was when the Change was prepared.
type guard struct {
	Place
	through bool
	stamp   stamp
}

type step struct {
	verb, path string
	do         func(*applying) error
}

func (c *Change) step(verb string, p Place, do func(*applying) error) {
	c.steps = append(c.steps, step{verb, p.Path, do})
}

func (c *Change) guard(p Place, through bool, s stamp) {
	c.guards = append(c.guards, guard{p, through, s})
	c.Paths = append(c.Paths, p.Path)
	if c.Outside = c.Outside || p.Outside; !c.Outside && inGit(p.Real) {
		rel, _ := below(c.root.top(), p.Real)
		c.Outside = inGit(rel)
	}
}

// source guards something that must exist. What is reached through a link is only read.
func (c *Change) source(p Place, through bool) error {
	if !p.Exists {
		return c.root.missing(p)
	}
	if c.guard(p, through, stampAt(p.Real)); through {
		c.Read = append(c.Read, p.Path)
	}
	return nil
}

// vacant guards a place where something is to be made.
func (c *Change) vacant(p Place, through bool) error {
	if p.Exists {
		return fmt.Errorf("%s exists already, and is not overwritten. Choose another name", label(p.Path))
	}
	parent := filepath.Dir(p.Real)
	for !exists(parent) && parent != filepath.Dir(parent) {
		parent = filepath.Dir(parent)
	}
	if info, err := os.Stat(parent); err != nil || !info.IsDir() {
		return fmt.Errorf("cannot make %s: %s is not a folder. Choose another path", label(p.Path), c.root.Locate(parent).Path)
	}
	if _, err := os.Lstat(p.Real); !os.IsNotExist(err) && err != nil {
		return cannot("make", label(p.Path), err)
	}
	c.guard(p, through, stamp{})
	return nil
}

func (c *Change) show(text string) {
	for line := range strings.Lines(text) {
		if room := maxDiff - c.shown.Len(); c.hidden == 0 && len(line) <= room {
			c.shown.WriteString(line)
		} else if c.hidden++; c.hidden == 1 && room > maxLineShown {
			c.shown.WriteString(clip(line, maxLineShown) + "\n")
		}
	}
}

func (c *Change) ready() (*Change, error) {
	if len(c.steps) == 0 {
		return nil, fmt.Errorf("%w: no path was given", ErrNoChange)
	}
	if c.Diff = printable(c.shown.String()); c.hidden > 0 {
		c.Diff += fmt.Sprintf("[%s more not shown]\n", Count(c.hidden, "line"))
	}
	return c, nil
}

// Apply makes the change, or fails with ErrStale before it has changed anything.
// If a step fails or ctx ends, it takes the earlier steps back.
func (c *Change) Apply(ctx context.Context) error {
	for _, g := range c.guards {
		if err := ctx.Err(); err != nil {
			return err
		}
		if c.root.locate(g.Path, g.through).Real != g.Real || stampAt(g.Real) != g.stamp {
			return fmt.Errorf("%s has %w, so nothing was done. Look at it again first", label(g.Path), ErrStale)
		}
	}
	a := &applying{Root: c.root, ctx: ctx}
	for _, s := range c.steps {
		err := ctx.Err()
		if err == nil {
			err = s.do(a)
		}
		if err == nil {
			continue
		}
		err = cannot(s.verb, label(s.path), err)
		if left := runAll(slices.Backward(a.undo)); left != nil {
			return fmt.Errorf("%w. A part of the change is done, and could not be taken back: %w", err, left)
		}
		return fmt.Errorf("%w. Nothing was changed", err)
	}
	return runAll(slices.All(a.finish))
}

func runAll(funcs func(yield func(int, func() error) bool)) (err error) {
	for _, f := range funcs {
		err = errors.Join(err, f())
	}
	return err
}

// distinct locates paths, without those that lead to the same place as an earlier one.
func (r Root) distinct(paths []string, through bool) (places []Place) {
	seen := map[string]bool{}
	for _, path := range paths {
		if p := r.locate(path, through); !seen[p.Real] {
			seen[p.Real] = true
			places = append(places, p)
		}
	}
	return places
}

// outermost drops the places that lie in another of them.
func outermost(places []Place) []Place {
	all := map[string]bool{}
	for _, p := range places {
		all[p.Real] = true
	}
	return slices.DeleteFunc(slices.Clone(places), func(p Place) bool { return p.Exists && liesIn(all, p.Real) })
}

func liesIn(folders map[string]bool, abs string) bool {
	for abs != filepath.Dir(abs) {
		if abs = filepath.Dir(abs); folders[abs] {
			return true
		}
	}
	return false
}

func namesFolder(path string) bool { return strings.HasSuffix(filepath.ToSlash(path), "/") }
