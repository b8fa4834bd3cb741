package worktree

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"agentzero/bridge/phrase"
)

// ErrUnmerged is wrapped by Remove's refusal of a worktree whose work the user's branch lacks.
var ErrUnmerged = phrase.Errorf("work.unmerged", "it holds work that is not merged")

// Unmerged returns an ErrUnmerged if removing the worktree would take work out of sight.
func (t Tree) Unmerged(ctx context.Context) error {
	if !exists(t.Dir) {
		return nil
	}
	files, err := t.changes(ctx)
	if err != nil || len(files) == 0 {
		return err
	}
	return phrase.Errorf("work.not_removed", "%s was not removed: %w (%v)", t.Name(), ErrUnmerged, Sum(files))
}

// Remove deletes the worktree's folder, with its ignored files. All else is first committed to its branch, which stays, and whose name it returns.
func (t Tree) Remove(ctx context.Context, force bool) (branch string, err error) {
	unlock, err := t.repo.lock(ctx)
	if err != nil {
		return "", err
	}
	defer unlock()
	if !force {
		if err := t.Unmerged(ctx); err != nil {
			return "", err
		}
	}
	if exists(t.Dir) {
		work, err := t.snapshot(ctx, "Work of "+t.Name()+", kept when its worktree was removed")
		if err != nil {
			return "", err
		}
		if err := t.keep(ctx, work); err != nil {
			return "", err
		}
	}
	g := t.repo.git(ctx).with("GIT_DIR=" + t.admin)
	if branch, _ = g.line("symbolic-ref", "-q", "--short", "HEAD"); branch == "" {
		head, err := g.line("rev-parse", "--verify", "--short", "HEAD")
		if branch = "agentzero-" + t.Name() + "-" + head; err == nil {
			err = g.signed().do("update-ref", "refs/heads/"+branch, head)
		}
		if err != nil {
			return "", err
		}
	}
	return branch, t.repo.drop(ctx, t.Dir)
}

// What lies beside the worktrees starts with a dot.
const trialPrefix, trashPrefix, heldSuffix = ".trial", ".trash", ".held"

// drop first moves the folder away whole: one that was half deleted would look like work.
func (r *Repo) drop(ctx context.Context, dir string) error {
	trash, err := os.MkdirTemp(r.home, trashPrefix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(trash)
	if err := os.Rename(dir, filepath.Join(trash, "tree")); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	if r.admins()[dir] == "" {
		return nil
	}
	return r.git(ctx).do("worktree", "remove", "--force", "--force", dir)
}

// sweep clears away what a process that was killed has left. The caller has the lock.
func (r *Repo) sweep(ctx context.Context) {
	entries, _ := os.ReadDir(r.home)
	for _, entry := range entries {
		path := filepath.Join(r.home, entry.Name())
		info, err := entry.Info()
		switch name := entry.Name(); {
		case err != nil:
		case strings.HasPrefix(name, trialPrefix) && strings.HasSuffix(name, heldSuffix):
			held := flock.New(path)
			if free, _ := held.TryLock(); free && cmp.Or(r.drop(ctx, strings.TrimSuffix(path, heldSuffix)), held.Close()) == nil {
				_ = os.Remove(path)
			}
		case strings.HasPrefix(name, trashPrefix), strings.HasPrefix(name, ".index"):
			if time.Since(info.ModTime()) > time.Hour {
				_ = os.RemoveAll(path)
			}
		}
	}
}
