package files

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"agentzero/bridge/testkit"
)

// largeTree has 50,000 source files of 4 kB on average, four folders deep, and 80 ignore patterns.
func largeTree(b *testing.B) Root {
	patterns := "/dist\nnode_modules/\ndocs/_build/\n**/cache/*.bin\n"
	for i := range 38 {
		patterns += fmt.Sprintf("*.ext%d\nbuild%d/\n", i, i)
	}
	r := workspace(b, tree{".git/HEAD": "", ".gitignore": patterns})
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("func return err nil if for range string int Context value name := ( ) { } // the of Request server config user load")
	for i := range 50_000 {
		var text strings.Builder
		for range 1 + random.IntN(200) {
			for range 1 + random.IntN(16) {
				text.WriteString(words[random.IntN(len(words))] + " ")
			}
			text.WriteString("\n")
		}
		if i%500 == 0 {
			fmt.Fprintf(&text, "func loadUserConfig%d() // TODO\n", i)
		}
		put(b, r, tree{fmt.Sprintf("app%d/part%d/src/pkg%d/file%d.go", i/5000, i/500%10, i/20%25, i): text.String()})
	}
	return r
}

// BenchmarkSearch takes turns with ripgrep, and gives the ratio of the median times.
func BenchmarkSearch(b *testing.B) {
	rg, r := testkit.Program(b, "rg"), largeTree(b)
	for _, c := range []struct {
		name, flag string
		q          Query
	}{
		{"rare", "-F", Query{Text: "loadUserConfig"}},
		{"common", "-F", Query{Text: "server config"}},
		{"anycase", "-Fi", Query{Text: "loaduserconfig", IgnoreCase: true}},
		{"word", "-Fw", Query{Text: "TODO", Word: true}},
		{"regex", "-s", Query{Text: `func \w+Config\d+\(`, Regex: true}},
		{"either", "-s", Query{Text: `TODO|FIXME`, Regex: true}},
	} {
		b.Run(c.name, func(b *testing.B) {
			var ours, theirs []time.Duration
			for b.Loop() {
				cmd := exec.Command(rg, "--no-config", "-n", c.flag, c.q.Text, ".")
				cmd.Dir = r.Dir
				start := time.Now()
				out, err := cmd.Output()
				theirs = append(theirs, time.Since(start))
				must(b, err)

				start = time.Now()
				found, err := r.Search(b.Context(), c.q)
				ours = append(ours, time.Since(start))
				must(b, err)
				equal(b, found.Total, bytes.Count(out, newline))
			}
			median := func(times []time.Duration) float64 {
				slices.Sort(times)
				return times[len(times)/2].Seconds() * 1000
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(ours), "ms")
			b.ReportMetric(median(theirs), "ripgrep-ms")
			b.ReportMetric(median(ours)/median(theirs), "x-ripgrep")
		})
	}
}
