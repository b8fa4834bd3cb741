package control

import (
	"fmt"
	"path/filepath"
	"strings"

	"agentzero/bridge/roster"
)

// Whose says which workspace's moderator a command means: the first of these that is known, else the one in view.
type Whose struct {
	Workspace string `json:"workspace,omitempty"` // its name, or its folder's full path
	Run       string `json:"run,omitempty"`       // its latest run
	InTab     string `json:"in_tab,omitempty"`    // the signed id of the tab that the command is run in
}

func (s *Server) workspaceOf(whose Whose) (roster.WorkspaceID, error) {
	if name := strings.TrimSpace(whose.Workspace); name != "" {
		return named(s.stage.Workspaces(), name)
	}
	if id, found := s.feed.workspaceOf(whose.Run); found {
		return id, nil
	}
	if tab := s.stage.Signed(whose.InTab); tab != nil {
		return tab.Workspace(), nil
	}
	return s.bots.Workspace(), nil
}

func named(open []roster.Workspace, name string) (roster.WorkspaceID, error) {
	var id roster.WorkspaceID
	var names, dirs []string
	for _, w := range open {
		if names = append(names, w.Name); strings.EqualFold(w.Name, name) || w.Dir == filepath.Clean(name) {
			id, dirs = w.ID, append(dirs, w.Dir)
		}
	}
	switch {
	case len(dirs) > 1:
		return 0, fmt.Errorf("several workspaces are named %q: give the folder of one, %s", name, strings.Join(dirs, " or "))
	case len(dirs) == 0:
		return 0, fmt.Errorf("there is no workspace %q: the workspaces are %s", name, strings.Join(names, ", "))
	}
	return id, nil
}
