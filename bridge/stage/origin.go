package stage

import (
	"runtime"

	"agentzero/bridge/login"
)

// origin is what the environment that tabs inherit tells of how the app was started.
type origin struct {
	login    *login.Shell // nil where none is asked
	fromIcon bool
}

// Inherit looks anew at the process's environment, for the tabs that open from now on.
func (s *Stage) Inherit() {
	var o origin
	if c := s.config.Load(); runtime.GOOS != "windows" && c.Confine == nil {
		o = origin{login.New(c.shell()[0], c.environ()), c.Env == nil && login.FromIcon(c.environ())}
	}
	s.origin.Store(&o) // the last one's shell, if it is being asked, ends by itself
	// Shells with an integration never wait for it: they read the login files themselves.
	if o.fromIcon {
		go s.searchPath()
	}
}

// Login is the user's login shell if the app was started from an icon, and else nil.
func (s *Stage) Login() *login.Shell {
	if o := s.origin.Load(); o.fromIcon {
		return o.login
	}
	return nil
}
