package worktree

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"agentzero/bridge/phrase"
)

// Repo is the checkout that a workspace lies in.
type Repo struct {
	host *Host
	// Top is its folder, and Prefix the workspace's path within it.
	Top, Prefix string
	admin       string // its own git folder
	common      string // the one that its worktrees share
	home        string // of its worktrees
}

// Tree is a worktree of ours.
type Tree struct {
	repo        *Repo
	Dir, Branch string // Branch is empty if it has been left
	Missing     bool   // its folder was removed by hand
	admin       string
}

// Open finds the repository of a folder.
func (h Host) Open(ctx context.Context, dir string) (*Repo, error) {
	out, err := h.in(ctx, dir).line("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir", "--show-prefix")
	paths := strings.Split(out, "\n")
	switch {
	case err != nil && strings.Contains(err.Error(), "not a git repository"):
		return nil, phrase.Errorf("work.no_repository", `%s is not in a git repository: run "git init" there, and commit`, dir)
	case err != nil:
		return nil, err
	case len(paths) != 4:
		return nil, errOldGit
	}
	r := &Repo{host: &h, Top: filepath.Clean(paths[0]), admin: filepath.Clean(paths[1]), common: filepath.Clean(paths[2]), Prefix: filepath.FromSlash(paths[3])}
	if h.Home == "" {
		return nil, phrase.Errorf("work.no_home", "there is no data folder to keep worktrees in: set AGENTZERO_HOME")
	}
	if err := os.MkdirAll(h.Home, 0o700); err != nil {
		return nil, err
	}
	if h.Home, err = filepath.EvalSymlinks(h.Home); err != nil { // git lists real paths
		return nil, err
	}
	sum := sha256.Sum256([]byte(r.Top))
	r.home = filepath.Join(h.Home, fmt.Sprintf("%s-%x", slug(filepath.Base(r.Top)), sum[:3]))
	return r, nil
}

var errOldGit = phrase.Errorf("work.old_git", "this git is too old for worktrees: install git 2.38 or later")

// Root returns the top of the worktree that a path lies in, whether or not that is still there, or "".
func (h Host) Root(path string) string {
	resolved, _ := filepath.EvalSymlinks(h.Home)
	for _, home := range []string{resolved, h.Home} {
		rel, err := filepath.Rel(home, path)
		if parts := strings.Split(rel, string(filepath.Separator)); home != "" && err == nil && filepath.IsLocal(rel) && len(parts) > 1 {
			return filepath.Join(resolved, parts[0], parts[1])
		}
	}
	return ""
}

func (r *Repo) git(ctx context.Context) git { return r.host.in(ctx, r.Top) }

// git names the worktree's git folder itself, since whoever works there can rewrite its .git file.
func (t Tree) git(ctx context.Context) git {
	return t.repo.host.in(ctx, t.Dir).with("GIT_DIR="+t.admin, "GIT_WORK_TREE="+t.Dir)
}

// Name is that of its folder.
func (t Tree) Name() string { return filepath.Base(t.Dir) }

// WorkDir is where the workspace's own folder lies in it.
func (t Tree) WorkDir() string { return t.repo.within(t.Dir) }

func (r *Repo) within(top string) string {
	if dir := filepath.Join(top, r.Prefix); exists(dir) {
		return dir
	}
	return top
}

// List returns our worktrees, as git has them now.
func (r *Repo) List(ctx context.Context) (trees []Tree, err error) {
	fields, err := r.git(ctx).list("worktree", "list", "--porcelain", "-z")
	if exited(err, usageStatus) {
		return nil, errOldGit
	}
	admins, ours := r.admins(), false
	for _, field := range fields {
		switch key, value, _ := strings.Cut(field, " "); {
		case key == "worktree":
			dir := filepath.Clean(value)
			if ours = filepath.Dir(dir) == r.home && !strings.HasPrefix(filepath.Base(dir), "."); ours {
				trees = append(trees, Tree{repo: r, Dir: dir, Missing: !exists(dir), admin: admins[dir]})
			}
		case key == "branch" && ours:
			trees[len(trees)-1].Branch = strings.TrimPrefix(value, "refs/heads/")
		}
	}
	return trees, err
}

// usageStatus is git's, for an option that it does not know.
const usageStatus = 129

// admins has each worktree's git folder, by its own.
func (r *Repo) admins() map[string]string {
	admins := map[string]string{}
	entries, _ := os.ReadDir(filepath.Join(r.common, "worktrees"))
	for _, entry := range entries {
		admin := filepath.Join(r.common, "worktrees", entry.Name())
		text, _ := os.ReadFile(filepath.Join(admin, "gitdir"))
		link := filepath.FromSlash(strings.TrimSpace(string(text)))
		if !filepath.IsAbs(link) {
			link = filepath.Join(admin, link)
		}
		admins[filepath.Dir(link)] = admin
	}
	return admins
}

// Find returns the worktree in a folder.
func (r *Repo) Find(ctx context.Context, dir string) (Tree, error) {
	trees, err := r.List(ctx)
	if err != nil {
		return Tree{}, err
	}
	for _, t := range trees {
		if t.Dir == dir {
			return t, nil
		}
	}
	return Tree{}, Gone(dir)
}

// Gone is the error for a worktree that is no longer there.
func Gone(dir string) error {
	return phrase.Errorf("work.gone", "the worktree %s has been removed: what was committed there is still on its branch", dir)
}

// lock keeps other changes to this repository's worktrees out, from any process. The system frees it if ours dies.
func (r *Repo) lock(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(r.home, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(r.home, ".lock"))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

// Dirty lists what is uncommitted in the user's own folder.
func (r *Repo) Dirty(ctx context.Context) ([]string, error) {
	entries, err := r.git(ctx).list("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=all")
	for i, entry := range entries {
		entries[i] = entry[len("XY "):]
	}
	return entries, err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
