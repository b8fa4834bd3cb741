package eval

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"agentzero/bridge/peer"
)

// standIn is an AI CLI that runs the task's script for each prompt, and reports DONE whatever that did.
const standIn = `#!/bin/sh
stty -icanon 2> /dev/null # a prompt may be longer than a terminal's line
PEER=${0##*/} TURN=0
asked() { printf '%s\n' "$PROMPT" | grep -qiE -- "$1"; }
while printf '> ' && IFS= read -r PROMPT; do
  TURN=$((TURN + 1))
  echo 'Working… (esc to interrupt)'
  (. "${0%/*}/.task") < /dev/null
  sleep 0.3
  printf '\033[H\033[2J'
  bot-chat 'DONE(I have finished, and all is well)'
done
`

// profiles are the task's stand-ins, and never the user's own AI CLIs.
func (t *trial) profiles() ([]peer.Profile, error) {
	profiles, dir := []peer.Profile{peer.New(peer.Generic)}, filepath.Join(t.root, "data")
	for _, name := range t.Peers {
		p := peer.New(peer.Generic)
		p.Name, p.Tab, p.Command = name, strings.ToUpper(name[:1])+name[1:], filepath.Join(dir, name)
		p.StartDelay, p.Quiet, p.EnterDelay = peer.Delay{Duration: 100 * time.Millisecond}, peer.Delay{Duration: time.Second}, peer.Delay{Duration: 50 * time.Millisecond}
		if err := os.WriteFile(p.Command, []byte(standIn), 0o700); err != nil {
			return nil, err
		}
		profiles = append(profiles, p)
	}
	return profiles, os.WriteFile(filepath.Join(dir, ".task"), []byte(t.Peer), 0o600)
}
