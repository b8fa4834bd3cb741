package serve

import (
	"agentzero/agent/mention"
	"agentzero/app/remote"
)

func (v *viewer) paths(in remote.OfWorkspace[string]) ([]string, error) {
	for _, w := range v.Stage.Workspaces() {
		if w.ID == in.Workspace {
			return mention.Paths(w.Dir, in.Arg), nil
		}
	}
	return nil, nil
}
