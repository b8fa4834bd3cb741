//go:build linux

package desktop

import (
	"testing"

	"agentzero/agent/event"
	"agentzero/app/e2e/script"
)

func TestSettingsTakeTheKeysFromATerminal(t *testing.T) {
	u := sit(t)
	u.atCat()
	u.press("ctrl+comma")
	u.say("hidden")
	u.press("Escape", "ctrl+shift+l")
	u.say("shown")
	u.hears("shown")
}

func TestPromptBoxEditsAsAShell(t *testing.T) {
	u := sit(t, script.Say("hello")).launch()
	u.write("wrong")
	u.press("ctrl+u")
	u.write("list files twice")
	u.press("ctrl+w", "alt+b")
	u.say("the ")
	if got := u.await(goal).Text; got != "list the files" {
		t.Errorf("the goal is %q", got)
	}
}

func TestEscIsTheShellsWithinOnesOwnLine(t *testing.T) {
	u := sit(t, script.Reply{Hang: true})
	u.save(".bashrc", `set -o vi; PROMPT_COMMAND='echo prompt >>"$TELL"'`)
	u.launch().hears("prompt")
	u.say("think")
	u.await(in(event.PhaseThinking))
	u.press("ctrl+shift+l")
	u.write("cho vi >>$TELL")
	u.press("Escape")
	u.say("Ie")
	u.hears("vi")
	u.hears("prompt")
	u.press("ctrl+shift+l")
	u.say("still there")
	for e := (event.Event{}); e.Type != event.Goal; {
		if e = receive(u, u.events, "the line"); e.Type == event.End {
			t.Fatal("Esc stopped the run")
		}
	}
	u.press("ctrl+shift+l")
	u.insist(runEnd, "Escape")
}

func TestKoreanPaletteKnowsEnglish(t *testing.T) {
	u := sit(t)
	u.save("config.toml", `language = "ko"`)
	u.atCat()
	u.press("ctrl+shift+p")
	u.say("new shell")
	u.hears("ready")
}
