package cards

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"agentzero/agent/event"
	"agentzero/bridge/job"
	"agentzero/bridge/screen"
	"agentzero/ui/primary"
	"agentzero/ui/sketch"
)

func failing(output string) event.Event {
	e := ended(1, "shell", output)
	e.Failed, e.ExitCode = true, new(2)
	return e
}

func TestATenStepRunFitsTheField(t *testing.T) {
	events := []event.Event{goal("tidy up")}
	for i := range int64(10) {
		command := fmt.Sprint("step", i)
		events = append(events, phase(event.PhaseThinking), event.Event{Type: event.Thinking, Text: "because"}, phase(event.PhaseActing),
			approval(event.Pending, command), approval(event.Run, command), opened(i+1, "shell", command), phase(event.PhaseWaiting, i+1), ended(i+1, "shell", "first\nlast"))
	}
	f, _ := show(t, live(timed("r", append(events, phase(event.PhaseThinking), answer("Done."), over(event.Complete))...)...))
	if got := shown(f); len(f.shown) != 13 || f.offset != 0 || !strings.Contains(got, "step0|last") || strings.Contains(got, "because") {
		t.Errorf("%d cards are in view: %s", len(f.shown), got)
	}
	f.layout(1).Buttons()[0].Tap()
	reads(t, f.layout(1), "because|step0|first|last", "shell: exit 0")
	if !f.deck.Cards[1].Approved {
		t.Error("the row does not say that it was approved")
	}
}

func TestAFailureShowsItsError(t *testing.T) {
	noise := strings.Repeat("ok  pkg 0 errors\n", 30)
	for want, output := range map[string]string{
		"--- FAIL: TestTax":     noise + "--- FAIL: TestTax (0s)\n    got 9\n" + noise + "FAIL",
		"ZeroDivisionError: x":  "Traceback (most recent call last):\n" + noise + "ZeroDivisionError: x\n" + noise,
		"error: expected ';'":   "a.c:1:2: warning: unused\n" + noise + "a.c:3:4: error: expected ';'\n" + noise + "make: *** Error 1",
		"undefined: tax":        "# shop\n./a.go:3:9: undefined: tax\n" + noise,
		"No such file":          noise + "\n\nls: x: No such file\n" + noise,
		"nothing tells of this": noise + "nothing tells of this",
	} {
		f, _ := show(t, during(opened(1, "shell", "make"), failing(output)))
		if reads(t, f.layout(1), "make", "exit 2", want); f.layout(1).height > 5*slimRow {
			t.Errorf("the preview of %q is %v high", want, f.layout(1).height)
		}
	}
}

func TestOutputKeepsItsColoursButNotOnAMaskedLine(t *testing.T) {
	red := []job.Tint{{From: 3, To: 9, Color: uint32(screen.Indexed(1))}}
	colors := job.Colors{Lines: map[string][]job.Tint{"a: 실패 b": red, "KEY=secret": red}}
	e := failing("KEY=[masked]\na: 실패 b")
	e.Tints = colors.Over(e.Summary)
	f, _ := show(t, during(e))
	var inked []string
	lines, _ := (&pen{width: 300, field: f, card: f.deck.Cards[1]}).outputLines(-1, 9)
	for _, span := range slices.Concat(lines...) {
		if span.Style.Ink.A != 0 {
			inked = append(inked, span.Text)
		}
	}
	if !slices.Equal(inked, []string{"실패"}) {
		t.Errorf("%q is coloured", inked)
	}
}

func TestMarkdownLeavesNoRawMarks(t *testing.T) {
	const text, want = "**부가세(10%)**를 ~~x~~ 값은**\"9\"**이고 3~5개, 7~9개", "부가세(10%)를 x 값은\"9\"이고 3~5개, 7~9개"
	report := event.Event{Type: event.Job, State: event.Ended, Job: 1, Tab: "Claude1", Peer: true, Summary: text + strings.Repeat("\n\n- more", 20)}
	f, _ := show(t, during(answer(text), report, event.Event{Type: event.Meeting, Meeting: 1, Tab: "a", Text: text}))
	f.Resize(fyne.NewSize(700, 500))
	reads(t, f.layout(2), "Show more")
	for _, to := range []fold{preview, unfolded} {
		for i := 1; i <= 3; i++ {
			if f.refold(f.deck.Cards[i], to); !strings.Contains(strings.Join(f.layout(i).Texts(), ""), want) {
				t.Errorf("card %d reads %q", i, f.layout(i).Texts())
			}
		}
	}
	reads(t, f.layout(2), "!Show more")
}

func TestCodeAndPlacesHaveButtons(t *testing.T) {
	const text = "See `tax.go:12`, [it](a/b.py#L3), not example.com:80.\n\n```console\n$ make \\\n  all\nok\n```\n\n```go\nif a {\n\tb()\n}\n```"
	f, r := show(t, during(answer(text), failing(`  File "보고서 a.py", line 7`)))
	for _, button := range append(f.layout(1).Buttons(), f.layout(2).Buttons()[1:]...) {
		button.Tap()
	}
	if want := []string{" tax.go:12", " a/b.py:3", "make \\\n  all", "shell 보고서 a.py:7"}; !slices.Equal(r.did, want) {
		t.Errorf("got %q, want %q", r.did, want)
	}
	if got := fyne.CurrentApp().Clipboard().Content(); got != "if a {\n\tb()\n}" {
		t.Errorf("copied %q", got)
	}
}

func TestTextIsSelectedByDragging(t *testing.T) {
	long := strings.Repeat("아주 긴 sentence ", 12) + "ends."
	f, _ := show(t, live(timed("r", goal("one two"), answer(long+"\n\n- a\n- b\n\n```\nx\n\ny\n```"))...))
	press := func(at fyne.Position) {
		f.MouseDown(&desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: at}, Button: desktop.MouseButtonPrimary})
	}
	inGoal := fyne.NewPos(margin+slab+pad+sketch.Style{Size: 16, Bold: true}.Width("one "), f.shown[0].y+header+8)
	press(fyne.NewPos(300, 490))
	f.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: inGoal}})
	f.DragEnd()
	if got, want := primary.Selection.Content(), "two\n"+long+"\n• a\n• b\nx\n\ny"; got != want {
		t.Errorf("selected %q, want %q", got, want)
	}
	press(inGoal.SubtractXY(20, 0))
	f.selection.pressed = f.selection.pressed.AddDate(1, 0, 0) // however slow the machine
	press(inGoal.SubtractXY(20, 0))
	if f.TypedShortcut(&fyne.ShortcutCopy{}); fyne.CurrentApp().Clipboard().Content() != "one" || f.Selected() != "" {
		t.Errorf("copied %q", fyne.CurrentApp().Clipboard().Content())
	}
}
