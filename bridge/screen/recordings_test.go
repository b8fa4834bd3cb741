package screen

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentzero/bridge/testkit"
)

// feed gives s all of text, and returns the events.
func feed(s *Screen, text string) (events []Event) {
	for p := []byte(text); len(p) > 0; {
		n, ev := s.Feed(p)
		if p = p[n:]; ev.Kind != None {
			events = append(events, ev)
		}
	}
	return events
}

func TestRecordings(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(testkit.Shared(t, "screens"), "*.raw"))
	if len(files) == 0 {
		t.Fatal("no recordings")
	}
	for _, file := range files {
		name := strings.TrimSuffix(file, ".raw")
		t.Run(filepath.Base(name), func(t *testing.T) {
			var cols, rows int
			if _, err := fmt.Sscanf(filepath.Ext(name), ".%dx%d", &cols, &rows); err != nil {
				t.Fatal(err)
			}
			s := New(cols, rows, 100)
			feed(s, read(t, file))
			if got, want := s.Text(), trimEnd(read(t, name+".txt")); got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
