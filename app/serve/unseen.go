package serve

import (
	"os/exec"
	"time"

	"agentzero/bridge/child"
)

// restAfter is how long an engine with no window and no run keeps its model. A script's next goal often comes sooner.
const restAfter = time.Minute

// mind does what no window is there for: it shows the tray icon, and lets go of the model.
func (s *Server) mind() {
	staged, unwatch := s.Stage.Watch()
	defer unwatch()
	var rest <-chan time.Time
	for idle, icon := false, false; ; {
		added := s.News.Changed()
		s.mu.Lock()
		unseen, program := s.windows() == 0, s.program
		s.mu.Unlock()
		switch {
		case !unseen:
			icon = false // it ends by itself when it hears of a window
		case !icon && program != "" && s.quit.Err() == nil:
			icon = true
			_ = child.Launch(exec.Command(program, "tray")) // the work goes on without it
		}
		if now := unseen && !s.News.Running(); now != idle {
			if idle, rest = now, nil; idle {
				rest = time.After(restAfter)
			}
		}
		select {
		case <-rest:
			idle = s.Models.Rest() // if it was in use, the wait starts again
		case <-staged:
			s.News.Keep(s.Stage.Workspaces)
		case <-added:
		case <-s.stirred:
		case <-s.quit.Done():
			return
		}
	}
}
