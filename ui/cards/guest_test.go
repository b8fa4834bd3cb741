package cards

import (
	"slices"
	"testing"

	"agentzero/agent/event"
)

func TestAnOutsideAgentsApprovalsWaitTheirTurn(t *testing.T) {
	d := NewDeck()
	guest := func(number int64, decision event.Decision) event.Event {
		return event.Event{Run: "g", Type: event.Approval, Approval: number, Decision: decision, Caller: event.ByAgent, Agent: "scout", Tab: "shell"}
	}
	for _, step := range []struct {
		event.Event
		shown int64
	}{
		{guest(1, event.Pending), 1},
		{guest(2, event.Pending), 1},
		{event.Event{Run: "r", Type: event.Goal}, 1},
		{event.Event{Run: "r", Type: event.Phased, Phase: event.PhaseActing}, 1},
		{event.Event{Run: "r", Type: event.Approval, Approval: 3, Decision: event.Pending}, 3},
		{guest(1, event.Deny), 3},
		{event.Event{Run: "r", Type: event.Approval, Approval: 3, Decision: event.Run}, 2},
		{event.Event{Run: "r", Type: event.End, Status: event.Complete}, 2},
	} {
		d.Add(step.Event)
		if c := d.Approval(); c == nil || c.Event.Approval != step.shown || slices.Index(d.Cards, c) != len(d.Cards)-1 {
			t.Fatalf("after %+v the card is %+v", step.Event, c)
		}
	}
	c := d.Approval()
	d.Add(guest(2, event.Run))
	if note := c.signed(c.face(c.Until)).note; d.Approval() != nil || c.Live || note != "scout · shell" {
		t.Errorf("the card is %+v, with the note %q", c, note)
	}
}
