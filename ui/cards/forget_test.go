package cards

import (
	"testing"

	"agentzero/agent/event"
)

func TestAForgottenRunLosesItsCardsAndNoOthers(t *testing.T) {
	var past []event.Event
	for _, run := range []string{"kept", "gone"} {
		past = append(past,
			event.Event{Run: run, Type: event.Goal, Text: run},
			event.Event{Run: run, Type: event.Job, Job: 1, State: event.Open, Text: run},
			event.Event{Run: run, Type: event.Job, Job: 1, State: event.Ended, Summary: run},
			event.Event{Run: run, Type: event.Answer, Text: run},
			event.Event{Run: run, Type: event.End, Status: event.Complete})
	}
	d := NewDeck(past...)
	d.Forget([]string{"gone"})
	if want := len(NewDeck(past[:len(past)/2]...).Cards); len(d.Cards) != want || d.Cards[want-1].Event.Run != "kept" || d.Run != nil {
		t.Errorf("%d cards, want %d", len(d.Cards), want)
	}
}
