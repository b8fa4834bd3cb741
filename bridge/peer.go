package bridge

import (
	"fmt"
	"strings"

	"agentzero/bridge/peer"
)

// peerHost is what the stage keeps for its peers.
type peerHost struct{}

// startPeers is called by NewStage, and stopPeers by Close.
func (s *Stage) startPeers() error { return nil }
func (s *Stage) stopPeers()        {}

// planPeer may filter l.env for any tab. For a peer it sets l.profile, l.stem and l.argv.
func (s *Stage) planPeer(spec TabSpec, _ *launch) error {
	if strings.EqualFold(spec.Profile, ShellProfile) || spec.Profile == "" && spec.Command == "" {
		return nil
	}
	return fmt.Errorf("there is no profile named %q", spec.Profile)
}

// peerEnv is added to every tab's environment.
func (t *Tab) peerEnv() []string { return nil }

// newPeerDriver drives a tab that was opened as a peer.
func (t *Tab) newPeerDriver(peer.Profile) driver { return newShellDriver(t, nil) }

// recognise returns a driver if argv, which has come to the front of a shell tab, is an AI CLI.
func (t *Tab) recognise([]string) driver { return nil }
