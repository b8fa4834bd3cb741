package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"agentzero/bridge/phrase"
)

// MaxTrees bounds a repository's worktrees, each of which is a whole checkout.
const MaxTrees = 50

const branchPrefix = "agentzero/"

var errNoCommit = phrase.Errorf("work.no_commit", "the repository has no commit to start a worktree from: commit its files first")

// Add makes a worktree at the user's last commit, on a new branch that is named after name.
func (r *Repo) Add(ctx context.Context, name string) (Tree, error) {
	g := r.git(ctx)
	head := g.commit("HEAD")
	if head == "" {
		return Tree{}, cmp.Or(ctx.Err(), errNoCommit)
	}
	unlock, err := r.lock(ctx)
	if err != nil {
		return Tree{}, err
	}
	defer unlock()
	r.sweep(ctx)
	if trees, err := r.List(ctx); err != nil {
		return Tree{}, err
	} else if len(trees) >= MaxTrees {
		return Tree{}, phrase.Errorf("work.too_many", `the repository has %d worktrees, which is the limit: remove one with "agentzero work remove"`, MaxTrees)
	}
	prefix := branchPrefix
	if g.commit("refs/heads/agentzero") != "" { // a branch cannot also be a folder of branches
		prefix = "agentzero-"
	}
	free, admins := slug(name), r.admins()
	for n := 2; exists(filepath.Join(r.home, free)) || admins[filepath.Join(r.home, free)] != "" || g.commit("refs/heads/"+prefix+free) != ""; n++ {
		free = fmt.Sprintf("%s-%d", slug(name), n)
	}
	dir := filepath.Join(r.home, free)
	if err := g.do("worktree", "add", "-q", "--no-track", "-b", prefix+free, dir, head); err != nil {
		return Tree{}, err
	}
	if err := r.furnish(ctx, dir); err != nil {
		return Tree{}, errors.Join(err, r.drop(context.WithoutCancel(ctx), dir))
	}
	return r.Find(ctx, dir)
}

// slug is a name as a folder and a branch may have it, on any system.
func slug(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	runes := []rune(strings.Join(words, "-"))
	return cmp.Or(strings.Trim(string(runes[:min(len(runes), 40)]), "-"), "work")
}

// furnish gives a new checkout what git leaves out of it.
func (r *Repo) furnish(ctx context.Context, dir string) error {
	return cmp.Or(r.cloneSubmodules(ctx, r.Top, dir), r.include(ctx, dir))
}

// include copies the ignored files that .worktreeinclude names.
func (r *Repo) include(ctx context.Context, dir string) error {
	patterns := filepath.Join(r.Top, ".worktreeinclude")
	if !exists(patterns) {
		return nil
	}
	named, err := r.git(ctx).list("ls-files", "-z", "--others", "--ignored", "--exclude-from", patterns)
	if err != nil || len(named) == 0 {
		return err
	}
	// One that is not ignored would be merged as the peer's own work. check-ignore takes no literal pathspecs.
	ignored, err := r.git(ctx).reading("./"+strings.Join(named, "\x00./")).list("--no-literal-pathspecs", "check-ignore", "-z", "--stdin")
	if err != nil && !exited(err, 1) {
		return err
	}
	root, err := os.OpenRoot(dir) // a committed link must not lead a copy out of it
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range ignored {
		if err := copyInto(root, filepath.Clean(name), filepath.Join(r.Top, name)); err != nil {
			return phrase.Errorf("work.not_included", "could not copy %s, which .worktreeinclude names: %w", name, err)
		}
	}
	return nil
}

func copyInto(root *os.Root, name, from string) error {
	info, err := os.Lstat(from)
	if _, there := root.Lstat(name); err != nil || there == nil {
		return err
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	if target, err := os.Readlink(from); err == nil {
		return root.Symlink(target, name)
	}
	if !info.Mode().IsRegular() {
		return nil
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := root.OpenFile(name, os.O_CREATE|os.O_EXCL|os.O_WRONLY, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return cmp.Or(err, copied.Close())
}
