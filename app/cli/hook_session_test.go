package cli

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyCodexsOwnThreadIsItsConversation(t *testing.T) {
	t.Setenv("CODEX_HOME", t.TempDir())
	day := filepath.Join(os.Getenv("CODEX_HOME"), "sessions", "2026", "03", "01")
	if err := os.MkdirAll(day, 0o700); err != nil {
		t.Fatal(err)
	}
	for thread, source := range map[string]string{"main": `"cli"`, "sub": `{"subagent":"review"}`} {
		if err := os.WriteFile(filepath.Join(day, "rollout-2026-03-01T10-00-00-"+thread+".jsonl"), []byte(`{"type":"session_meta","payload":{"source":`+source+"}}\n{}\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, thread := range []string{"main", "sub", "title", "*", ""} {
		if got := isCodexConversation(thread); got != (thread == "main") {
			t.Errorf("%q: %v", thread, got)
		}
	}
}
