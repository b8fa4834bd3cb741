package peer

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

const dialog = "Do you want to proceed?\n❯ 1. Yes\n  2. No\n"

func TestAnIdleSilentPeerGetsItsPromptOnce(t *testing.T) {
	d := start(t, Generic, bracketed+status(Idle))
	if !d.Deadline().IsZero() {
		t.Error("a peer at rest has a timer")
	}
	d.onWrite = worksOnEnter
	d.send(1, "review")
	d.wait(time.Hour)
	d.wantTyped(1, 1)
	d.wantOpen()
}

func TestOnlyTheFirstPromptHasTheHandshake(t *testing.T) {
	d := launch(t, New("claude"), "/agent-zero")
	d.onWrite = worksOnEnter
	d.print(bracketed + status(Idle))
	d.send(1, "one")
	d.send(2, "two")
	d.wait(time.Minute)
	d.wantTyped(1, 1)
	d.print(status(Done))
	d.wait(time.Minute)
	d.wantTyped(2, 2)
	if strings.Count(d.typed, "You are the tab Peer1") != 1 || strings.Count(d.typed, "/agent-zero \x1b[200~[AgentZero]") != 2 ||
		strings.Count(d.typed, "bot-chat 'DONE(Peer1, <summary>)' \x1b[201~") != 2 {
		t.Errorf("typed %q", d.typed)
	}
}

func TestTextCannotBecomeACommand(t *testing.T) {
	for _, first := range []string{bracketed, ""} {
		for _, text := range []string{"!rm x", "/exit", "a\n!rm x", "a\r/exit", "a\x15!rm x", "\x1b[201~\r!rm x", "a\u2028!x"} {
			d := start(t, Generic, first+status(Idle))
			d.send(1, text)
			body := strings.TrimSuffix(strings.TrimPrefix(d.typed, "\x1b[200~"), "\x1b[201~")
			if !strings.HasPrefix(body, openMark) || strings.ContainsAny(body, "\x1b\x15") || first == "" && strings.ContainsAny(body, "\r\n\u2028") {
				t.Errorf("%q was typed as %q", text, d.typed)
			}
		}
	}
}

func TestAnEnterThatIsTakenForANewlineIsPressedAgain(t *testing.T) {
	for _, first := range []string{status(Idle), "> "} {
		d, enters := start(t, Generic, bracketed+first), 0
		d.onWrite = func(text string) string {
			if text != "\r" {
				return echoes(text)
			}
			if enters++; enters == 1 {
				return "\n"
			}
			return strings.ReplaceAll(first, "idle", "working") + "\nThinking, esc to interrupt"
		}
		d.send(1, "review")
		d.wait(time.Minute)
		d.wantTyped(1, 2)
		d.wantOpen()
	}
}

func TestAPeerThatNeverReactsIsNotSubmitted(t *testing.T) {
	for name, play := range map[string]func(string) string{"no echo": func(string) string { return "" }, "echo": echoes} {
		t.Run(name, func(t *testing.T) {
			d := start(t, Generic, "an old answer\n> ")
			d.onWrite = play
			d.send(1, "review")
			d.wait(6 * time.Second)
			d.wantTyped(1, 4)
			d.wantEnd(unsent, "not submitted")
		})
	}
}

func TestATickingClockIsNeitherWorkNorAReaction(t *testing.T) {
	d := launch(t, New(Generic), "")
	d.send(1, "review")
	for i := range 12 {
		d.print(fmt.Sprintf("\x1b[H12:00:%02d\n> ", i))
		d.wait(time.Second)
	}
	d.wantTyped(1, 4)
	d.wantEnd(unsent, "not submitted")
}

func TestAScreenThatNeverRestsEndsTheSending(t *testing.T) {
	d := launch(t, New(Generic), "")
	d.send(1, "review")
	for range 25 {
		d.print("tick\n")
		d.wait(time.Second)
	}
	d.wantTyped(0, 0)
	d.wantEnd(unsent, "never stops changing")
}

func TestADialogRefusesAPromptInEveryProfile(t *testing.T) {
	profiles, _ := Load("")
	for _, p := range profiles {
		for _, text := range []string{dialog, status(Idle) + dialog, "Do you want to proceed? 1. Yes", "Password: ", "Overwrite? [y/N] "} {
			d := start(t, p.Name, text)
			err := d.order(Order{Job: 1, Text: "status?"})
			d.wait(time.Minute)
			if err == nil || !strings.Contains(err.Error(), "blocked") || d.typed != "" || len(d.blocks) != 1 || !d.ForUser() {
				t.Errorf("%s, %q: got %v, typed %q, blocks %v", p.Name, text, err, d.typed, d.blocks)
			}
		}
	}
}

