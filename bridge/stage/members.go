package stage

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
	"agentzero/bridge/tab"
)

// members are who is on the stage. Once published it never changes, so reading it needs no message.
type members struct {
	workspaces []*workspace
	tabs       []*tab.Tab
	lastID     int
}

// edit is the stage's one message: a change to a copy of the members.
type edit struct {
	change func(*members) error
	done   chan error
}

func (s *Stage) run() {
	for {
		select {
		case e := <-s.edits:
			next := *s.members.Load()
			next.workspaces, next.tabs = slices.Clone(next.workspaces), slices.Clone(next.tabs)
			err := e.change(&next)
			if err == nil {
				s.members.Store(&next)
				s.notify()
			}
			e.done <- err
		case <-s.closed:
			for _, w := range s.members.Swap(&members{}).workspaces {
				w.close()
			}
			return
		}
	}
}

func (s *Stage) edit(change func(*members) error) error {
	e := edit{change, make(chan error, 1)}
	select {
	case s.edits <- e:
		return <-e.done
	case <-s.closed:
		return ErrClosed
	}
}

// Workspaces describes the stage. It is cheap, and never waits for a tab.
func (s *Stage) Workspaces() []roster.Workspace {
	r := s.members.Load()
	all := make([]roster.Workspace, len(r.workspaces))
	for i, w := range r.workspaces {
		all[i] = roster.Workspace{ID: w.id, Name: *w.name.Load(), Dir: w.dir}
		for _, t := range r.tabs {
			if t.Workspace() == w.id {
				all[i].Tabs = append(all[i].Tabs, s.withWork(t.Info()))
			}
		}
	}
	return all
}

// Tab finds a tab by its name, in any letter case.
func (s *Stage) Tab(name string) (*tab.Tab, error) {
	r := s.members.Load()
	if t := r.named(name); t != nil {
		return t, nil
	}
	if len(r.tabs) == 0 {
		return nil, phrase.Errorf("tab.no_tab_named_no", "there is no tab named %q, and no other: open one first", name)
	}
	var names []string
	for _, t := range r.tabs {
		names = append(names, t.Name())
	}
	return nil, phrase.Errorf("tab.no_tab_named", "there is no tab named %q: the tabs are %s", name, strings.Join(names, ", "))
}

// ByID returns the tab with this id, or nil once it is closed.
func (s *Stage) ByID(id roster.TabID) *tab.Tab { return s.members.Load().tab(id) }

// RenameTab gives a tab a name that no other has.
func (s *Stage) RenameTab(id roster.TabID, name string) error {
	name = strings.TrimSpace(name)
	return s.edit(func(r *members) error {
		t := r.tab(id)
		if t == nil {
			return phrase.Errorf("tab.tab_closed", "that tab is closed")
		}
		if err := r.checkName(name, t); err != nil {
			return err
		}
		t.Rename(name)
		return nil
	})
}

// CloseTab takes a tab off the stage at once. Its programs end within 2 s, and so does its job.
func (s *Stage) CloseTab(id roster.TabID) {
	_ = s.edit(func(r *members) error {
		r.closeTabs(func(t *tab.Tab) bool { return t.ID() == id })
		return nil
	})
}

func (r *members) closeTabs(which func(*tab.Tab) bool) {
	r.tabs = slices.DeleteFunc(r.tabs, func(t *tab.Tab) bool {
		if which(t) {
			t.Close()
		}
		return which(t)
	})
}

func (r *members) tab(id roster.TabID) *tab.Tab {
	return first(r.tabs, func(t *tab.Tab) bool { return t.ID() == id })
}

func (r *members) named(name string) *tab.Tab {
	return first(r.tabs, func(t *tab.Tab) bool { return strings.EqualFold(t.Name(), strings.TrimSpace(name)) })
}

func (r *members) workspace(id roster.WorkspaceID) *workspace {
	return first(r.workspaces, func(w *workspace) bool { return w.id == id })
}

func first[T any](list []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(list, match); i >= 0 {
		return list[i]
	}
	return nil
}

// freeName numbers a stem: shell, shell2 for shells, and Claude1, Claude2 for peers.
func (r *members) freeName(stem string, fromOne bool) string {
	if !fromOne && r.named(stem) == nil {
		return stem
	}
	for n := 1; ; n++ {
		if name := fmt.Sprint(stem, n); (n > 1 || fromOne) && r.named(name) == nil {
			return name
		}
	}
}

func (r *members) checkName(name string, owner *tab.Tab) error {
	if other := r.named(name); other != nil && other != owner {
		return phrase.Errorf("tab.already_tab_named", "there is already a tab named %q: choose another name", other.Name())
	}
	return checkName(name)
}

func checkName(name string) error {
	if name == "" || utf8.RuneCountInString(name) > maxName || strings.ContainsFunc(name, unicode.IsControl) {
		return phrase.Errorf("tab.name_one_line_1", "a name is one line of 1 to %d characters", maxName)
	}
	return nil
}
