package cards

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"agentzero/agent/event"
	"agentzero/ui/look"
)

func during(events ...event.Event) *Deck {
	return live(timed("r", append([]event.Event{goal("g"), phase(event.PhaseActing)}, events...)...)...)
}

func edit(d event.Decision, added int) event.Event {
	diff := "--- a/a.go\n+++ b/a.go\n@@ -1 +1,9999 @@\n-old\n" + strings.Repeat("+new\n", added) + "+last\u202e\n"
	return event.Event{Type: event.Approval, Approval: 1, Decision: d, Text: "edit a.go", Diff: diff, Fixed: true, Edits: true}
}

func reads(t *testing.T, l *layout, wanted ...string) {
	t.Helper()
	got := strings.Join(l.Texts(), "|")
	for _, want := range wanted {
		if text, absent := strings.CutPrefix(want, "!"); strings.Contains(got, text) == absent {
			t.Errorf("want %q in %.600s", want, got)
		}
	}
}

func TestALongDiffIsFoldedAndWhollyViewable(t *testing.T) {
	e := edit(event.Pending, 2*mostLines)
	e.NoUndo = "the disk is full"
	f, r := show(t, during(e))
	reads(t, f.layout(1), "-|old|+|new", "+801", "Show the whole diff", "!last", "Apply", "!|Edit|", "Allow edits for this run", "cannot be undone: the disk is full")
	f.seen = start
	for _, choice := range []Choice{Edit, RunAlways, AllowPrograms, AllowEdits} {
		f.Choose(f.deck.Approval(), choice)
	}
	if !slices.Equal(r.choices, []Choice{AllowEdits}) {
		t.Errorf("the keys chose %v", r.choices)
	}
	f.layout(1).Buttons()[0].Tap()
	reads(t, f.layout(1), "last<U+202E>", "!Show the whole diff")
}

func TestAWrappedCommandKeepsItsWords(t *testing.T) {
	f, _ := show(t, pending("docker compose down && rm -rf ./data/postgres"))
	for width := float32(296); width < 500; width += 3 {
		reads(t, f.lay(f.deck.Approval(), width, start), "./data/postgres", "!goes on")
	}
	f, _ = show(t, pending("rm -rf ."+strings.Repeat("/data", 20)))
	reads(t, f.layout(1), "The word goes on")
}

func TestProgramsAreNeverCutShort(t *testing.T) {
	e := approval(event.Pending, "x")
	e.Programs = []string{"python3 -m unittest"}
	f, _ := show(t, during(e))
	reads(t, f.layout(1), "Always allow python3 -m unittest …")
	e.Programs = append(e.Programs, "docker compose", "npm run build", "terraform")
	f, _ = show(t, during(e))
	reads(t, f.layout(1), "terraform", "Always allow these")
}

func TestEditsAreAllowedUntilTheRunEnds(t *testing.T) {
	d := during(edit(event.Pending, 1))
	for _, step := range []struct {
		event.Event
		allowed bool
	}{{edit(event.Deny, 1), false}, {edit(event.Pending, 1), false}, {edit(event.Run, 1), true}, {over(event.Complete), false}} {
		step.Run = "r"
		if d.Add(step.Event); d.EditsAllowed() != step.allowed {
			t.Errorf("after %s %s, allowed is %v", step.Type, step.Decision, !step.allowed)
		}
	}
}

func TestAnswersCarryTheirFacts(t *testing.T) {
	changes := event.Event{Type: event.Changes, Files: []string{"a.go"}}
	said := event.Event{Type: event.Answer, Text: "Fixed.", Files: changes.Files, Check: "make", ExitCode: new(2), Unverified: "It failed."}
	past := NewDeck(timed("r", goal("g"), changes, said, over(event.Complete))...)
	f, r := show(t, past)
	if got := titles(past); got != "Goal, Answer, Complete" || f.LastChanger() != "r" {
		t.Errorf("the cards are %s, and run %q changed files", got, f.LastChanger())
	}
	reads(t, f.layout(1), "Unverified", "It failed.", "1 file changed: a.go", "failed with exit 2: make", "Undo…")
	reads(t, f.layout(2), "!Undo")
	f.layout(1).Buttons()[0].Tap()
	if f.Reword(); r.undone != "r" {
		t.Errorf("run %q was undone", r.undone)
	}
	reads(t, f.layout(1), "Undo the undo…")

	f, _ = show(t, during(changes, over(event.Cancelled)))
	reads(t, f.layout(1), "Stopped", "a.go", "Undo…")

	// Nobody watched the files of a run that an older release stored.
	f, _ = show(t, during(answer("old"), event.Event{Type: event.Answer, Watched: true}))
	reads(t, f.layout(1), "!file")
	reads(t, f.layout(2), "No file changed", "!Undo")
}

func TestAnEditShowsItsDiffOnce(t *testing.T) {
	made := []event.Event{{Type: event.Edit, Diff: edit(event.Run, 1).Diff}, {Type: event.Tool, Name: "file_edit", Text: "Edit a.go", Args: []byte(`{"path":"a.go"}`)}}
	f, _ := show(t, during(slices.Concat([]event.Event{edit(event.Pending, 1), edit(event.Run, 1)}, made, made)...))
	reads(t, f.layout(1), "Approved", "+|new")
	reads(t, f.layout(2), "Edited|a.go", "!new")
	reads(t, f.layout(3), "Edited|a.go", "+|new")
}

func TestAFileToolTakesOneLineAndUnfolds(t *testing.T) {
	f, _ := show(t, during(event.Event{Type: event.Tool, Name: "file_read", Text: "read a.go", Result: "package a"}))
	reads(t, f.layout(1), "read a.go", "!package a")
	f.FocusGained()
	press(f, fyne.KeyRight, fyne.KeyReturn)
	reads(t, f.layout(1), "package a")
}

func TestARunThatFellShortDoesNotLookLikeASuccess(t *testing.T) {
	for shortfall, want := range map[event.Shortfall]string{"": "Complete", event.Unable: "Not done", event.Unverified: "Unverified"} {
		d := during(event.Event{Type: event.Answer, Text: "x", Shortfall: shortfall}, event.Event{Type: event.End, Status: event.Complete, Shortfall: shortfall})
		said, end := d.Cards[1].face(start), d.Cards[2].face(start)
		if good := shortfall == ""; end.title != want || (said.hue == look.Good) != good || (end.hue == look.Good) != good || d.Run.Shortfall != shortfall {
			t.Errorf("%q ends as %+v after %+v", shortfall, end, said)
		}
	}
}
