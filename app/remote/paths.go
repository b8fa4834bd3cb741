package remote

import (
	"agentzero/app/link"
	"agentzero/bridge/roster"
)

// Paths completes the start of a path in a workspace.
const Paths link.Call[OfWorkspace[string], []string] = "workspace.paths"

func (s workspaces) Paths(id roster.WorkspaceID, typed string) []string {
	found, _ := Paths.Do(s.ctx, s.link, OfWorkspace[string]{id, typed}) // the window shows that the link is down
	return found
}
