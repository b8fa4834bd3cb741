package peer

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"agentzero/bridge/pty"
)

// working gives a peer that tells its state, in the middle of job 1.
func working(t *testing.T, p Profile) *driver {
	d := launch(t, p, "")
	d.onWrite = worksOnEnter
	d.print(bracketed + status(Idle))
	d.send(1, "review")
	d.wait(time.Minute)
	return d
}

func TestADoneWaitsBrieflyForItsLastMessage(t *testing.T) {
	d := working(t, New("claude"))
	d.done("summary")
	d.wait(time.Second)
	d.wantOpen()
	d.do(d.Hook(d.now, Hook{Message: "the whole answer"}))
	d.print(status(Done))
	if end := d.wantEnd(byDone, "summary"); end.Detail != "the whole answer" || d.State() != Done {
		t.Errorf("got %+v in state %s", end, d.State())
	}

	d = working(t, New("claude"))
	d.done("summary")
	d.wait(joinTime)
	d.wantEnd(byDone, "summary")
}

func TestATurnWithoutDoneEndsWithItsOwnLastMessage(t *testing.T) {
	d := working(t, New("codex"))
	d.print(status(Done))
	d.do(d.Hook(d.now, Hook{Message: "A title", Prompt: "Make up a title for: " + d.job.typed}))
	d.wantOpen()
	d.do(d.Hook(d.now, Hook{Message: "the answer", Prompt: d.job.typed}))
	d.wantEnd(byTurn, "the answer")
}

func TestAFailedTurnIsNamed(t *testing.T) {
	for message, want := range map[string]string{
		"API Error: 500":                    "Peer1 failed on its API: API Error: 500",
		"Not logged in · Please run /login": "Peer1 is not logged in",
	} {
		d := working(t, New("claude"))
		d.do(d.Status(d.now, Status{State: Failed, Message: message}))
		d.wait(time.Second)
		if end := d.wantEnd(byTurn, want); !end.Failed || d.State() != Failed {
			t.Errorf("got %+v in state %s", end, d.State())
		}
	}
}

func TestABlockForWantOfALoginEndsTheJob(t *testing.T) {
	d := start(t, "claude", status(Idle))
	d.send(1, "review")
	d.do(d.Status(d.now, Status{State: Blocked, Message: "Not logged in · Please run /login"}))
	d.wantEnd(unsent, "Peer1 is not logged in")
	d.wantTyped(1, 0)
}

func TestATurnThatLeavesOurPromptInTheBoxWasNotOurs(t *testing.T) {
	rule := strings.Repeat("─", 100)
	d := start(t, "claude", bracketed+status(Idle)+rule+"\n❯ \n"+rule+"\x1b[A\x1b[3G")
	d.send(1, "review")
	d.print("[Pasted text]")
	d.wait(time.Second)
	d.print(status(Working) + status(Idle))
	d.wait(submitLimit + enterAgain)
	d.wantOpen()
	d.wantTyped(1, 2)
}

func TestAPromptThatWasDroppedForItsPrefixIsSentWithout(t *testing.T) {
	for _, blip := range []string{"", status(Working) + status(Idle)} {
		d := launch(t, New("claude"), "/agent-zero")
		d.print(bracketed + status(Idle))
		d.send(1, "review")
		d.wait(2 * time.Second)
		d.typed, d.onWrite = "", worksOnEnter
		d.print(blip + "∷ Unknown command: /agent-zero\n")
		d.wait(time.Minute)
		d.wantOpen()
		d.wantTyped(1, 1)
		if !strings.HasPrefix(d.typed, "\x1b[200~[AgentZero] This is the moderator") {
			t.Errorf("typed %q", d.typed)
		}
	}
}

func TestALateDoneDoesNotEndTheNextJob(t *testing.T) {
	d := working(t, New(Generic))
	d.onWrite = func(string) string { return "" }
	d.print(status(Done))
	d.wantEnd(byTurn, "")
	d.send(2, "next")
	d.wait(time.Second)
	d.done("of job 1")
	d.wantOpen()
	if !slices.Equal(d.strays, []string{"of job 1"}) {
		t.Errorf("got %q", d.strays)
	}
}

