package undo

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// history is a run's steps, summed up.
type history struct {
	root      string
	time      int64 // of the last change
	paths     map[raw]*net
	movedIn   map[raw]bool
	elsewhere []string // further roots in which it changed files
	open      int      // steps that never ended
	oldHead   string
	rootGone  bool
	evicted   bool
}

// net is a path's way from before the run's first change to after its last.
type net struct {
	change
	mixed     bool  // somebody else changed it on the way
	theirs    state // as they last left it
	wasFolder state // the last folder that the run removed here
}

func fold(records []record) *history {
	h := &history{paths: map[raw]*net{}, movedIn: map[raw]bool{}}
	// Of several folders, the user's own comes before a peer's worktree.
	for _, r := range records {
		if len(r.Changes) > 0 && h.root != string(r.Root) && (h.root == "" || isWorktree(h.root) && !isWorktree(string(r.Root))) {
			h.root = string(r.Root)
		}
	}
	for _, r := range records {
		h.open += r.Open
		if h.oldHead == "" {
			h.oldHead = string(r.OldHead)
		}
		if len(r.Changes) == 0 && !r.Evicted {
			continue
		}
		if h.root == "" {
			h.root = string(r.Root)
		}
		if string(r.Root) != h.root {
			h.elsewhere = append(h.elsewhere, string(r.Root))
			continue
		}
		h.time, h.rootGone, h.evicted = r.Time, r.RootGone, h.evicted || r.Evicted
		for _, c := range r.Changes {
			h.add(c)
		}
		for _, sum := range r.MovedIn {
			h.movedIn[sum] = true
		}
	}
	if h.root == "" && len(records) > 0 {
		h.root, h.time = string(records[0].Root), records[len(records)-1].Time
	}
	// Where the run went on to remove or revert the user's version, leaving that alone would lose it.
	for _, n := range h.paths {
		if n.mixed && n.theirs.Kind != absent && (n.To.Kind == absent || n.To.same(n.From)) {
			n.From, n.mixed = n.theirs, false
		}
	}
	// A file of the user's needs its folder back, even one that the run made before it removed both.
	for _, n := range h.paths {
		for p := parent(n.Path); p != "" && n.From.Kind != absent; p = parent(p) {
			if dir := h.paths[p]; dir != nil && dir.From.Kind == absent && dir.To.Kind != folder {
				dir.From = dir.wasFolder
			}
		}
	}
	return h
}

func isWorktree(root string) bool {
	info, err := os.Lstat(filepath.Join(root, ".git"))
	return err == nil && info.Mode().IsRegular()
}

func (h *history) add(c change) {
	n := h.paths[c.Path]
	// If the path was back where it began, or the run's changes had come to nothing, its way starts anew.
	if n == nil || !n.mixed && (c.From.same(n.From) || n.From.same(n.To)) {
		n = &net{change: c}
		h.paths[c.Path] = n
	} else {
		// A folder that has grown too large to enter is nobody's change.
		regraded := c.From.isDir() && n.To.isDir() && (!c.From.covered() || !n.To.covered())
		if !c.From.same(n.To) && !regraded {
			n.mixed, n.theirs = true, c.From
		}
		n.To = c.To
	}
	if c.From.Kind == folder {
		n.wasFolder = c.From
	}
}

// changed returns the paths that the run did not leave as it found them, each folder before its entries.
func (h *history) changed() []*net {
	var nets []*net
	for _, p := range slices.Sorted(maps.Keys(h.paths)) {
		if n := h.paths[p]; n.mixed || !n.From.same(n.To) {
			nets = append(nets, n)
		}
	}
	return nets
}

// matters is true of a run that was cut off too, or its undo would silently be that of the run before.
func (h *history) matters() bool {
	return h.evicted || h.open > 0 || slices.ContainsFunc(h.changed(), func(n *net) bool { return !n.isCache() })
}

func (c change) isCache() bool {
	return (c.From.Kind == unopened || c.To.Kind == unopened) && isCache(path.Base(string(c.Path)))
}
