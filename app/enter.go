package app

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentzero/agent/event"
	"agentzero/bridge/roster"
)

// Enter makes a folder's workspace the one in view, and opens tabs there. A folder that has none gets one,
// with a shell unless tabs are given. An empty dir is the workspace in view. With an id, an error is about a tab.
func (e *Engine) Enter(dir string, tabs []roster.TabSpec) (roster.WorkspaceID, error) {
	e.entering.Lock()
	defer e.entering.Unlock()
	id, fresh, err := e.workspaceAt(dir)
	if id == 0 {
		return 0, err
	}
	e.Bots.SetWorkspace(id)
	if fresh && len(tabs) == 0 {
		tabs = []roster.TabSpec{{}}
	}
	for _, spec := range tabs {
		if spec.Workspace = id; !e.has(spec) {
			err = errors.Join(err, e.openForLaunch(spec))
		}
	}
	return id, err
}

// openForLaunch notes the tab of -e, which alone has a command and no name.
func (e *Engine) openForLaunch(spec roster.TabSpec) error {
	t, err := e.Stage.OpenTab(spec)
	if err == nil && spec.Name == "" && spec.Command != "" {
		e.executed.Store(int64(t.ID()))
	}
	return err
}

// TakeExecuted returns, once, the tab that the launch wants to have the keyboard, or 0.
func (e *Engine) TakeExecuted() roster.TabID { return roster.TabID(e.executed.Swap(0)) }

func (e *Engine) workspaceAt(dir string) (id roster.WorkspaceID, fresh bool, err error) {
	if dir == "" {
		return e.Bots.Workspace(), false, nil
	}
	if home, err := os.UserHomeDir(); err == nil && !filepath.IsAbs(dir) {
		if dir == "~" || strings.HasPrefix(filepath.ToSlash(dir), "~/") {
			dir = dir[1:]
		}
		dir = filepath.Join(home, dir)
	}
	dir = filepath.Clean(dir)
	for _, w := range e.Stage.Workspaces() {
		if w.Dir == dir {
			return w.ID, false, nil
		}
	}
	if id, err = e.reopen(dir); id != 0 {
		return id, false, err
	}
	id, err = e.Stage.OpenWorkspace("", dir)
	return id, true, err
}

// has reports whether that very tab is open, as it is when a launch is repeated.
func (e *Engine) has(spec roster.TabSpec) bool {
	return slices.ContainsFunc(e.Stage.Workspaces(), func(w roster.Workspace) bool {
		return w.ID == spec.Workspace && slices.ContainsFunc(w.Tabs, func(t roster.Tab) bool {
			return strings.EqualFold(t.Name, spec.Name) && t.Spec.Command == spec.Command && t.State != roster.Exited
		})
	})
}

// Continue makes past events a conversation: of the workspace that has it, else of its folder's, else of inView.
func (e *Engine) Continue(inView roster.WorkspaceID, events []event.Event) (roster.WorkspaceID, error) {
	var last event.Event
	for _, e := range events {
		if e.Type == event.Goal && e.Conversation != "" {
			last = e
		}
	}
	home := inView
	for _, w := range e.Stage.Workspaces() {
		if e.Bots.Of(w.ID).Conversation() == last.Conversation {
			home = w.ID
			break
		} else if w.Dir == last.Dir {
			home = w.ID
		}
	}
	if err := e.Bots.Of(home).Continue(events); err != nil {
		return 0, err
	}
	e.News.Begin(home, events)
	return home, nil
}
