package app

import (
	"slices"

	"agentzero/bridge/roster"
)

// Missing lists the workspaces whose folders were not there at launch, as on a drive that is unplugged.
// They stay in the session with their tabs and conversations.
func (e *Engine) Missing() (missing []roster.Workspace) {
	for _, w := range e.session.absent() {
		missing = append(missing, roster.Workspace{Name: w.Name, Dir: w.Dir})
	}
	return missing
}

// reopen brings a missing workspace back, if its folder is there now.
func (e *Engine) reopen(dir string) (roster.WorkspaceID, error) {
	for _, w := range e.session.absent() {
		if w.Dir == dir {
			id, conversation, err := e.session.open(w)
			if id != 0 {
				e.News.Restore(id, conversation)
				e.Drop(dir)
			}
			return id, err
		}
	}
	return 0, nil
}

// Drop takes a missing workspace out of the session.
func (e *Engine) Drop(dir string) {
	s := e.session
	s.mu.Lock()
	s.missing = slices.DeleteFunc(s.missing, func(w savedWorkspace) bool { return w.Dir == dir })
	s.mu.Unlock()
	s.save()
}

// absent leaves out a folder that has been opened anew since.
func (s *session) absent() []savedWorkspace {
	open := s.Stage.Workspaces()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.missing = slices.DeleteFunc(s.missing, func(w savedWorkspace) bool {
		return slices.ContainsFunc(open, func(o roster.Workspace) bool { return o.Dir == w.Dir })
	})
	return slices.Clone(s.missing)
}
