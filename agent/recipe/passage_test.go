package recipe

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"agentzero/agent/folder"
	"agentzero/agent/goal"
)

func reworded(step, old, reply string) string {
	var r Rewording
	passage := folder.Passage{Excerpt: folder.Excerpt{File: "a.yaml", Lines: strings.Split(old, "\n")}}
	_ = json.Unmarshal(Reworded(goal.Parse(step).Step, passage, reply).JSON, &r)
	return r.New
}

func TestLinesThatAModelLeavesOutStay(t *testing.T) {
	const old = "ports:\n  - Oban\n  - Wick\n\nboat: Gull\nseats: 10\ncrew: 2"
	for _, c := range [][3]string{
		{"add Leith", "ports:\n  - Oban\n  - Wick\n  - Leith\nboat: Gull\nseats: 10\ncrew: 2", strings.Replace(old, "Wick", "Wick\n  - Leith", 1)},
		{"more seats", "seats: 12", strings.Replace(old, "10", "12", 1)},
		{"more seats", "# ...\nboat: Gull\nseats: 12\n# ...", strings.Replace(old, "10", "12", 1)},
		{"remove Wick", strings.Replace(old, "  - Wick\n", "", 1), strings.Replace(old, "  - Wick\n", "", 1)},
		{"remove Wick", "  - Oban", old},
	} {
		if got := reworded(c[0], old, c[1]); got != c[2] {
			t.Errorf("%s, with %q:\n%s", c[0], c[1], got)
		}
	}
}

func FuzzReworded(f *testing.F) {
	f.Add("a: 1\n\nb: 2", "b: 3\n...")
	f.Fuzz(func(t *testing.T, old, reply string) {
		if old = strings.ToValidUTF8(old, ""); slices.ContainsFunc(strings.Split(old, "\n"), elided.MatchString) {
			return
		}
		if got := reworded("change it", old, old); got != old {
			t.Errorf("%q became %q", old, got)
		}
		reworded("change it", old, reply)
	})
}
