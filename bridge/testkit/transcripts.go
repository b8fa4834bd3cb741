package testkit

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Transcripts replays each file in testdata on a player of its own. A line that starts with ">" is an input,
// one with "#" a comment, and the indented ones are what the player writes to out. Rewrite saves those anew.
func Transcripts(t *testing.T, rewrite bool, start func(t *testing.T) (out *strings.Builder, play func(input string))) {
	files, _ := filepath.Glob("testdata/*.txt")
	if len(files) == 0 {
		t.Fatal("no transcripts")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			want, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			out, play := start(t)
			for line := range strings.Lines(string(want)) {
				if !strings.HasPrefix(line, " ") {
					out.WriteString(line)
				}
				if input, ok := strings.CutPrefix(line, "> "); ok {
					play(strings.TrimSpace(input))
				}
			}
			if rewrite {
				err = os.WriteFile(file, []byte(out.String()), 0o644)
			} else if out.String() != string(want) {
				err = fmt.Errorf("run with -rewrite and read the diff; it now gives:\n%s", out.String())
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
}
