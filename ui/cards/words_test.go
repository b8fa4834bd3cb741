package cards

import (
	"encoding/json"
	"testing"

	"agentzero/agent/event"
	"agentzero/bridge/phrase"
	"agentzero/ui/words"
)

func TestOnlyWhatHasACodeIsTranslated(t *testing.T) {
	words.Use("ko")
	defer words.Use("en")
	denied := phrase.New("run.user_denied", "the user denied it")
	const english, korean = "the user denied it", "거부"
	for name, e := range map[string]event.Event{
		"notice":     event.Says(event.Notice, "retry", denied),
		"guard":      event.Says(event.Guard, "calls", denied),
		"error":      event.Says(event.Error, "", denied),
		"minutes":    event.Says(event.Meeting, "", denied),
		"summary":    event.Says(event.Tool, "sort_lines", denied),
		"refusal":    event.Event{Type: event.Tool, Name: "term_send"}.With(event.Phrases{Refused: denied}),
		"reason":     event.Event{Type: event.Approval, Decision: event.Pending, Text: "x"}.With(event.Phrases{Reason: denied}),
		"no undo":    event.Event{Type: event.Approval, Decision: event.Pending, Text: "x"}.With(event.Phrases{NoUndo: denied}),
		"unverified": event.Event{Type: event.Answer, Text: "x"}.With(event.Phrases{Unverified: denied}),
		"unsent":     event.Event{Type: event.Job, State: event.Ended, Source: "unsent", Failed: true}.With(event.Phrases{Summary: denied}),
	} {
		t.Run(name, func(t *testing.T) {
			var stored event.Event
			data, _ := json.Marshal(e)
			if err := json.Unmarshal(data, &stored); err != nil {
				t.Fatal(err)
			}
			f, _ := show(t, during(stored))
			reads(t, f.layout(1), korean, "!"+english)
			// The same words from a user, a model or an older release stay as they are.
			stored.Phrases = event.Phrases{}
			f, _ = show(t, during(stored))
			reads(t, f.layout(1), english)
		})
	}
}
