package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"agentzero/bridge/ipc"
)

const maxHookBytes = 16 << 20

// hookCmd passes on a turn's last message, and the id of its conversation. Claude Code gives the payload on
// standard input, and Codex as an argument.
type hookCmd struct {
	Payload string `arg:"" optional:""`
}

// Run never returns status 2, which Claude Code would take as "do not stop".
func (h *hookCmd) Run(c *console) error {
	var source io.Reader = strings.NewReader(h.Payload)
	if h.Payload == "" {
		source = io.LimitReader(c.in, maxHookBytes)
	}
	var payload struct {
		Claude  string            `json:"last_assistant_message"`
		Codex   string            `json:"last-assistant-message"`
		Inputs  []string          `json:"input-messages"`
		Tasks   []json.RawMessage `json:"background_tasks"`
		Session string            `json:"session_id"`
		Thread  string            `json:"thread-id"`
		Source  string            `json:"source"` // of Claude Code's SessionStart
	}
	if err := json.NewDecoder(source).Decode(&payload); err != nil {
		return fmt.Errorf("the hook's payload is not the JSON of Claude Code or Codex: %w", err)
	}
	message := cmp.Or(payload.Claude, payload.Codex)
	hook := ipc.Hook{Tab: os.Getenv(ipc.EnvTab), Message: message[:min(len(message), ipc.MaxText)]}
	hook.Background = len(payload.Tasks) > 0
	if len(payload.Inputs) > 0 {
		hook.Prompt = payload.Inputs[len(payload.Inputs)-1]
	}
	if payload.Source != "startup" { // which has nothing to resume yet
		hook.Session, hook.Cleared = payload.Session, payload.Source == "clear"
	}
	// The search for Codex's transcript comes second, so that it holds up no wake-up.
	if err := hook.Send(c.ctx, os.Getenv(ipc.EnvSocket)); err != nil || !isCodexConversation(payload.Thread) {
		return err
	}
	return ipc.Hook{Tab: hook.Tab, Session: payload.Thread}.Send(c.ctx, os.Getenv(ipc.EnvSocket))
}
