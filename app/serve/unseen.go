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
	var (
		icon *exec.Cmd
		rest <-chan time.Time
	)
	for idle := false; ; {
		added := s.News.Changed()
		s.mu.Lock()
		unseen, program := s.windows() == 0, s.program
		s.mu.Unlock()
		switch {
		case !unseen:
			icon = nil // it ends by itself when it hears of a window
		case icon == nil && program != "" && s.quit.Err() == nil:
			icon = exec.Command(program, "tray")
			if child.Detach(icon); icon.Start() == nil {
				go func(icon *exec.Cmd) { _ = icon.Wait() }(icon)
			}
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
