package history

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"agentzero/agent/event"
	"agentzero/ui/look"
)

// shelf is one conversation of runs, each only a goal, oldest first.
type shelf struct {
	goals []event.Event
	err   error
}

func (s *shelf) Runs(search string, limit int) (runs []event.RunInfo, err error) {
	for _, e := range slices.Backward(s.goals) {
		if strings.Contains(e.Text, search) && len(runs) < limit {
			runs = append(runs, event.RunInfo{ID: e.Run, Goal: e.Text, Status: event.Complete})
		}
	}
	return runs, nil
}

func (s *shelf) Events(run string) ([]event.Event, error) {
	return slices.DeleteFunc(slices.Clone(s.goals), func(e event.Event) bool { return e.Run != run }), nil
}

func (s *shelf) Conversation(string) ([]event.Event, error) { return s.goals, nil }

func (s *shelf) Delete(run string) error {
	if s.err == nil {
		s.goals = slices.DeleteFunc(s.goals, func(e event.Event) bool { return e.Run == run })
	}
	return s.err
}

// A user works the screen by the keyboard alone.
type user struct {
	*shelf
	screen *screen
	canvas fyne.Canvas
	last   string // what the window was last asked to do
}

func open(t *testing.T, runs int) *user {
	test.NewTempApp(t).Settings().SetTheme(look.Theme("dark"))
	u := &user{shelf: &shelf{}}
	for n := range runs {
		u.goals = append(u.goals, event.Event{Run: fmt.Sprint("r", n), Type: event.Goal, Text: fmt.Sprint("목표 ", n)})
	}
	u.screen = build(Deps{
		Journal:    u.shelf,
		OnOpen:     func(events []event.Event) { u.last = "open " + events[0].Run },
		OnContinue: func(events []event.Event) { u.last = fmt.Sprint("continue ", len(events)) },
		OnDelete:   func() { u.last = "deleted" },
		Save:       func(_, text string) { u.last = text },
	}, func(work func() func()) { work()() })
	w := test.NewTempWindow(t, u.screen.root)
	w.Resize(fyne.NewSize(640, 600))
	u.canvas = w.Canvas()
	return u.press(fyne.KeyTab)
}

func (u *user) press(keys ...fyne.KeyName) *user {
	for _, key := range keys {
		if key == fyne.KeyTab {
			u.canvas.FocusNext()
		} else {
			u.canvas.Focused().TypedKey(&fyne.KeyEvent{Name: key})
		}
	}
	return u
}

func TestSearchOpenExportAndContinue(t *testing.T) {
	u := open(t, 30)
	test.Type(u.canvas.Focused(), "목표 2")
	if u.press(fyne.KeyReturn, fyne.KeyDown); len(u.screen.runs) != 11 || u.last != "open r28" {
		t.Errorf("%d runs found, then %q", len(u.screen.runs), u.last)
	}
	if u.press(fyne.KeyTab, fyne.KeyReturn); u.last != "continue 29" {
		t.Errorf("got %q, want the conversation up to that run", u.last)
	}
	if u.press(fyne.KeyTab, fyne.KeyReturn); !strings.Contains(u.last, "# Run r28") {
		t.Errorf("exported %q", u.last)
	}
}

func TestOlderRunsLoadAtTheListsEnd(t *testing.T) {
	u := open(t, 2*pageSize+5).press(fyne.KeyDown, fyne.KeyEnd, fyne.KeyEnd, fyne.KeyEnd)
	if u.last != "open r0" {
		t.Errorf("got %q with %d runs listed", u.last, len(u.screen.runs))
	}
}

func TestDeletingAsksFirst(t *testing.T) {
	u := open(t, 1).press(fyne.KeyDown, fyne.KeyDelete, fyne.KeyReturn)
	if len(u.goals) != 1 {
		t.Fatal("Enter alone deleted it")
	}
	confirm := func() {
		u.press(fyne.KeyDelete).canvas.FocusPrevious()
		u.press(fyne.KeyReturn)
	}
	u.err = errors.New("it is still going")
	if confirm(); u.screen.notice.Text != u.err.Error() || !u.screen.notice.Visible() {
		t.Error("the refusal is not shown")
	}
	u.err = nil
	if confirm(); u.last != "deleted" || len(u.screen.runs) != 0 || len(u.screen.empty.Objects) == 0 {
		t.Errorf("got %q with %d runs listed", u.last, len(u.screen.runs))
	}
}

func TestARunThatIsErasedElsewhereLeavesTheList(t *testing.T) {
	u := open(t, 2).press(fyne.KeyDown)
	gone := u.screen.chosen.ID
	if err := u.Delete(gone); err != nil {
		t.Fatal(err)
	}
	if u.screen.forget([]string{gone}); len(u.screen.runs) != 1 || u.screen.runs[0].ID == gone || u.screen.chosen != nil || u.screen.actions.Visible() {
		t.Errorf("listed %v, chosen %v", u.screen.runs, u.screen.chosen)
	}
}
