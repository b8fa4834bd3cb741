//go:build linux

package desktop

import (
	"strings"
	"testing"
	"time"

	"agentzero/app/e2e/script"
	"agentzero/bridge/testkit"
)

func TestARunDeletedFromTheCommandLineLeavesTheWindow(t *testing.T) {
	u := sit(t, script.Say("kept answer"), script.Say("marmalade answer"), script.Say("ok"), script.Say("ok")).launch()
	for _, text := range []string{"kept goal", "marmalade goal"} {
		u.say(text)
		u.await(runEnd)
	}
	// The journal follows the log by a moment.
	for strings.Count(u.run(testkit.Binary(t), "history"), "complete") < 2 {
		time.Sleep(50 * time.Millisecond)
	}
	u.run(testkit.Binary(t), "history", "delete", "last")

	// Up recalls a goal, and the last answer's card is pasted after it.
	u.press("Up", "ctrl+shift+k", "End", "Up", "ctrl+c", "Tab", "End", "ctrl+v", "Return")
	if got := u.await(goal).Text; got != "kept goalkept answer" {
		t.Errorf("the window still offers %q", got)
	}
	u.await(runEnd)
	if got := u.model.Requests()[2].Text(); strings.Contains(got, "marmalade") {
		t.Errorf("the model is still told:\n%s", got)
	}
}

func TestAScriptsSendIsInTheHistoryUntilItIsDeleted(t *testing.T) {
	u, program := sit(t).launch(), testkit.Binary(t)
	u.run(program, "send", "shell", "echo marmalade")
	u.await(jobEnd)
	for !strings.Contains(u.run(program, "history", "--search", "marmalade"), "complete") {
		if !strings.Contains(u.run(program, "history"), "running") && !strings.Contains(u.run(program, "history"), "complete") {
			t.Fatal("the send is not in the history")
		}
	}
	u.run(program, "history", "delete", "last")
	if got := u.run(program, "history"); strings.Contains(got, "marmalade") {
		t.Errorf("the history still has %s", got)
	}
}
