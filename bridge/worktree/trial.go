package worktree

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
)

// Trial is a merge that exists only as objects in the repository. Making one changes no file and no branch.
type Trial struct {
	Tree
	// Onto is the user's branch. It would move from Head to Result.
	Onto, Head, Result string
	// Conflicts are the files that could not be combined. With any, there is no Result.
	Conflicts []string
	// Files are what the user's folder would get.
	Files []roster.FileChange
	// Behind says that the user's branch has commits that the worktree lacks.
	Behind bool

	work    snapshot
	message string
}

// Try combines all that the worktree holds with the user's branch. The message is for what is not committed yet.
func (t Tree) Try(ctx context.Context, message string) (*Trial, error) {
	r, g := t.repo, t.repo.git(ctx)
	if err := r.Recover(ctx); err != nil {
		return nil, err
	}
	trial := &Trial{Tree: t, message: cmp.Or(message, "Work of "+t.Name())}
	var err error
	if trial.Onto, trial.Head, err = r.standing(ctx); err != nil {
		return nil, err
	}
	if trial.work, err = t.snapshot(ctx, trial.message); err != nil {
		return nil, err
	}
	trial.Result, trial.Behind = trial.work.commit, !g.contains(trial.work.commit, trial.Head)
	if trial.Behind {
		fields, err := g.list("merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", trial.Head, trial.work.commit)
		switch {
		case exited(err, 1) && len(fields) > 0:
			if trial.Result, trial.Conflicts = "", fields[1:]; len(trial.Conflicts) == 0 {
				trial.Conflicts = []string{"."} // it is over a folder's name
			}
			return trial, nil
		case exited(err, usageStatus):
			return nil, errOldGit
		case err != nil:
			return nil, err
		}
		if trial.Result, err = g.commitTree(fields[0], fmt.Sprintf("Merge branch '%s'", cmp.Or(t.Branch, t.Name())), trial.Head, trial.work.commit); err != nil {
			return nil, err
		}
	}
	out, err := g.raw(slices.Concat(diffing, []string{"-U3", trial.Head, trial.Result, "--"})...)
	trial.Files = parseDiff(out)
	for _, f := range trial.Files {
		if strings.Contains(f.Patch, "\n+>>>>>>> "+markerLabel) {
			trial.Result, trial.Conflicts = "", append(trial.Conflicts, f.Path)
		}
	}
	return trial, err
}

// markerLabel starts the name by which CatchUp merges, so that a marker that is left over can be told from one in a test's data.
const markerLabel = "refs/worktree/workspace"

// standing is the user's branch and its commit, unless git is in the middle of something there.
func (r *Repo) standing(ctx context.Context) (branch, head string, err error) {
	g := r.git(ctx)
	for _, mark := range []string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"} {
		if exists(filepath.Join(r.admin, mark)) {
			return "", "", phrase.Errorf("work.busy", "a merge or a rebase is under way in %s: finish it or abort it first", r.Top)
		}
	}
	if branch, err = g.line("symbolic-ref", "-q", "HEAD"); exited(err, 1) {
		return "", "", phrase.Errorf("work.detached", "%s is on no branch: switch to the one that should get the work", r.Top)
	}
	if head = g.commit("HEAD"); err == nil && head == "" {
		err = cmp.Or(ctx.Err(), errNoCommit)
	}
	return strings.TrimPrefix(branch, "refs/heads/"), head, err
}

// CatchUp commits what is loose in the worktree and merges the user's branch into it, so that its owner
// has the trial's result before them. Conflicts are left in the files, between markers.
func (t *Trial) CatchUp(ctx context.Context) error {
	if !t.Behind {
		return nil
	}
	work, err := t.snapshot(ctx, t.message)
	if err != nil {
		return err
	}
	g := t.git(ctx).signed()
	if err := cmp.Or(t.keep(ctx, work), g.do("update-ref", markerLabel, t.Head)); err != nil {
		return err
	}
	err = g.do("merge", "-q", "--ff", "--no-squash", "--commit", "--no-autostash", "--no-overwrite-ignore", "--no-gpg-sign", "--no-verify-signatures",
		"-m", fmt.Sprintf("Merge branch '%s'", t.Onto), markerLabel)
	if g.commit("MERGE_HEAD") != "" {
		return nil
	}
	return err
}

// installed are the ignored folders that hold what a project depends on.
var installed = []string{"node_modules", ".venv", "venv", "vendor"}

// Checkout puts the result in a folder of its own, for a check. With lend, that gets links to the packages that are installed in the worktree.
func (t *Trial) Checkout(ctx context.Context, lend bool) (root, workDir string, remove func(), err error) {
	r := t.repo
	unlock, err := r.lock(ctx)
	if err != nil {
		return "", "", nil, err
	}
	defer unlock()
	r.sweep(ctx)
	if root, err = os.MkdirTemp(r.home, trialPrefix); err != nil {
		return "", "", nil, err
	}
	held := flock.New(root + heldSuffix)
	drop := func() {
		_ = r.drop(context.WithoutCancel(ctx), root) // or else the next sweep does
		_ = held.Close()
		_ = os.Remove(held.Path())
	}
	if err = cmp.Or(held.Lock(), r.git(ctx).do("worktree", "add", "-q", "--detach", root, t.Result)); err == nil {
		err = r.furnish(ctx, root)
	}
	if err != nil {
		drop()
		return "", "", nil, err
	}
	if lend {
		ignored, _ := t.git(ctx).list("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
		for _, name := range ignored {
			if slices.Contains(installed, path.Base(name)) {
				_ = os.Symlink(filepath.Join(t.Dir, name), filepath.Join(root, name)) // without it, the check says what it lacks
			}
		}
	}
	return root, r.within(root), drop, nil
}
