package worktree

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"agentzero/bridge/phrase"
)

// scratch is git on a copy of the worktree's index, so that looking never gets in the way of whoever works there.
func (t Tree) scratch(ctx context.Context) (_ git, remove func(), err error) {
	if !exists(t.Dir) || !exists(t.admin) {
		return git{}, nil, Gone(t.Dir)
	}
	dir, err := os.MkdirTemp(t.repo.home, ".index")
	if err != nil {
		return git{}, nil, err
	}
	remove = func() { _ = os.RemoveAll(dir) }
	own, index := filepath.Join(t.admin, "index"), filepath.Join(dir, "index")
	info, err := os.Stat(own)
	if err != nil {
		remove()
		return git{}, nil, phrase.Errorf("work.half_made", "the worktree %s was never finished: delete its folder", t.Dir)
	}
	data, err := os.ReadFile(own)
	// By the index's time git knows which files may have changed within the same tick.
	if err = cmp.Or(err, os.WriteFile(index, data, 0o600), os.Chtimes(index, info.ModTime(), info.ModTime())); err != nil {
		remove()
		return git{}, nil, err
	}
	return t.git(ctx).with("GIT_INDEX_FILE=" + index), remove, nil
}

// snapshot is a worktree's files as a commit, which no branch has yet. With nothing loose it is the worktree's head.
type snapshot struct{ head, commit, tree string }

func (t Tree) snapshot(ctx context.Context, message string) (s snapshot, err error) {
	g, remove, err := t.scratch(ctx)
	if err != nil {
		return s, err
	}
	defer remove()
	if s.head, err = g.line("rev-parse", "--verify", "HEAD"); err != nil {
		return s, err
	}
	if err := g.do("add", "--all"); err != nil {
		return s, err
	}
	if err := t.innerWork(g); err != nil {
		return s, err
	}
	if s.tree, err = g.line("write-tree"); err != nil {
		return s, err
	}
	parents := []string{s.head}
	if merging := g.commit("MERGE_HEAD"); merging != "" && !g.contains(s.head, merging) {
		parents = append(parents, merging)
	} else if committed, _ := g.line("rev-parse", s.head+"^{tree}"); committed == s.tree {
		s.commit = s.head
		return s, nil
	}
	s.commit, err = g.commitTree(s.tree, message, parents...)
	return s, err
}

// keep puts a snapshot on the worktree's branch. It writes no file there, so what was edited since stays loose.
func (t Tree) keep(ctx context.Context, s snapshot) error {
	g := t.git(ctx)
	if s.commit != s.head {
		if err := g.signed().do("update-ref", "-m", "agentzero: commit what was loose", "HEAD", s.commit, s.head); err != nil {
			return err
		}
	} else if g.commit("MERGE_HEAD") == "" {
		return nil
	}
	return g.do("reset", "-q")
}

// discardedRef has, in its log, each worktree as it was before a file was discarded.
const discardedRef = "refs/agentzero/discarded"

// Discard puts files back as they were before the worktree's work. A commit under discardedRef keeps what they held.
func (t Tree) Discard(ctx context.Context, paths ...string) error {
	s, err := t.snapshot(ctx, "Before discarding in "+t.Name())
	if err != nil {
		return err
	}
	base, err := t.base(ctx)
	if err != nil {
		return err
	}
	g := t.git(ctx)
	if err := g.signed().do("update-ref", "--create-reflog", "-m", "agentzero: discard in "+t.Name(), discardedRef, s.commit); err != nil {
		return err
	}
	for _, path := range paths {
		if !filepath.IsLocal(path) || filepath.Clean(path) == "." {
			return phrase.Errorf("work.not_a_file", "%q is no file of the worktree", path)
		}
		_ = g.do("add", "--", path) // so that a new file is known; one that is gone is known by the base
		if err := g.do("restore", "--source", base, "--staged", "--worktree", "--", path); err != nil {
			return err
		}
	}
	return nil
}
