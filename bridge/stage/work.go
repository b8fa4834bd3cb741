package stage

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
	"agentzero/bridge/tab"
	"agentzero/bridge/worktree"
)

// WorkConfig is how a stage makes worktrees.
type WorkConfig struct {
	Home string // empty: within DataDir
	// SetUp returns the user's command for a new checkout of a workspace's folder, or "". It may be nil.
	SetUp func(dir string) string
}

// Work is a worktree, with the tab that works there.
type Work struct {
	worktree.Tree
	Workspace roster.Workspace
	Tab       string // empty if none is open
}

// Owner is what a person would call it.
func (w Work) Owner() string { return cmp.Or(w.Tab, w.Branch, w.Dir) }

// worktrees lacks what git needs to run, which may take the login shell to find.
func (c *Config) worktrees() worktree.Host {
	if c.Work.Home == "" && c.DataDir != "" {
		return worktree.Host{Home: filepath.Join(c.DataDir, "worktrees")}
	}
	return worktree.Host{Home: c.Work.Home}
}

func (s *Stage) git() worktree.Host {
	c := s.config.Load()
	h := c.worktrees()
	h.Env, h.Wrap = without(s.Login().Over(c.environ()), c.HideEnv), c.Confine
	h.Git, _ = lookPath(c.DataDir, getenv(h.Env, "PATH"), "git") // without it, the first command says so
	return h
}

// Repo is the repository that a workspace's folder lies in.
func (s *Stage) Repo(ctx context.Context, dir string) (*worktree.Repo, error) {
	return s.git().Open(ctx, dir)
}

// Works lists the worktrees of every workspace, as git has them.
func (s *Stage) Works(ctx context.Context) (works []Work) {
	for _, w := range s.Workspaces() {
		repo, err := s.Repo(ctx, w.Dir)
		if err != nil {
			continue // it has none
		}
		trees, _ := repo.List(ctx)
		for _, tree := range trees {
			work := Work{tree, w, owner(w.Tabs, tree.Dir)}
			if i := slices.IndexFunc(works, func(other Work) bool { return other.Dir == tree.Dir }); i < 0 {
				works = append(works, work)
			} else if works[i].Tab == "" { // two workspaces lie in one repository
				works[i] = work
			}
		}
	}
	return works
}

// owner is the peer that works in a worktree, or else its first tab.
func owner(tabs []roster.Tab, root string) (name string) {
	for _, t := range tabs {
		if t.Spec.Root == root && t.Peer {
			return t.Name
		} else if t.Spec.Root == root {
			name = cmp.Or(name, t.Name)
		}
	}
	return name
}

// Work finds a worktree by its tab, or else by its branch or its folder.
func (s *Stage) Work(ctx context.Context, name string) (Work, error) {
	t, _ := s.Tab(name)
	if t != nil && t.Info().Spec.Root != "" {
		return s.workOf(ctx, t)
	}
	var names []string
	for _, w := range s.Works(ctx) {
		// A folder may have the name of a later tab, whose work it is not.
		if name = strings.TrimSpace(name); name == w.Dir || strings.EqualFold(name, w.Branch) || t == nil && strings.EqualFold(name, w.Name()) {
			return w, nil
		}
		names = append(names, w.Owner())
	}
	if names == nil {
		return Work{}, phrase.Errorf("work.none", "%q has no worktree, and there is no other: open a tab in one first", name)
	}
	return Work{}, phrase.Errorf("work.none_named", "%q has no worktree: those that have one are %s", name, strings.Join(names, ", "))
}

func (s *Stage) workOf(ctx context.Context, t *tab.Tab) (Work, error) {
	w := s.members.Load().workspace(t.Workspace())
	if w == nil {
		return Work{}, errNoWorkspace
	}
	repo, err := s.Repo(ctx, w.dir)
	if err != nil {
		return Work{}, err
	}
	tree, err := repo.Find(ctx, t.Info().Spec.Root)
	return Work{tree, roster.Workspace{ID: w.id, Name: *w.name.Load(), Dir: w.dir}, t.Name()}, err
}

// openInWorktree makes a worktree, sets it up and opens the tab there. If any of that fails, the worktree goes again.
func (s *Stage) openInWorktree(w *workspace, spec roster.TabSpec) (*tab.Tab, error) {
	spec.Worktree, spec.Root, spec.Dir = false, "", w.dir
	l, err := s.plan(spec)
	if err != nil {
		return nil, err
	}
	members := s.members.Load()
	name := cmp.Or(strings.TrimSpace(spec.Name), members.freeName(l.stem, l.profile != nil))
	if err := members.checkName(name, nil); err != nil {
		return nil, err
	}
	repo, err := s.Repo(w.ctx, w.dir)
	if err != nil {
		return nil, err
	}
	tree, err := repo.Add(w.ctx, name)
	if err != nil {
		return nil, err
	}
	var t *tab.Tab
	spec.Root, spec.Dir = tree.Dir, tree.WorkDir()
	if err = s.setUp(w.ctx, w.dir, spec.Root, spec.Dir); err == nil {
		t, err = s.OpenTab(spec)
	}
	if err != nil {
		_, stays := tree.Remove(context.Background(), true)
		return nil, errors.Join(err, stays)
	}
	s.LookAt(w.ctx, t)
	return t, nil
}

// root tells a tab that starts in a worktree so. One whose worktree is gone must not start anywhere else.
func (s *Stage) root(spec *roster.TabSpec) error {
	if spec.Root = cmp.Or(spec.Root, s.config.Load().worktrees().Root(spec.Dir)); spec.Root == "" {
		return nil
	}
	if _, err := os.Stat(spec.Root); err != nil {
		return worktree.Gone(spec.Root)
	}
	spec.Dir = cmp.Or(spec.Dir, spec.Root)
	return nil
}

// workEnv is added to the environment of what runs in a worktree.
func (s *Stage) workEnv(root string) []string {
	if root == "" {
		return nil
	}
	return s.config.Load().worktrees().Vars(root)
}

// RemoveWork closes a worktree's tabs and removes it. Without force, it refuses one that holds unmerged work or a peer that is working.
func (s *Stage) RemoveWork(ctx context.Context, w Work, force bool) (branch string, err error) {
	tabs := slices.DeleteFunc(slices.Clone(s.members.Load().tabs), func(t *tab.Tab) bool { return t.Info().Spec.Root != w.Dir })
	if !force {
		if err := w.Unmerged(ctx); err != nil {
			return "", err
		}
		if slices.ContainsFunc(tabs, func(t *tab.Tab) bool { return t.Info().Peer && t.Info().State == roster.Working }) {
			return "", phrase.Errorf("work.not_removed", "%s was not removed: %w (%v)", w.Name(), worktree.ErrUnmerged, phrase.New("work.still_working", "its peer is still working"))
		}
	}
	for _, t := range tabs {
		s.CloseTab(t.ID())
	}
	for _, t := range tabs {
		if err := t.AwaitEnd(ctx); err != nil { // so that nothing writes there after the last commit
			return "", err
		}
	}
	return w.Remove(ctx, force)
}
