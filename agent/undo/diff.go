package undo

import (
	"slices"
	"strings"
)

// Changes is what a step did. Paths are relative, with forward slashes, and
// sorted. A folder is named only if it is empty, is not entered or has a new mode, and ends in "/".
type Changes struct {
	Added, Changed, Removed []string
	// Uncovered is those of the above that undo cannot put back.
	Uncovered []string
	// OldHead is the commit and branch from which git's HEAD moved, if it did.
	OldHead string
}

type change struct {
	Path     raw
	From, To state
}

func (c change) covered() bool { return c.From.covered() && c.To.covered() }

// label is the path as the user sees it.
func (c change) label() string {
	if (c.From.isDir() || c.From.Kind == absent) && (c.To.isDir() || c.To.Kind == absent) {
		return string(c.Path) + "/"
	}
	return string(c.Path)
}

// diff appends the changes below two folders.
func diff(changes []change, prefix string, from, to []node) []change {
	for len(from) > 0 || len(to) > 0 {
		a, b, name := &nothing, &nothing, ""
		switch {
		case len(from) > 0 && len(to) > 0 && from[0].Name == to[0].Name:
			a, b, name, from, to = &from[0], &to[0], to[0].Name, from[1:], to[1:]
		case len(to) == 0 || len(from) > 0 && from[0].Name < to[0].Name:
			a, name, from = &from[0], from[0].Name, from[1:]
		default:
			b, name, to = &to[0], to[0].Name, to[1:]
		}
		if !a.State.same(b.State) {
			changes = append(changes, change{raw(prefix + name), a.State, b.State})
		}
		if len(a.Kids)+len(b.Kids) > 0 && a.State.Kind != unopened && b.State.Kind != unopened {
			changes = diff(changes, prefix+name+"/", a.Kids, b.Kids)
		}
	}
	return changes
}

// parent is "" for a path at the top.
func parent(path raw) raw { return path[:max(strings.LastIndexByte(string(path), '/'), 0)] }

// telling leaves out the folders whose coming or going is plain from that of their entries.
func telling(changes []change) []change {
	parents := map[raw]bool{}
	for _, c := range changes {
		parents[parent(c.Path)] = true
	}
	return slices.DeleteFunc(slices.Clone(changes), func(c change) bool {
		return parents[c.Path] && (c.From.Kind == absent || c.To.Kind == absent)
	})
}

func summarize(changes []change) Changes {
	var all Changes
	for _, c := range telling(changes) {
		switch {
		case c.From.Kind == absent:
			all.Added = append(all.Added, c.label())
		case c.To.Kind == absent:
			all.Removed = append(all.Removed, c.label())
		default:
			all.Changed = append(all.Changed, c.label())
		}
		if !c.covered() {
			all.Uncovered = append(all.Uncovered, c.label())
		}
	}
	for _, paths := range [][]string{all.Added, all.Changed, all.Removed, all.Uncovered} {
		slices.Sort(paths)
	}
	return all
}
