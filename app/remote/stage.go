package remote

import (
	"agentzero/app/link"
	"agentzero/bridge/editor"
	"agentzero/bridge/roster"
	"agentzero/ui/engine"
)

// Stage returns the workspaces and their tabs.
func (c *Client) Stage() engine.Stage { return workspaces{c} }

type workspaces struct{ *Client }

func (s workspaces) Workspaces() []roster.Workspace {
	state, _ := s.current()
	return state.Workspaces
}

func (s workspaces) Missing() []roster.Workspace {
	state, _ := s.current()
	return state.Missing
}

func (s workspaces) Tab(id roster.TabID) engine.Tab {
	s.mu.Lock()
	defer s.mu.Unlock()
	if t := s.tabs[id]; t != nil {
		return t
	}
	return nil
}

func (s workspaces) OpenTab(spec roster.TabSpec) (roster.TabID, error) {
	return change(s.ctx, s.Client, OpenTab, spec)
}

func (s workspaces) RenameTab(id roster.TabID, name string) error {
	_, err := change(s.ctx, s.Client, RenameTab, OfTab[string]{id, name})
	return err
}

func (s workspaces) Installed() []engine.CLI {
	found, _ := Installed.Do(s.ctx, s.link, link.None{}) // with no link, none can be opened
	return found
}

func (s workspaces) Locate(q editor.Query) (editor.Found, error) { return Locate.Do(s.ctx, s.link, q) }

func (s workspaces) OpenFolder(dir string) (roster.WorkspaceID, error) {
	return change(s.ctx, s.Client, OpenFolder, dir)
}

func (s workspaces) RenameWorkspace(id roster.WorkspaceID, name string) error {
	_, err := change(s.ctx, s.Client, RenameWorkspace, OfWorkspace[string]{id, name})
	return err
}

func (s workspaces) CloseTab(id roster.TabID)             { CloseTab.Tell(s.link, id) }
func (s workspaces) CloseWorkspace(id roster.WorkspaceID) { CloseWorkspace.Tell(s.link, id) }
func (s workspaces) Drop(dir string)                      { DropWorkspace.Tell(s.link, dir) }
