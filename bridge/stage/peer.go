package stage

import (
	"cmp"
	"crypto/rand"
	"path/filepath"
	"slices"
	"strings"

	"agentzero/bridge/ipc"
	"agentzero/bridge/peer"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
)

// peerHost is what the stage keeps for its peers.
type peerHost struct {
	kit    peer.Kit // its Dir is empty if it could not be written
	socket string
	server *ipc.Server
	secret string // makes each tab's id unguessable to the others
}

// startPeers opens the report socket and writes the kit. Without them, tabs
// still work, and a peer's job ends with its turn.
func (s *Stage) startPeers() error {
	c, h := s.config.Load(), &s.peers
	h.secret = rand.Text()
	if c.RunDir == "" {
		return nil
	}
	var err error
	h.socket = ipc.NewReportPath(c.RunDir)
	if h.server, err = ipc.Listen(h.socket, ipc.Reports(&desk{stage: s})); err != nil {
		s.log.Warn().Err(err).Msg("no report socket")
	}
	if c.DataDir != "" && c.Exe != "" {
		h.kit = peer.Kit{Dir: filepath.Join(c.DataDir, "kit"), Exe: c.Exe}
		if err := h.kit.Write(); err != nil {
			h.kit = peer.Kit{}
			s.log.Warn().Err(err).Msg("no skill or hooks for peers")
		}
	}
	return nil
}

func (s *Stage) stopPeers() {
	if s.peers.server != nil {
		s.peers.server.Close()
	}
}

// Profiles returns the peer profiles that the stage knows.
func (s *Stage) Profiles() []peer.Profile {
	if profiles := s.config.Load().Profiles; profiles != nil {
		return profiles
	}
	return peer.BuiltIn()
}

// Installed returns the profiles whose program can be found. Its first call may
// ask the login shell for its PATH, so it does not belong on the UI thread.
func (s *Stage) Installed() []peer.Profile {
	path := s.searchPath()
	return slices.DeleteFunc(slices.Clone(s.Profiles()), func(p peer.Profile) bool {
		_, err := lookPath(s.config.Load().DataDir, path, peer.Program(p.Command))
		return p.Command == "" || err != nil
	})
}

// profile finds one by its name, or by what a person or a model would call it.
func (s *Stage) profile(name string) (peer.Profile, error) {
	names := []string{roster.ShellProfile}
	for _, key := range []func(peer.Profile) string{
		func(p peer.Profile) string { return p.Name },
		func(p peer.Profile) string { return p.Label },
		func(p peer.Profile) string { return p.App },
	} {
		if i := slices.IndexFunc(s.Profiles(), func(p peer.Profile) bool { return strings.EqualFold(key(p), name) }); i >= 0 {
			return s.Profiles()[i], nil
		}
	}
	for _, p := range s.Profiles() {
		if p.Command != "" {
			names = append(names, p.Name)
		}
	}
	return peer.Profile{}, phrase.Errorf("peer.no_profile_named", "there is no profile named %q: the profiles are %s", name, strings.Join(names, ", "))
}

// planPeer cleans every tab's environment, and works out how a peer is started.
func (s *Stage) planPeer(spec roster.TabSpec, l *launch) error {
	l.env = peer.Scrub(l.env, s.Profiles())
	name, line := strings.TrimSpace(spec.Profile), strings.TrimSpace(spec.Command)
	if strings.EqualFold(name, roster.ShellProfile) || name == "" && line == "" {
		return nil
	}
	p, matched := peer.Match(s.Profiles(), line)
	if name != "" || !matched {
		var err error
		if p, err = s.profile(cmp.Or(name, peer.Generic)); err != nil {
			return err
		}
	}
	if line = cmp.Or(line, p.Command); line == "" {
		return phrase.Errorf("peer.profile_no_command", "the profile %s has no command of its own: give one, or choose another profile", p.Name)
	}
	l.argv = words(line, l.env)
	// A line that is left to sh takes our arguments only if it ends with the CLI's own.
	scripted := slices.Contains(l.argv[1:], line)
	closed := scripted && (peer.Program(line) == "" || strings.Contains(line, "#") || strings.ContainsAny(line[len(line)-1:], ";&"))
	p, lend := p.Yielding(line, spec.Dir, homeOf(l.env), l.env)
	var args, vars []string
	if s.peers.kit.Dir == "" || closed || !lend {
		p = p.ByHand()
	} else {
		p, args, vars = s.peers.kit.Launch(p, l.env)
	}
	if closed {
		p.Resume = peer.Resumption{}
	} else if p.Resume.Chosen(line) {
		p.Resume.New = nil
	}
	if scripted && len(args)+len(p.Resume.Args) > 0 {
		l.argv[slices.Index(l.argv, line)] += ` "$@"`
	}
	l.argv, l.env = append(l.argv, args...), append(l.env, vars...)
	l.profile, l.stem = &p, p.Tab
	return nil
}

func homeOf(env []string) string { return cmp.Or(getenv(env, "HOME"), getenv(env, "USERPROFILE")) }

// peerEnv is added to every tab's environment.
func (s *Stage) peerEnv(id roster.TabID) []string {
	return []string{
		ipc.EnvSocket + "=" + s.peers.socket,
		ipc.EnvTab + "=" + s.peers.sign(id),
		ipc.EnvExe + "=" + s.config.Load().Exe,
	}
}
