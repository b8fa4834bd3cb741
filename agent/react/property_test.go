package react

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"agentzero/agent/event"
	"agentzero/agent/prompt"
	"agentzero/agent/tools"
	"agentzero/bridge/job"
)

// world does anything at any time, late and stale replies included, and watches the machine's promises.
type world struct {
	*driver
	t *rapid.T

	serial    int
	cards     map[string]int  // events that show each signal
	mustHear  map[string]bool // signals that the model is owed
	awaited   map[job.ID]bool
	cancelled bool
	announced int // the ticket of the Act whose jobs are open
}

func TestAnyOrder(t *testing.T) {
	for name, value := range map[string]string{"rapid.checks": "1500", "rapid.steps": "60"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			_ = f.Value.Set(value)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		w := &world{t: t, cards: map[string]int{}, mustHear: map[string]bool{}, awaited: map[job.ID]bool{}}
		w.driver = newDriver(w.watch)
		w.limits.NoReAct = rapid.IntRange(0, 9).Draw(t, "no react") == 0
		w.limits.Unattended = rapid.Bool().Draw(t, "unattended")
		t.Repeat(map[string]func(*rapid.T){
			"goal": w.goal, "reply": w.model, "reply again": w.model, "tool": w.tool, "tool again": w.tool, "tool once more": w.tool,
			"end": w.end, "other signal": w.other, "interfere": w.interfere, "": w.check,
		})
		w.drain(t)
	})
}

func (w *world) mark() string {
	w.serial++
	mark := fmt.Sprintf("<%d>", w.serial)
	w.cards[mark] = 0
	return mark
}

func (w *world) watch(effect Effect) {
	switch e := effect.(type) {
	case Act, Ask:
		if w.cancelled {
			w.t.Fatalf("after a cancel: %+v", e)
		}
		if ask, ok := e.(Ask); ok {
			w.checkRequest(ask)
		}
	case Abort:
		clear(w.awaited)
	case Emit:
		if e.Type == event.Job || e.Type == event.Message {
			if shown := e.Summary + e.Text; strings.HasPrefix(shown, "<") {
				w.cards[shown[:strings.Index(shown, ">")+1]]++
			}
		}
		// A meeting gives up on the silent, and the user on what they leave in the background.
		if e.Type == event.Notice {
			maps.DeleteFunc(w.awaited, func(id job.ID, _ bool) bool {
				return slices.ContainsFunc(w.jobs, func(j *tracked) bool { return j.Job == id && j.role >= loose })
			})
		}
	}
}

func (w *world) checkRequest(ask Ask) {
	var all strings.Builder
	unanswered := 0
	for _, turn := range ask.History {
		all.WriteString(said(turn))
		switch {
		case turn.Kind == prompt.Result:
			unanswered--
		case unanswered != 0:
			w.t.Fatalf("a call has no result before %+v", turn)
		case turn.Kind == prompt.Reply:
			unanswered = len(turn.Calls)
		}
	}
	if unanswered != 0 || ask.Memory.Round > w.limits.MaxRounds {
		w.t.Fatalf("%d calls have no result, in round %d", unanswered, ask.Memory.Round)
	}
	for mark := range w.cards {
		if n := strings.Count(all.String(), mark); n > 1 || n == 0 && w.mustHear[mark] {
			w.t.Fatalf("the model hears %s %d times", mark, n)
		}
	}
}

func (w *world) goal(t *rapid.T) {
	w.cancelled = false
	w.send(StartReAct{Run: fmt.Sprint("run", w.ticket), Text: "goal", Limits: w.limits, Retry: rapid.IntRange(0, 4).Draw(t, "retry") == 0})
}

func (w *world) model(t *rapid.T) {
	if w.ask == nil {
		t.Skip()
	}
	var reply Reply
	switch rapid.IntRange(0, 9).Draw(t, "reply") {
	case 0:
		reply.Err = errors.New("down")
	case 1, 2:
		reply.Text = rapid.SampledFrom([]string{"fine", "I ran it"}).Draw(t, "answer")
	default:
		reply.Calls = rapid.SliceOfN(rapid.Custom(anyCall), 1, 7).Draw(t, "calls")
	}
	w.reply(reply)
}

func anyCall(t *rapid.T) tools.Call {
	call := tools.Call{Name: rapid.SampledFrom([]tools.Name{
		tools.TermSend, tools.TermSend, tools.StageSend, tools.TermRead, tools.TermSendKey, tools.Wait, tools.MeetingCreate, tools.MeetingSay, tools.FileRead, tools.FileWrite, "invented",
	}).Draw(t, "tool")}
	call.Args.Tab = rapid.SampledFrom([]string{"a", "b"}).Draw(t, "tab")
	call.Args.Text = rapid.SampledFrom([]string{"x", "y"}).Draw(t, "text")
	switch call.Name {
	case tools.TermSend:
		call.Args.Background = rapid.IntRange(0, 4).Draw(t, "background") == 0
	case tools.MeetingCreate:
		call.Args.Tabs = []string{"a", "b"}
	case "invented":
		call.Fault = errors.New("no such tool")
	}
	call.JSON = tools.JSON(call.Args)
	return call
}

