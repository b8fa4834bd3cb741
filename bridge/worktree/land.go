package worktree

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentzero/bridge/phrase"
)

// ErrMoved is returned by Land if either branch is no longer where the trial found it.
var ErrMoved = phrase.Errorf("work.moved", "a branch has moved since the trial, so nothing was merged: merge again")

// Obstacle says why the result cannot go into the user's folder as that is now, or nil.
func (t *Trial) Obstacle(ctx context.Context) error {
	if t.Result == "" {
		return phrase.Errorf("work.conflicts", "it conflicts with %s in %s", t.Onto, few(t.Conflicts))
	}
	dirty, err := t.repo.Dirty(ctx)
	if err != nil {
		return err
	}
	written := map[string]bool{}
	for _, f := range t.Files {
		written[f.Path], written[f.From] = true, true
	}
	if dirty = slices.DeleteFunc(dirty, func(path string) bool { return !written[path] }); len(dirty) > 0 {
		return phrase.Errorf("work.uncommitted", "you have uncommitted changes to %s, which the merge would change too: commit or stash them, and merge again", few(dirty))
	}
	return nil
}

// Land moves the user's branch and files to the result. A record of the move is written first, by which Recover finishes one that was cut off.
func (t *Trial) Land(ctx context.Context) error {
	r := t.repo
	unlock, err := r.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if branch, head, err := r.standing(ctx); err != nil || branch != t.Onto || head != t.Head {
		return cmp.Or(err, ErrMoved)
	}
	if t.git(ctx).commit("HEAD") != t.work.head {
		return cmp.Or(ctx.Err(), ErrMoved)
	}
	if err := t.Obstacle(ctx); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	if err := t.keep(ctx, t.work); err != nil {
		return err
	}
	if err := os.WriteFile(r.landing(), []byte(strings.Join([]string{t.Onto, t.Head, t.Result, r.Top}, "\n")), 0o600); err != nil {
		return err
	}
	err = r.git(ctx).signed().do("merge", "-q", "--ff-only", "--no-squash", "--commit", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", t.Result)
	if err != nil {
		// git refuses before it writes. But it may also have been killed, or have found the disk full.
		if recoverErr := r.recover(ctx, 0); recoverErr != nil || r.git(ctx).commit("HEAD") != t.Result {
			return cmp.Or(recoverErr, err)
		}
		return nil
	}
	return os.Remove(r.landing())
}

// A landing's record has the branch, its old and new commits, and the user's folder.
const recordName, recordFields = ".landing", 4

func (r *Repo) landing() string { return filepath.Join(r.home, recordName) }

// RecoverAll recovers every repository that needs it.
func (h Host) RecoverAll(ctx context.Context) (err error) {
	homes, _ := os.ReadDir(h.Home)
	for _, home := range homes {
		record, _ := os.ReadFile(filepath.Join(h.Home, home.Name(), recordName))
		if fields := strings.Split(string(record), "\n"); len(fields) == recordFields {
			r, failed := h.Open(ctx, fields[3])
			if failed == nil {
				failed = r.Recover(ctx)
			}
			err = errors.Join(err, failed)
		}
	}
	return err
}

// orphanWait is how long a git that has outlived the app gets to finish.
const orphanWait = 5 * time.Second

// Recover finishes a landing that was cut off after it had begun to write. It leaves alone a file that has been edited since.
func (r *Repo) Recover(ctx context.Context) error {
	if !exists(r.landing()) {
		return nil
	}
	unlock, err := r.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return r.recover(context.WithoutCancel(ctx), orphanWait)
}

func (r *Repo) recover(ctx context.Context, patience time.Duration) error {
	record, _ := os.ReadFile(r.landing())
	info, err := os.Stat(r.landing())
	if err != nil {
		return nil // whoever had the lock has finished it
	}
	if fields := strings.Split(string(record), "\n"); len(fields) == recordFields {
		var locks []string
		for _, name := range []string{"index", "HEAD", "ORIG_HEAD"} {
			locks = append(locks, filepath.Join(r.admin, name+".lock"))
		}
		breakLocks(append(locks, filepath.Join(r.common, "refs", "heads", fields[0]+".lock")), info.ModTime(), patience)
		if branch, head, err := r.standing(ctx); err == nil && branch == fields[0] && head == fields[1] {
			if err := r.rollForward(ctx, head, fields[2]); err != nil {
				return phrase.Errorf("work.unfinished", "a merge into %s was cut off, and could not be finished: %w", r.Top, err)
			}
		}
	}
	return os.Remove(r.landing())
}

// breakLocks removes those that a git which began at that time has left. Any other is somebody else's.
func breakLocks(locks []string, began time.Time, patience time.Duration) {
	for deadline := began.Add(patience); slices.ContainsFunc(locks, exists) && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
	}
	for _, lock := range locks {
		if info, err := os.Stat(lock); err == nil && !info.ModTime().Before(began) && info.ModTime().Before(began.Add(time.Minute)) {
			_ = os.Remove(lock)
		}
	}
}

// rollForward does nothing if no file had been written yet.
func (r *Repo) rollForward(ctx context.Context, from, to string) error {
	g := r.git(ctx)
	fields, err := g.list("diff-tree", "-r", "-z", "--no-renames", from, to)
	if err != nil {
		return err
	}
	var index, due strings.Builder
	var deleted []string
	begun := false
	for pair := range slices.Chunk(fields, 2) {
		entry, path := strings.Fields(pair[0]), pair[1] // :old-mode new-mode old new kind
		index.WriteString(entry[1] + " " + entry[3] + "\t" + path + "\x00")
		was, _ := g.raw("cat-file", "--filters", "--path", path, entry[2])
		will, _ := g.raw("cat-file", "--filters", "--path", path, entry[3])
		is, there := content(filepath.Join(r.Top, path))
		untouched := is == was && there == (entry[4] != "A")
		if !untouched && !strings.HasPrefix(will, is) || entry[0] == ":160000" || entry[1] == "160000" {
			continue // it is neither the old text, nor the new as far as that was written
		}
		if begun = begun || !untouched; entry[4] == "D" {
			deleted = append(deleted, path)
		} else {
			due.WriteString(path + "\x00")
		}
	}
	if !begun {
		return nil
	}
	for _, path := range deleted {
		_ = os.Remove(filepath.Join(r.Top, path)) // git may have got that far
	}
	if err := g.reading(index.String()).do("update-index", "-z", "--replace", "--index-info"); err != nil {
		return err
	}
	if err := g.reading(due.String()).do("checkout-index", "--force", "--index", "-z", "--stdin"); err != nil {
		return err
	}
	return g.signed().do("update-ref", "-m", "agentzero: finish a merge", "HEAD", to, from)
}

// content is a file's, or a link's target. What cannot be read is like no text of git's, and so is left alone.
func content(path string) (text string, there bool) {
	if target, err := os.Readlink(path); err == nil {
		return target, true
	}
	data, err := os.ReadFile(path)
	if there = exists(path); there && err != nil {
		return err.Error(), true
	}
	return string(data), there
}
