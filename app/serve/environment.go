package serve

import (
	"maps"
	"os"
	"slices"
	"strings"

	"agentzero/bridge/login"
	"agentzero/ui/prefs"
)

// ofASession starts the names of variables that go stale when a desktop, a terminal or an ssh session ends.
var ofASession = []string{"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_", "XDG_SESSION_", "SSH_", "KRB5CCNAME", "TERM"}

// adopt makes a launch's environment the process's own, for new tabs, keys and notifications.
func (s *Server) adopt(launch []string) {
	s.envMu.Lock()
	defer s.envMu.Unlock()
	has, wants := variables(os.Environ()), map[string]string{}
	providers := s.Settings.Get().Providers
	for name, value := range has {
		if slices.ContainsFunc(providers, func(p prefs.Provider) bool { return p.KeyEnv == name }) {
			wants[name] = value
		}
	}
	for name, value := range variables(s.born) {
		if !s.options.OnDemand && !slices.ContainsFunc(ofASession, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			wants[name] = value
		}
	}
	if maps.Copy(wants, variables(launch)); maps.Equal(has, wants) {
		return
	}
	for name, value := range wants {
		_ = os.Setenv(name, value) // it came from an environment
	}
	for name := range has {
		if _, wanted := wants[name]; !wanted {
			_ = os.Unsetenv(name)
		}
	}
	s.Stage.Inherit()
	login.Adopt(s.Stage.Login())
}

// variables leaves out Windows' nameless ones, which hold each drive's folder.
func variables(env []string) map[string]string {
	all := map[string]string{}
	for _, pair := range env {
		if name, value, _ := strings.Cut(pair, "="); name != "" {
			all[name] = value
		}
	}
	return all
}
