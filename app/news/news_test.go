package news

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"agentzero/agent/event"
	"agentzero/bridge/roster"
)

// reader folds news as a window does.
type reader struct {
	seen Tick
	seqs [3][]int64
}

func (r *reader) catchUp(l *Log) {
	news, seen, _ := l.Since(r.seen)
	r.seen = seen
	for _, talk := range news.Talks {
		if talk.Whole {
			r.seqs[talk.Workspace] = nil
		}
		for _, e := range slices.Concat(talk.Past, talk.Events) {
			r.seqs[talk.Workspace] = append(r.seqs[talk.Workspace], e.Seq)
		}
	}
}

func TestEveryReaderEndsWithEachEventOnce(t *testing.T) {
	for seed := range uint64(300) {
		r, l := rand.New(rand.NewPCG(seed, 12)), New()
		var (
			want    [3][]int64
			readers [4]reader
		)
		for seq := range int64(60) {
			id := roster.WorkspaceID(r.IntN(len(want)))
			switch r.IntN(12) {
			case 0:
				l.Begin(id, []event.Event{{Seq: seq, Run: strconv.FormatInt(seq%5, 10)}})
				want[id] = []int64{seq}
			case 1:
				l.Erase([]string{strconv.FormatInt(seq%5, 10)})
				for i := range want {
					want[i] = slices.DeleteFunc(want[i], func(other int64) bool { return other%5 == seq%5 })
				}
			case 2, 3, 4:
				readers[r.IntN(len(readers)-1)].catchUp(l)
			default:
				l.Add(event.Event{Seq: seq, Run: strconv.FormatInt(seq%5, 10), WorkspaceID: id})
				want[id] = append(want[id], seq)
			}
		}
		for _, reader := range readers {
			if reader.catchUp(l); !slices.EqualFunc(reader.seqs[:], want[:], slices.Equal) {
				t.Fatalf("seed %d: got %v, want %v", seed, reader.seqs, want)
			}
		}
	}
}

func TestAConversationIsBounded(t *testing.T) {
	l, output := New(), strings.Repeat("x", 100<<10)
	var prompt, late reader
	late.catchUp(l)
	for seq := range int64(1000) {
		l.Add(event.Event{Seq: seq, Run: strconv.FormatInt(seq/4, 10), Type: [...]event.Type{event.Goal, event.Job, event.Answer, event.End}[seq%4], Summary: output})
		prompt.catchUp(l)
	}
	late.catchUp(l)
	kept := late.seqs[0]
	if len(prompt.seqs[0]) != 1000 || len(kept)*len(output) > maxBytes || kept[0]%4 != 0 || !slices.Equal(kept, prompt.seqs[0][kept[0]:]) {
		t.Errorf("a reader that kept up has %d events, and a late one %v", len(prompt.seqs[0]), kept)
	}
}
