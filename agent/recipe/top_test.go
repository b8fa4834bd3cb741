package recipe

import (
	"strings"
	"testing"

	"agentzero/agent/files"
	"agentzero/agent/goal"
)

func TestHowManyPlacesAreAskedFor(t *testing.T) {
	for text, want := range map[string]string{
		"Find the five largest files here":       "5",
		"top 10 paths in access.log":             "10",
		"which 3 files take the most space?":     "3",
		"what are the four most common errors?":  "4",
		"가장 큰 파일 5개를 찾아 줘":                       "5",
		"가장 큰 파일 다섯 개를 찾아 줘":                     "5",
		"which file is the largest?":             "",
		"the largest file of the last 30 days":   "",
		"which path had the most 404 responses?": "",
	} {
		if got := strings.Join(topSlot(goal.Parse(text).Step).Values, " "); got != want {
			t.Errorf("%s: %q, want %q", text, got, want)
		}
	}
}

func TestARankingOfFilesGivesEveryPlaceAskedFor(t *testing.T) {
	var entries []files.Entry
	for i, name := range strings.Fields("a b c d e f") {
		entries = append(entries, files.Entry{Path: name, Size: int64(i)})
	}
	for top, want := range map[string]string{"": "f", "4": "f e d c", "9": "f e d c b a"} {
		if got := measure(nil, entries, "largest", "", ranked{top}); strings.Join(got.Paths, " ") != want || got.Gist != want[len(want)-1:] {
			t.Errorf("top %q: %+v", top, got)
		}
	}
}
