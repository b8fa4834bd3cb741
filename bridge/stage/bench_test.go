package stage

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"agentzero/bridge/pty"
	"agentzero/bridge/testkit"
)

// BenchmarkFlood sets a job that prints 20 MB against reading the same from a
// terminal and throwing it away, which is the least that any terminal can cost.
func BenchmarkFlood(b *testing.B) {
	var log strings.Builder
	for i := 0; log.Len() < 20<<20; i++ {
		fmt.Fprintf(&log, "\x1b[32mINFO\x1b[0m request %d was served in \x1b[1m%d ms\x1b[0m from the cache of the nearest host\n", i, i%97)
	}
	r := newShellRig(b, "bash", rigOptions{files: map[string]string{"log": log.String()}})
	r.ready()
	var bare, job time.Duration
	for b.Loop() {
		start := time.Now()
		cat, err := pty.Start(pty.Spec{Path: testkit.Program(b, "cat"), Argv: []string{"cat", "log"}, Dir: r.home, Cols: 100, Rows: 30})
		if err != nil {
			b.Fatal(err)
		}
		_, _ = io.Copy(io.Discard, cat)
		bare += time.Since(start)
		cat.Close()
		job += r.run("cat log").Duration
	}
	b.ReportMetric(float64(job.Milliseconds())/float64(b.N), "job-ms")
	b.ReportMetric(float64(job)/float64(bare), "x-bare-pty")
}

// BenchmarkJob is a whole job, from one order to the next, prompt included.
func BenchmarkJob(b *testing.B) {
	for _, program := range []string{"bash", "zsh", "fish"} {
		b.Run(program, func(b *testing.B) {
			r := newShellRig(b, program, rigOptions{})
			r.ready()
			for b.Loop() {
				r.expect("true", "", 0)
			}
		})
	}
}