func TestATrustDialogASecondAfterTheInputBox(t *testing.T) {
	for _, first := range []string{status(Idle), ""} {
		d := launch(t, New(Generic), "")
		d.send(1, "review")
		d.print(bracketed + first + "> ")
		d.wait(time.Second)
		d.print("\nDo you trust the files in this folder?\n1. Yes\n2. No\n")
		d.wait(time.Hour)
		d.wantTyped(0, 0)
		if len(d.blocks) != 1 || d.blocks[0].Job != 1 || !strings.Contains(d.blocks[0].Question, "Do you trust") {
			t.Fatalf("got %+v", d.blocks)
		}
		d.keys("1\r")
		d.print("1\n> ") // the dialog stays on the screen
		d.wait(3 * time.Second)
		d.wantTyped(1, 1)
		if d.resumes != 1 {
			t.Errorf("resumed %d times", d.resumes)
		}
	}
}

func TestADialogThatOutlastsItsJobDoesNotResumeIt(t *testing.T) {
	d, cancel := start(t, Generic, status(Idle)), make(chan struct{})
	d.print(status(Working))
	_ = d.order(Order{Job: 1, Text: "review", Cancel: cancel})
	d.print(dialog)
	d.wait(time.Second)
	close(cancel)
	d.do(d.Tick(d.now))
	d.wantEnd(unsent, "cancelled")
	if len(d.blocks) != 2 || d.blocks[0].Job != 1 || d.blocks[1].Job != 0 || d.resumes != 0 {
		t.Errorf("got %+v and %d resumes", d.blocks, d.resumes)
	}
}

func TestADialogBetweenPasteAndEnterGetsNoEnter(t *testing.T) {
	for _, text := range []string{status(Blocked), "\n" + dialog} {
		d := start(t, Generic, bracketed+status(Idle))
		d.send(1, "review")
		d.print(text)
		d.wait(time.Hour)
		d.wantTyped(1, 0)
		d.keys("\r")
		d.print("\x1b[2J" + status(Idle))
		d.wait(time.Second)
		d.wantTyped(1, 1)
	}
}

func TestADialogInTheSameBatchAsIdleGetsNothing(t *testing.T) {
	d := start(t, Generic, status(Idle))
	d.print(status(Working))
	d.send(1, "review")
	d.print(status(Done) + dialog)
	d.wait(time.Minute)
	d.wantTyped(0, 0)
}

func TestAQuotedDialogBlocksNothing(t *testing.T) {
	rule := strings.Repeat("─", 100)
	d := start(t, "claude", bracketed+status(Idle)+"● It asks:\n"+dialog+rule+"\n❯ \n"+rule+"\x1b[A\x1b[3G")
	d.send(1, "go on")
	d.wantTyped(1, 0)

	d = start(t, Generic, bracketed+"> ")
	d.onWrite = echoes
	d.send(1, "What does this mean?\n"+dialog)
	d.wait(time.Second)
	d.wantTyped(1, 1)
}

func TestAPromptWaitsForTheUsersLine(t *testing.T) {
	d := start(t, Generic, status(Idle))
	d.keys("한a")
	d.send(1, "review")
	d.keys("\x7f")
	d.wait(time.Hour)
	d.wantTyped(0, 0)
	d.keys("\x7f")
	d.wantTyped(1, 0)
}

func TestKeysThatLeaveNoLineHoldNothingUp(t *testing.T) {
	rule := strings.Repeat("─", 100)
	for keys, sent := range map[string]int{"q": 1, "word|\x17": 1, "\x1b[200~hi\x1b[201~\r": 1, "a|\x1b[13;2u": 0, "a|\x01": 0, "!|a|\x15": 0, "!|\x1b": 1, "a|\x01|\x1b[99;5u": 1} {
		d := start(t, "claude", bracketed+status(Idle)+rule+"\n❯ \n"+rule+"\x1b[A\x1b[3G")
		for key := range strings.SplitSeq(keys, "|") {
			d.keys(key)
		}
		d.send(1, "review")
		d.wait(time.Second + drawTime)
		d.wantTyped(sent, sent)
	}
}

func TestNothingIsTypedAfterACancel(t *testing.T) {
	d, cancel := start(t, Generic, status(Idle)), make(chan struct{})
	for job := range int64(2) {
		if err := d.order(Order{Job: job + 1, Text: "review", Cancel: cancel}); err != nil {
			t.Fatal(err)
		}
	}
	close(cancel)
	d.wait(time.Minute)
	d.wantTyped(1, 0)
	if len(d.ends) != 2 || d.ends[0].How != unsent || d.ends[1].How != unsent {
		t.Fatalf("got %+v", d.ends)
	}
	// Or the cancelled text would be submitted with the next.
	d.ends = nil
	d.send(3, "next")
	d.wait(time.Minute)
	d.wantEnd(unsent, "holds earlier text")
	d.wantTyped(1, 0)
}

func TestACanonicalTerminalGetsOneEnterAndNoCutLine(t *testing.T) {
	d := start(t, Generic, "> ")
	d.cooked = true
	d.send(1, strings.Repeat("x", 5000))
	d.wantEnd(unsent, "shorter")
	d.send(2, "short")
	d.wait(time.Minute)
	d.wantTyped(1, 1)
}