func TestAnUnknownSpinnerKeepsTheJobOpen(t *testing.T) {
	d := start(t, Generic, "an old answer\n> ")
	d.onWrite = echoes
	d.send(1, "review")
	d.wait(400 * time.Millisecond)
	for i := range 50 {
		d.print("\r" + string(`|/-\`[i%4]))
		d.wait(200 * time.Millisecond)
	}
	d.wantOpen()
	d.wantTyped(1, 1)
	d.print("\rthe new answer\n> ")
	d.wait(2 * time.Second)
	if end := d.wantEnd(byQuiet, ""); end.Summary != "the new answer" {
		t.Errorf("got %q", end.Summary)
	}
}

func TestAnUnknownCLIMayThinkInSilenceAwayFromItsPrompt(t *testing.T) {
	d := start(t, Generic, "> ")
	d.onWrite = echoes
	d.send(1, "review")
	d.wait(400 * time.Millisecond)
	d.print("pondering\n")
	d.wait(20 * time.Second)
	d.wantOpen()
	d.done("at last")
	d.wantEnd(byDone, "at last")
}

func TestAScriptThatHasStoppedReadingIsWorking(t *testing.T) {
	d := start(t, Generic, "")
	d.onWrite, d.cooked, d.reading = echoes, true, pty.IsReading
	d.send(1, "review")
	d.reading = pty.NotReading
	d.wait(time.Minute)
	d.wantOpen()
	d.reading = pty.IsReading
	d.wait(4 * time.Second)
	d.wantEnd(byQuiet, "")
}

func TestATitleThatFlickersToReadyEndsNothing(t *testing.T) {
	const ready, busy = "\x1b]0;◇  Ready\a", "\x1b]0;✦  Working…\a"
	d := start(t, "gemini", bracketed+ready)
	d.send(1, "review")
	d.wait(400 * time.Millisecond)
	for _, title := range []string{busy, ready, busy, ready} {
		d.print(title)
		d.wait(200 * time.Millisecond)
	}
	d.wantOpen()
	d.wait(time.Second)
	d.wantEnd(byTurn, "")
}

func TestAnExitEndsEveryJob(t *testing.T) {
	d := working(t, New(Generic))
	d.send(2, "next")
	d.done("just in time")
	d.do(d.Exit(d.now, nil, "The tab was closed."))
	if len(d.ends) != 2 || d.ends[0].Summary != "just in time" || d.ends[1].How != byExit || !d.ends[1].Failed {
		t.Errorf("got %+v", d.ends)
	}
}

// In any order of events: each order ends once, each DONE comes out once, and
// nothing is typed into a dialog.
func TestAnyOrderOfEvents(t *testing.T) {
	if err := errors.Join(flag.Set("rapid.seed", "7501"), flag.Set("rapid.checks", "200")); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(r *rapid.T) {
		d := launch(t, New(rapid.SampledFrom([]string{Generic, "claude", "gemini"}).Draw(r, "profile")), "")
		var accepted []int64
		var sent []string
		blocked := false
		d.onWrite = func(text string) string {
			if blocked {
				r.Fatalf("typed %q into a dialog", text)
			}
			return ""
		}
		for i := range int64(rapid.IntRange(1, 40).Draw(r, "steps")) {
			switch rapid.IntRange(0, 6).Draw(r, "event") {
			case 0:
				if d.order(Order{Job: i + 1, Text: "go"}) == nil {
					accepted = append(accepted, i+1)
				}
			case 1:
				sent = append(sent, fmt.Sprintf("done %02d", i))
				d.done(sent[len(sent)-1])
			case 2:
				blocked = false
				d.print("\x1b[2J\x1b[3J\x1b[H" + status(rapid.SampledFrom([]State{Idle, Working, Done, Failed, "clear"}).Draw(r, "state")))
			case 3:
				blocked = true
				d.print(rapid.SampledFrom([]string{status(Blocked), "\n" + dialog}).Draw(r, "dialog"))
			case 4:
				d.keys(rapid.SampledFrom([]string{"a", "\r", "\x03"}).Draw(r, "key"))
			default:
				d.wait(time.Duration(rapid.IntRange(1, 4000).Draw(r, "ms")) * time.Millisecond)
			}
		}
		d.do(d.Exit(d.now, nil, "The tab was closed."))
		var ended []int64
		for _, end := range d.ends {
			if ended = append(ended, end.Job); strings.HasPrefix(end.Summary, "done ") {
				d.strays = append(d.strays, end.Summary)
			}
		}
		if slices.Sort(d.strays); !slices.Equal(ended, accepted) || !slices.Equal(d.strays, sent) {
			r.Fatalf("orders %v ended as %v; DONEs %q came out as %q", accepted, ended, sent, d.strays)
		}
	})
}
