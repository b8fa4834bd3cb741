package journal

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"agentzero/agent/event"
)

func TestAShortIDMustNameOneRun(t *testing.T) {
	j, err := Open(filepath.Join(t.TempDir(), "journal.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer j.Close()
	for _, id := range []string{"abcd11", "abcd22"} {
		j.Append(event.Event{Time: time.Now(), Run: id, Type: event.Goal, Text: "x"})
	}
	for short, want := range map[string]string{"abcd1": "abcd11", "ABCD2": "abcd22", "abcd22": "abcd22", "abc": "abc", "ab%_": "ab%_"} {
		if got, err := j.Resolve(short); got != want || err != nil {
			t.Errorf("%s: %s, %v", short, got, err)
		}
	}
	if _, err := j.Resolve("abcd"); !errors.Is(err, ErrAmbiguous) {
		t.Errorf("abcd: %v", err)
	}
}
