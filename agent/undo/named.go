package undo

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxNamed bounds the entries taken from an ignored folder that a step names as a whole.
const maxNamed = 5000

// name notes what is at the paths that the step is known to touch, and at their folders.
func (st *Step) name(also []string) []change {
	if len(also) == 0 {
		return nil
	}
	root, skip := st.session.root, st.store.skipped()
	states, sc := map[raw]bool{}, st.lookout()
	var named []change
	add := func(abs string) bool {
		rel, _ := filepath.Rel(root, abs)
		path := raw(filepath.ToSlash(rel))
		if abs == root || !writable(path) || slices.ContainsFunc(skip, func(dir string) bool { return holds(root, dir) && holds(dir, abs) }) {
			return false
		}
		for ; path != "" && !states[path]; path = parent(path) {
			states[path] = true
			named = append(named, change{Path: path, From: sc.look(path, st.before)})
		}
		return true
	}
	for _, path := range also {
		abs := resolve(from(root, path))
		rel, _ := filepath.Rel(root, abs)
		if !add(abs) || !st.before.hides(raw(filepath.ToSlash(rel))) {
			continue
		}
		_ = filepath.WalkDir(abs, func(abs string, _ fs.DirEntry, _ error) error {
			if len(named) >= maxNamed {
				return fs.SkipAll
			}
			add(abs)
			return nil
		})
	}
	return named
}

// namedChanges completes the named paths that either checkpoint does not show. Those that are unchanged are included.
func (st *Step) namedChanges(now *index) []change {
	if len(st.named) == 0 {
		return nil
	}
	var changes []change
	sc := st.lookout()
	for _, c := range st.named {
		if st.before.hides(c.Path) || now.hides(c.Path) {
			c.To = sc.look(c.Path, now)
			changes = append(changes, c)
		}
	}
	return changes
}

// overlay adds the named changes. Where they explain why a folder that is not entered looks different, they replace that.
func overlay(changes, named []change) []change {
	if len(named) == 0 {
		return changes
	}
	explained := map[raw]bool{}
	for _, c := range named {
		if !c.From.same(c.To) && (!c.From.isDir() && !c.To.isDir()) {
			for path := c.Path; path != ""; path = parent(path) {
				explained[path] = true
			}
		}
	}
	changes = slices.DeleteFunc(changes, func(c change) bool { return explained[c.Path] })
	for _, c := range named {
		if explained[c.Path] && !c.From.same(c.To) {
			changes = append(changes, c)
		}
	}
	return changes
}

// hides reports whether path is, or lies in, a folder that was not entered.
func (x *index) hides(path raw) bool { return x.nearest(path).State.Kind == unopened }

// nearest returns the node at path, or the folder above it that was not entered.
func (x *index) nearest(path raw) *node {
	n := &x.Tree
	for name := range strings.SplitSeq(string(path), "/") {
		if n = n.kid(name); n.State.Kind == unopened {
			break
		}
	}
	return n
}

// lookout is a scanner for single paths. One that it cannot store is noticed by its hash.
func (st *Step) lookout() *scanner {
	return &scanner{Store: st.store, root: st.session.root, pack: st.session.pack, fail: context.CancelCauseFunc(func(error) {})}
}

func (sc *scanner) look(path raw, known *index) state {
	if !known.hides(path) {
		return known.nearest(path).State
	}
	abs := filepath.Join(sc.root, filepath.FromSlash(string(path)))
	info, err := os.Lstat(abs)
	switch {
	case err != nil:
		return state{}
	case info.IsDir():
		return state{Kind: folder, Mode: info.Mode() & modeBits}
	}
	st, _ := sc.leaf(filepath.Dir(abs)+string(os.PathSeparator), info, &nothing)
	return st
}

// writable reports whether undo may write to path: it is in the root, and no part of a repository.
func writable(path raw) bool {
	return filepath.IsLocal(string(path)) && !slices.ContainsFunc(strings.Split(string(path), "/"), isGitName)
}
