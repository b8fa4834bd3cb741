//go:build unix

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"agentzero/app/e2e/script"
	"agentzero/app/remote"
	"agentzero/bridge/testkit"
)

// BenchmarkWakeUp compares the time from a command's end to the next model
// request, on a real engine with its journal on and a window attached, with the time from the
// same command's end to the return of "tmux wait-for". The two take turns.
func BenchmarkWakeUp(b *testing.B) {
	u := newUser(b)
	program := testkit.Program(b, "tmux")
	tmux := func(args ...string) *exec.Cmd {
		cmd := exec.Command(program, append([]string{"-S", filepath.Join(u.home, "tmux")}, args...)...)
		cmd.Dir, cmd.Env = u.dir, u.env
		return cmd
	}
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	since := func(woke time.Time) time.Duration {
		text, err := os.ReadFile(filepath.Join(u.dir, "ended"))
		must(err)
		micros, err := strconv.ParseInt(strings.Replace(strings.TrimSpace(string(text)), ".", "", 1), 10, 64)
		must(err)
		return woke.Sub(time.UnixMicro(micros))
	}
	must(tmux("new-session", "-d", "bash").Run())
	defer func() { _ = tmux("kill-server").Run() }()

	next := make(chan script.Reply)
	asked := make(chan time.Time)
	model := u.model(func(r script.Request) script.Reply {
		asked <- r.At
		return <-next
	})
	u.engine(append(model.Flags(), "--approve", "all", "--max-rounds", "1000")...)
	window := u.window(remote.Hello{})
	window.Info("shell")
	run := u.start("ask", "go")
	<-asked
	var ours, theirs []time.Duration
	for b.Loop() {
		next <- script.Do(script.Send("", fmt.Sprintf(": %d; %s", len(ours), stamp)))
		ours = append(ours, since(<-asked))

		waiter := tmux("wait-for", "over")
		must(waiter.Start())
		must(tmux("send-keys", stamp+"; tmux wait-for -S over", "Enter").Run())
		must(waiter.Wait())
		theirs = append(theirs, since(time.Now()))
	}
	next <- script.Say("fine")
	run.exits(0)

	slices.Sort(ours)
	slices.Sort(theirs)
	at := func(sorted []time.Duration, percent int) float64 {
		return sorted[len(sorted)*percent/100].Seconds() * 1000
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(at(ours, 50), "median-ms")
	b.ReportMetric(at(ours, 99), "p99-ms")
	b.ReportMetric(at(theirs, 50), "tmux-median-ms")
	b.ReportMetric(at(theirs, 99), "tmux-p99-ms")
	b.ReportMetric(at(ours, 50)/at(theirs, 50), "x-tmux")
}
