package survival

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"agentzero/agent/event"
	"agentzero/app/journal"
)

// fill stores runs of one command each, one at a time as the app does.
func (r *rig) fill(runs int) {
	j, err := journal.Open(r.journalPath())
	r.must(err)
	verbs, nouns := strings.Fields("fix run explain review 고쳐줘 실행해줘 삭제해줘"), strings.Fields("tests server parser docs 로그를 설정을 임시파일을")
	random := rand.New(rand.NewPCG(1, 2))
	for n := range runs {
		for _, e := range []event.Event{
			{Type: event.Goal, Conversation: fmt.Sprint(n / 5), Text: fmt.Sprintf("%s %s in file%05d.go", verbs[random.IntN(7)], nouns[random.IntN(7)], n)},
			{Type: event.Phased, Phase: event.PhaseThinking},
			{Type: event.Job, State: event.Open, Text: "make check"},
			{Type: event.Job, State: event.Ended, Summary: strings.Repeat("a line of output\n", 120)},
			{Type: event.Answer, Text: "All of them passed."},
			{Type: event.End, Status: event.Complete},
		} {
			e.Run, e.Time = fmt.Sprint("r", n), time.Now()
			j.Append(e)
		}
		r.must(j.Sync())
	}
	r.must(j.Close())
}

// BenchmarkJournalSize does the same with 1,000 and with 10,000 runs stored, turn
// about, and reports both medians and their ratio.
func BenchmarkJournalSize(b *testing.B) {
	small, large := newRig(b), newRig(b)
	small.fill(1000)
	large.fill(10_000)
	compare := func(name string, measure func(*rig) time.Duration) {
		b.Run(name, func(b *testing.B) {
			var few, many []time.Duration
			for b.Loop() {
				few, many = append(few, measure(small)), append(many, measure(large))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(few), "ms@1k")
			b.ReportMetric(median(many), "ms@10k")
			b.ReportMetric(median(many)/median(few), "ratio")
		})
	}

	compare("launch", func(r *rig) time.Duration {
		server := r.serve(working)
		cmd := r.run(server)
		start := time.Now()
		r.must(cmd.Run())
		return server.Requests()[0].At.Sub(start)
	})
	compare("open", func(r *rig) time.Duration {
		start := time.Now()
		j, err := journal.Open(r.journalPath())
		r.must(err)
		defer j.Close()
		_, err = j.Conversation("100")
		r.must(err)
		return time.Since(start)
	})
	for _, search := range []string{"", "passed", "file00500", "파일 삭제", "absent"} {
		compare("search="+search, func(r *rig) time.Duration {
			j, err := journal.Open(r.journalPath())
			r.must(err)
			defer j.Close()
			start := time.Now()
			_, err = j.Runs(search, 50) // the History screen's first page
			r.must(err)
			return time.Since(start)
		})
	}
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}
