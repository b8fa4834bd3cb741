//go:build linux

package desktop

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentzero/agent/event"
	"agentzero/app/e2e/script"
	"agentzero/bridge/testkit"
)

func TestAWorktreeIsReviewedAndMergedByKeyboard(t *testing.T) {
	testkit.Program(t, "git")
	u := sit(t,
		script.Do(script.Send("", "git init -q && git -c user.name=a -c user.email=a@b commit -q --allow-empty -m start")),
		script.Do(script.Raw("stage_open", `{"profile":"shell","name":"w","worktree":true}`)),
		script.Do(script.Send("w", "echo b > b.txt; pwd > ~/where")), script.Say("I have nothing to add."))
	u.launch("--approve", "all").say("go")
	u.ends(event.Complete)
	where, err := os.ReadFile(filepath.Join(u.home, "where"))
	u.must(err)
	inTree, err := filepath.Rel(u.dir, strings.TrimSpace(string(where)))
	u.must(err)

	// Each try starts from the prompt box.
	u.until(filepath.Join(inTree, "b.txt"), "", "Escape", "Escape", "ctrl+shift+period", "d", "Return")
	u.must(os.WriteFile(filepath.Join(u.dir, inTree, "a.txt"), []byte("a\n"), 0o600))
	u.until("a.txt", "a\n", "Escape", "Escape", "ctrl+shift+period", "m", "t", "r", "u", "e", "Return")
	if u.file("b.txt") != "" {
		t.Error("a file that was discarded was merged")
	}
}
