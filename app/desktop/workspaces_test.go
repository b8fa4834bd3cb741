//go:build linux

package desktop

import (
	"testing"

	"agentzero/agent/event"
	"agentzero/app/e2e/script"
)

func TestEachWorkspaceHasItsOwnRunApprovalAndEsc(t *testing.T) {
	u := sit(t, script.Do(script.Send("", `touch made`)), script.Reply{Hang: true}, script.Say("Over.")).launch()
	u.say("first goal")
	asked := u.await(approval)

	u.press("ctrl+shift+o")
	u.say(t.TempDir())
	u.say(`echo opened >> "$TELL"`)
	u.hears("opened")
	u.press("ctrl+shift+l", "ctrl+shift+d")
	u.say("second goal")
	second := u.await(goal)
	if second.Run == asked.Run || second.Workspace == asked.Workspace {
		t.Fatalf("the goal joined the other workspace's run: %+v", second)
	}
	receive(u, u.model.Arrived, "the first request")
	receive(u, u.model.Arrived, "the second request")
	if end := u.insist(runEnd, "Escape"); end.Run != second.Run {
		t.Fatalf("Esc ended %+v", end)
	}

	u.press("ctrl+shift+Prior")
	if decided := u.insist(approval, "ctrl+shift+y"); decided.Approval != asked.Approval || decided.Decision != event.Run {
		t.Fatalf("the approval ended as %+v", decided)
	}
	u.ends(event.Complete)
}

func TestAProgramThatReadsKeysGetsEscAndTheRunGoesOn(t *testing.T) {
	u := sit(t, script.Reply{Hang: true}).launch()
	u.say("first goal")
	run := u.await(goal).Run
	u.press("ctrl+shift+l")
	u.say(`(stty -icanon; echo reading >> "$TELL"; head -c1 | od -An -tx1 | tr -d ' ' >> "$TELL"; stty icanon)`)
	u.hears("reading")
	u.press("Escape")
	u.hears("1b")
	u.press("ctrl+shift+l")
	u.say("still there?")
	if line := u.await(goal); line.Run != run {
		t.Errorf("Esc had stopped the run: %+v", line)
	}
}
