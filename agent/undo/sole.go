package undo

import (
	"os"
	"path"
	"path/filepath"

	"github.com/djherbis/times"

	"agentzero/bridge/phrase"
)

// Undo removes what a run added. That must not take the only copy of something that it cannot put back.

// movedIn lists the contents that a step has brought from where no checkpoint sees: files that are older than
// the step, which an unpacked or copied one is not, and that it took from no other path here.
func (st *Step) movedIn(changes []change) (sums []raw) {
	replaced := map[raw]bool{}
	for _, c := range changes {
		replaced[c.From.Sum] = true
	}
	for _, c := range changes {
		if c.To.Kind != file || c.To.Size == 0 || replaced[c.To.Sum] {
			continue
		}
		abs := filepath.Join(st.session.root, filepath.FromSlash(string(c.Path)))
		info, err := os.Lstat(abs)
		if was := st.before.nearest(c.Path).Stamp.Inode; err != nil || !info.ModTime().Before(st.began) || c.From.Kind == file && (was == 0 || was == stampOf(info).Inode) {
			continue
		}
		if t, err := times.Lstat(abs); err == nil && t.HasBirthTime() && t.BirthTime().Before(st.began.Add(-clockTick)) {
			sums = append(sums, c.To.Sum)
		}
	}
	return sums
}

// sole returns a test for the files that undo must leave, and why.
func (h *history) sole(nets []*net) func(*net) error {
	lost, restored := false, map[raw]bool{}
	for _, n := range nets {
		restored[n.From.Sum] = true
		lost = lost || n.To.Kind == absent && !n.From.isGit() &&
			(n.From.Kind == unopened && !isDependency(path.Base(string(n.Path))) || n.From.Kind == unstored && len(n.From.Sum) == len(hash(nil)))
	}
	return func(n *net) error {
		switch {
		case n.To.Kind != file || restored[n.To.Sum]:
		case h.movedIn[n.To.Sum]:
			return ErrMovedIn
		case lost && n.From.Kind == absent:
			return ErrRemains
		}
		return nil
	}
}

// Covers says why a change of these real paths could not be undone, where a checkpoint of root can be taken.
func (s *Store) Covers(root string, paths []string) error {
	root = resolve(root)
	for _, abs := range paths {
		rel, _ := filepath.Rel(root, abs)
		info, err := os.Lstat(abs)
		_, gitErr := os.Lstat(filepath.Join(abs, ".git"))
		switch {
		case !holds(root, abs):
			return phrase.Errorf("undo.outside", "%s is outside the workspace", abs)
		case !writable(raw(filepath.ToSlash(rel))) || gitErr == nil && abs != root:
			return ErrGit
		case err == nil && info.Mode().IsRegular() && info.Size() > s.limits.file:
			return ErrUnstored
		}
	}
	return nil
}
