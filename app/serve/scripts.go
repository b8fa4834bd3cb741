package serve

import (
	"slices"

	"agentzero/agent"
	"agentzero/agent/event"
	"agentzero/ui/prefs"
)

// scripts is the engine as the command line drives it. While a window is open, that is with the window's flags.
type scripts struct{ *Server }

func (s scripts) Quit()                    { s.Server.Quit() }
func (s scripts) Approvals() []event.Event { return s.News.Approvals() }

func (s scripts) Inherit(env []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.env = env
}

func (s scripts) Settings() prefs.Settings {
	if v := s.latest(); v != nil {
		return v.host.Store.Get()
	}
	return s.Engine.Settings.Get()
}

func (s scripts) Moderator() agent.Host {
	if v := s.latest(); v != nil {
		return v.host
	}
	return s.Host
}

func (s scripts) Raise() bool {
	v := s.latest()
	if v != nil {
		v.raised.Store(true)
		v.stir()
	}
	return v != nil
}

// latest is the window that attached last on this machine, or nil.
func (s *Server) latest() *viewer {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, v := range slices.Backward(s.viewers) {
		if v.local() {
			return v
		}
	}
	return nil
}