func (w *world) tool(t *rapid.T) {
	switch {
	case w.act == nil:
		t.Skip()
	case w.announced == w.act.Ticket || !w.act.Call.Name.Tool().Sends:
		w.succeed("ok")
	case rapid.IntRange(0, 5).Draw(t, "denied") == 0:
		w.refuse(rapid.SampledFrom([]error{ErrDenied, BarredError{errors.New("nobody is here")}, errors.New("busy")}).Draw(t, "why"))
	default:
		first, current := w.last+1, w.Current(w.act.Ticket)
		w.announced = w.act.Ticket
		w.announce()
		for id := first; id <= w.last; id++ {
			if _, open := w.tabs[id]; open != current {
				t.Fatalf("job %d: open is %v for a call whose standing is %v", id, open, current)
			}
			if current && !w.limits.NoReAct && !w.act.Call.Args.Background {
				w.awaited[id] = true
			}
		}
	}
}

func (w *world) pick(t *rapid.T) job.ID {
	if len(w.tabs) == 0 {
		t.Skip()
	}
	return rapid.SampledFrom(slices.Sorted(maps.Keys(w.tabs))).Draw(t, "job")
}

func (w *world) end(t *rapid.T) {
	w.finishJob(w.pick(t), rapid.SampledFrom([]job.Source{job.SourceShell, job.SourceDone}).Draw(t, "source"), rapid.Bool().Draw(t, "failed"))
}

func (w *world) finishJob(id job.ID, source job.Source, failed bool) {
	mark := w.mark()
	w.mustHear[mark] = w.awaited[id] && slices.ContainsFunc(w.jobs, func(j *tracked) bool { return j.Job == id && (j.role <= owed || j.meeting == 0 && j.role == loose) })
	w.signal(job.Signal{Job: id, Source: source, Failed: failed, Summary: mark})
}

func (w *world) other(t *rapid.T) {
	kind := rapid.SampledFrom([]job.SignalKind{job.Blocked, job.Settled, job.Message, job.StrayDone}).Draw(t, "kind")
	s := job.Signal{Kind: kind, Tab: "a", ForUser: rapid.Bool().Draw(t, "for the user")}
	if kind == job.Blocked || kind == job.Settled {
		s.Job = w.pick(t)
	}
	if kind != job.Settled {
		s.Summary = w.mark()
		w.mustHear[s.Summary] = kind == job.StrayDone && w.Phase() != event.PhaseIdle && !w.limits.NoReAct
	}
	w.signal(s)
}

func (w *world) interfere(t *rapid.T) {
	switch what := rapid.IntRange(0, 4).Draw(t, "how"); {
	case what == 0:
		w.send(CancelReAct{})
		w.cancelled = true
		if w.Phase() != event.PhaseIdle {
			t.Fatalf("%s after a cancel", w.Phase())
		}
	case what == 1:
		w.send(CompletionSignal{Cause: Skip})
	case what == 2:
		w.send(CompletionSignal{Cause: SkipBackground})
	case w.arm != nil:
		w.timeout("screen")
	}
}

// check asserts that each signal has made one card, and that the state has a way out.
func (w *world) check(t *rapid.T) {
	for mark, n := range w.cards {
		if n != 1 {
			t.Fatalf("%s made %d cards", mark, n)
		}
	}
	var way bool
	switch w.Phase() {
	case event.PhaseIdle:
		way = len(w.pending) == 0
	case event.PhaseThinking:
		way = w.Current(w.ask.Ticket)
	case event.PhaseActing:
		way = w.act != nil && w.Current(w.act.Ticket) || w.has(settling)
	case event.PhaseWaiting:
		way = w.Current(w.arm.Ticket) && w.has(holding) && !w.limits.NoReAct
	}
	if !way {
		t.Fatalf("no way out of %s", w.Phase())
	}
}

// drain lets everything finish, and asserts that the run then ends.
func (w *world) drain(t *rapid.T) {
	for range 200 {
		switch {
		case w.Phase() == event.PhaseThinking:
			w.say("fine")
		case w.act != nil && w.Current(w.act.Ticket):
			w.succeed("ok")
		case len(w.tabs) > 0:
			w.finishJob(slices.Min(slices.Collect(maps.Keys(w.tabs))), job.SourceShell, false)
		case w.Phase() == event.PhaseIdle && len(w.jobs)+len(w.queue) == 0:
			w.cancelled = false
			w.send(StartReAct{Run: "last", Text: "goal", Limits: w.limits}) // its request must hold all that was owed
			return
		}
		w.check(t)
	}
	t.Fatalf("still %s with %d calls queued", w.Phase(), len(w.queue))
}
