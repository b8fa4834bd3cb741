package cli

import (
	"bufio"
	"errors"
	"strings"
	"testing"

	"agentzero/agent"
	"agentzero/agent/event"
)

func capture(t *testing.T) (c *console, out, steps *strings.Builder) {
	out, steps = &strings.Builder{}, &strings.Builder{}
	return &console{ctx: t.Context(), out: out, err: steps}, out, steps
}

func TestOnlyWhatIsOfferedCanBeChosen(t *testing.T) {
	command := event.Event{Programs: []string{"go test"}, Rememberable: true}
	edit := event.Event{Fixed: true, Edits: true, Diff: "@@ -0,0 +1,99 @@\n" + strings.Repeat("+x\n", 98) + "+last\n"}
	for _, c := range []struct {
		event.Event
		keys, shows, reason string
		want                agent.Answer
	}{
		{command, "p\n", "[p] always allow `go test …`, [a]lways here, [e]dit", "", agent.Answer{Run: true, Programs: true}},
		{command, "r\n\n", "", "", agent.Answer{}},
		{command, "no, call it right.txt\n", "", "no, call it right.txt", agent.Answer{}},
		{edit, "e\np\na\nr\n", "[y]es, allow edits for this [r]un, [v]iew all, [N]o", "", agent.Answer{Run: true, Edits: true}},
		{edit, "v\n", "+last", "", agent.Answer{}},
	} {
		con, _, shown := capture(t)
		got, reason := asker{con, bufio.NewReader(strings.NewReader(c.keys))}.ask(c.Event)
		if got != c.want || reason != c.reason || !strings.Contains(shown.String(), c.shows) {
			t.Errorf("%q gave %+v and %q, after %s", c.keys, got, reason, shown)
		}
	}
}

func TestAStoppedRunPrintsItsAnswerAndFacts(t *testing.T) {
	con, out, shown := capture(t)
	s := &steps{console: con}
	var err error
	for _, e := range []event.Event{
		{Type: event.Approval, Decision: event.Pending, Text: "edit a", NoUndo: "no room", Diff: "@@ -1 +1,99 @@\n" + strings.Repeat("+x\n", 98) + "+\x1b[2J\n"},
		{Type: event.Answer, Text: "I did.", Watched: true, Unverified: "Nothing ran."},
		{Type: event.End, Status: event.Stopped},
	} {
		_, err = s.show(e)
	}
	if out.String() != "I did.\n" || !errors.Is(err, exitError{status: exitStopped}) || strings.Contains(shown.String(), "\x1b") {
		t.Errorf("got %q and %v, after %q", out, err, shown)
	}
	for _, want := range []string{"+<ESC>[2J", "cannot be undone: no room", "facts    no file changed\n", "unverified Nothing ran.\n"} {
		if !strings.Contains(shown.String(), want) {
			t.Errorf("%q is not in %s", want, shown)
		}
	}
}
