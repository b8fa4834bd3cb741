package cli

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"

	"agentzero/bridge/peer"
)

// isCodexConversation tells the user's thread from the others that Codex notifies of:
// the hidden one that makes up a title has no transcript, and a subagent's says whose it is.
func isCodexConversation(thread string) bool {
	if !peer.ValidSession(thread) {
		return false
	}
	home, _ := os.UserHomeDir()
	sessions := os.DirFS(filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "sessions"))
	names, _ := fs.Glob(sessions, "*/*/*/rollout-*-"+thread+".jsonl")
	if len(names) == 0 {
		return false
	}
	file, err := sessions.Open(names[0])
	if err != nil {
		return false
	}
	defer file.Close()
	var first struct {
		Payload struct {
			Source struct{ Subagent json.RawMessage }
		}
	}
	_ = json.NewDecoder(file).Decode(&first) // the source of the user's own is a string
	return first.Payload.Source.Subagent == nil
}
