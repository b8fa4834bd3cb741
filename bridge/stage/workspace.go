package stage

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
	"agentzero/bridge/screen"
	"agentzero/bridge/tab"
)

var errNoWorkspace = phrase.Errorf("tab.workspace_closed", "that workspace is closed: open a folder first")

// workspace starts its tabs' programs, so that a folder on a stalled disk holds up no other.
type workspace struct {
	id     roster.WorkspaceID
	name   atomic.Pointer[string]
	dir    string
	starts chan start
	ctx    context.Context // its tabs end with it
	close  func()
}

type start struct {
	tab   *tab.Tab
	start func() error
	done  chan error
}

func (w *workspace) run() {
	var tabs sync.WaitGroup
	defer tabs.Wait()
	for {
		select {
		case m := <-w.starts:
			err := m.start()
			if err == nil {
				tabs.Go(m.tab.Run)
			}
			m.done <- err
		case <-w.ctx.Done():
			return
		}
	}
}

// OpenWorkspace adds a folder, with no tab yet. An empty name is the folder's own.
func (s *Stage) OpenWorkspace(name, dir string) (roster.WorkspaceID, error) {
	dir, err := folder(dir)
	if err != nil {
		return 0, err
	}
	name = cmp.Or(strings.TrimSpace(name), filepath.Base(dir))
	w := &workspace{dir: dir, starts: make(chan start)}
	w.name.Store(&name)
	err = s.edit(func(r *members) error {
		r.lastID++
		w.id = roster.WorkspaceID(r.lastID)
		w.ctx, w.close = context.WithCancel(context.Background())
		r.workspaces = append(r.workspaces, w)
		s.actors.Go(w.run)
		return nil
	})
	return w.id, err
}

// RenameWorkspace changes what a workspace is called, not its folder.
func (s *Stage) RenameWorkspace(id roster.WorkspaceID, name string) error {
	name = strings.TrimSpace(name)
	if err := checkName(name); err != nil {
		return err
	}
	return s.edit(func(r *members) error {
		w := r.workspace(id)
		if w == nil {
			return errNoWorkspace
		}
		w.name.Store(&name)
		return nil
	})
}

// CloseWorkspace closes a workspace and its tabs.
func (s *Stage) CloseWorkspace(id roster.WorkspaceID) {
	_ = s.edit(func(r *members) error {
		w := r.workspace(id)
		if w == nil {
			return errNoWorkspace
		}
		w.close()
		r.closeTabs(func(t *tab.Tab) bool { return t.Workspace() == id })
		r.workspaces = slices.DeleteFunc(r.workspaces, func(other *workspace) bool { return other == w })
		return nil
	})
}

// OpenTab starts a program in a new tab. It does not wait for the program to be ready.
func (s *Stage) OpenTab(spec roster.TabSpec) (*tab.Tab, error) { return s.ReopenTab(spec, tab.Past{}) }

// ReopenTab is OpenTab for a tab of an earlier engine.
func (s *Stage) ReopenTab(spec roster.TabSpec, past tab.Past) (*tab.Tab, error) {
	w := s.members.Load().workspace(spec.Workspace)
	if w == nil {
		return nil, errNoWorkspace
	}
	if spec.Worktree {
		return s.openInWorktree(w, spec)
	} else if err := s.root(&spec); err != nil {
		return nil, err
	}
	spec.Name = strings.TrimSpace(spec.Name)
	if spec.Dir = cmp.Or(spec.Dir, w.dir); !filepath.IsAbs(spec.Dir) {
		spec.Dir = filepath.Join(w.dir, spec.Dir)
	}
	if _, err := folder(spec.Dir); err != nil {
		return nil, err
	}
	l, err := s.plan(spec)
	if err != nil {
		return nil, err
	}
	var t *tab.Tab
	if err := s.edit(func(r *members) error {
		if len(r.tabs) >= MaxTabs {
			return phrase.Errorf("tab.tabs_open", "%d tabs are open, which is the limit: close one first", MaxTabs)
		}
		spec.Name = cmp.Or(spec.Name, r.freeName(l.stem, l.profile != nil))
		if err := r.checkName(spec.Name, nil); err != nil {
			return err
		}
		r.lastID++
		t = s.newTab(w.ctx, roster.TabID(r.lastID), spec, l)
		t.Recall(past)
		r.tabs = append(r.tabs, t)
		return nil
	}); err != nil {
		return nil, err
	}
	m := start{t, func() error { return s.start(t, l) }, make(chan error, 1)}
	select {
	case w.starts <- m:
		err = <-m.done
	case <-w.ctx.Done():
		err = errNoWorkspace
	}
	if err != nil {
		t.Abandon()
		s.CloseTab(t.ID())
		return nil, err
	}
	return t, nil
}

func (s *Stage) newTab(ctx context.Context, id roster.TabID, spec roster.TabSpec, l launch) *tab.Tab {
	c := s.config.Load()
	spec.Profile = roster.ShellProfile
	if l.profile != nil {
		spec.Profile = l.profile.Name
	}
	return tab.New(ctx, id, spec, screen.New(c.Cols, c.Rows, c.Scrollback), tab.Host{
		Signal: s.signals.Put, Changed: s.notify, Crashed: func() { s.CloseTab(id) },
		Profiles: s.Profiles, Home: homeOf(c.environ()), Log: s.log,
	})
}

// folder makes dir absolute, and checks that it is one.
func folder(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", phrase.Errorf("tab.no_folder", "there is no folder %s: create it, or choose another", dir)
	}
	return dir, nil
}
