package survival

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"agentzero/agent/event"
	"agentzero/app"
	"agentzero/app/e2e/script"
	"agentzero/bridge/job"
	"agentzero/bridge/mailbox"
	"agentzero/bridge/roster"
	"agentzero/ui/prefs"
)

var (
	soakRuns = flag.Int("runs", 100, "how many runs the soak has")
	soakSeed = flag.Uint64("seed", 6, "the seed of the soak's choices")
)

const soakTabs = 20

// A soak drives the real engine, with real shells, through run after run.
type soak struct {
	*rig
	engine *app.Engine
	events *mailbox.Box[event.Event]
	random *rand.Rand
	tally  map[string]int

	mu      sync.Mutex
	replies []script.Reply  // those that the present run has left
	heard   map[string]bool // the outputs that reached the model in this run
}

var output = regexp.MustCompile(`out\d+x\d`)

func (s *soak) reply(q script.Request) script.Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, out := range output.FindAllString(q.News(), -1) {
		s.heard[out] = true
	}
	if len(s.replies) == 0 {
		return script.Say("It is over.")
	}
	reply := s.replies[0]
	s.replies = s.replies[1:]
	return reply
}

func tabName(n int) string { return fmt.Sprint("t", n%soakTabs) }

func TestSoak(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent(), goleak.IgnoreAnyFunction("gopkg.in/natefinch/lumberjack%2ev2.(*Logger).millRun"))
	s := &soak{rig: newRig(t), events: mailbox.New[event.Event](), random: rand.New(rand.NewPCG(*soakSeed, 6)), tally: map[string]int{}}
	for _, pair := range s.env {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	server := script.Start(s.reply)
	defer server.Close()
	options := app.Options{Dir: s.work, Override: func(p *prefs.Settings) {
		// A short scrollback fills early, so that what grows after that is a leak.
		p.Agent.Approve, p.Terminal.Scrollback = "all", 100
		p.Providers[0].URL, p.Providers[0].Model = server.URL, script.Model
	}}
	for n := range soakTabs {
		options.Tabs = append(options.Tabs, roster.TabSpec{Name: tabName(n)})
	}
	var err error
	s.engine, err = app.Start(options)
	s.must(err)
	defer s.engine.Close()
	s.engine.Bots.Subscribe(s.events.Put)

	var levels []level
	for n := 1; n <= *soakRuns; n++ {
		s.run(n)
		for len(server.Arrived) > 0 {
			<-server.Arrived
		}
		if n%(*soakRuns/5) == 0 {
			levels = append(levels, s.level())
			t.Logf("after %d runs: %+v", n, levels[len(levels)-1])
		}
	}
	t.Log(s.tally)
	// The server's record of its first hundred requests is complete by the second level.
	early, late := levels[1], levels[4]
	if late.goroutines > early.goroutines+10 || late.descriptors > early.descriptors+10 || late.heapKB > early.heapKB*5/4+2048 {
		t.Errorf("from %+v it grew to %+v", early, late)
	}
	if runs, err := s.engine.Journal.Runs("", 0); err != nil || len(runs) != *soakRuns {
		t.Errorf("the journal has %d runs: %v", len(runs), err)
	}
}

// plan scripts a run, and returns its tabs and whether its model will hang.
func (s *soak) plan(n int) (tabs []string, hangs bool) {
	var calls []script.Call
	first := s.random.IntN(soakTabs)
	for i := range 1 + s.random.IntN(3) {
		tabs = append(tabs, tabName(first+i))
		// The quotes keep the output apart from the command's own text.
		calls = append(calls, script.Send(tabs[i], fmt.Sprintf("seq 40; sleep 0.0%02d; echo out''%dx%d", s.random.IntN(20), n, i)))
	}
	replies := []script.Reply{script.Do(calls...)}
	if at := s.random.IntN(12); at < 2 {
		failure := []script.Reply{
			{Status: http.StatusBadRequest, Text: "broken"}, {Status: http.StatusBadRequest, Text: "broken"}, {Hang: true}, {Hang: true},
			{Status: http.StatusServiceUnavailable, Text: "busy"}, {Text: "half", Drop: true},
		}[s.random.IntN(6)]
		replies, hangs = append(replies[:at], failure), failure.Hang
		s.tally["model failures"]++
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replies, s.heard = replies, map[string]bool{}
	return tabs, hangs
}

// run sees one run to its end, and every job of it to exactly one end.
func (s *soak) run(n int) {
	tabs, hangs := s.plan(n)
	upset, after := s.random.IntN(6), 1+s.random.IntN(12)
	if hangs {
		defer time.AfterFunc(time.Duration(s.random.IntN(100))*time.Millisecond, s.engine.Bots.Active().Cancel).Stop()
	}
	s.must(s.engine.Bots.Active().Submit(fmt.Sprint("goal ", n)))

	var status event.Status
	var seen []event.Event
	var outputs []string
	open, idle, deadline := map[int64]bool{}, false, time.After(patience)
	for !idle || status == "" || len(open) > 0 {
		select {
		case <-s.events.Ready():
		case <-deadline:
			s.Fatalf("run %d hangs with jobs %v open, after\n%s", n, open, describe(seen))
		}
		for _, e := range s.events.Take() {
			if seen = append(seen, e); len(seen) == after {
				s.upset(upset, tabs[0])
			}
			switch {
			case e.Type == event.Phased:
				idle = e.Phase == event.PhaseIdle
			case e.Type == event.End && (len(e.Awaited) == 0 || e.Status != event.Complete):
				status = e.Status
			case e.Type == event.Job && e.State == event.Open:
				open[e.Job] = true
			case e.Type == event.Job && e.State == event.Ended:
				if !open[e.Job] {
					s.Fatalf("job %d ended twice, in\n%s", e.Job, describe(seen))
				}
				delete(open, e.Job)
				s.tally["jobs ended by "+e.Source]++
				if out := output.FindString(e.Summary); out != "" {
					outputs = append(outputs, out)
				} else if e.Source == string(job.SourceShell) && !e.Failed {
					s.Fatalf("job %d lost its output, in\n%s", e.Job, describe(seen))
				}
			}
		}
	}
	s.tally["runs "+string(status)]++
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, out := range outputs {
		if status == event.Complete && !s.heard[out] {
			s.Fatalf("the model never heard of %s, in\n%s", out, describe(seen))
		}
	}
}

func (s *soak) upset(how int, name string) {
	switch how {
	case 0:
		s.engine.Bots.Active().Cancel()
	case 1:
		tab, err := s.engine.Stage.Tab(name)
		s.must(err)
		s.engine.Stage.CloseTab(tab.Info().ID)
		_, err = s.engine.Stage.OpenTab(tab.Info().Spec)
		s.must(err)
		s.tally["tabs closed"]++
	}
}

func describe(events []event.Event) string {
	var b strings.Builder
	for _, e := range events {
		line, _ := e.MarshalJSON()
		fmt.Fprintf(&b, "%.300s\n", line)
	}
	return b.String()
}

type level struct{ goroutines, descriptors, heapKB int }

func (s *soak) level() level {
	runtime.GC()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	descriptors, err := os.ReadDir("/proc/self/fd")
	s.must(err)
	return level{runtime.NumGoroutine(), len(descriptors), int(m.HeapAlloc >> 10)}
}
