package agent

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"agentzero/agent/event"
	"agentzero/agent/llm"
	"agentzero/agent/policy"
	"agentzero/agent/react"
	"agentzero/agent/tools"
	"agentzero/agent/undo"
	"agentzero/bridge/roster"
	"agentzero/bridge/stage"
	"agentzero/bridge/tab"
	"agentzero/bridge/testkit"
)

// patience is far above what anything takes. It only turns a hang into a failure.
const patience = 90 * time.Second

// rig is a bot on a real shell. It is the bot's host, model and journal.
type rig struct {
	*testing.T
	bots    *Bots
	bot     *Bot
	stage   *stage.Stage
	tab     *tab.Tab
	dir     string
	remote  bool
	babble  string // is streamed without end, in place of the next reply
	events  chan event.Event
	asked   chan llm.Request
	replies chan func() llm.Reply

	// user decides the approvals of run. By default they are denied.
	user func(event.Event) Answer
	seen []event.Event // in the last run
	last llm.Request   // of that run

	mu       sync.Mutex
	settings Settings
	syncErr  error
}

func newRig(t *testing.T, approve string) *rig {
	r := &rig{T: t, dir: t.TempDir(), events: make(chan event.Event, 999), asked: make(chan llm.Request, 99), replies: make(chan func() llm.Reply, 99)}
	r.user = func(event.Event) Answer { return Answer{} }
	run, err := os.MkdirTemp("", "bot")
	r.must(err)
	t.Cleanup(func() { _ = os.RemoveAll(run) })
	limits := react.Limits{MaxRounds: 10, MaxCalls: 5, MaxRepeats: 3, MaxRefusedRounds: 3, WaitTimeout: 1 << 40}
	r.settings = Settings{Limits: limits, RunTimeout: 1 << 40, PromptCalls: 5, ReplyTokens: 1024, Approve: approve, Undo: undo.Open(filepath.Join(run, "undo"))}
	r.stage, err = stage.New(stage.Config{Shell: testkit.Program(t, "bash"), RunDir: run, DataDir: run, Env: []string{"PATH=/usr/bin:/bin", "HOME=" + run}})
	r.must(err)
	t.Cleanup(r.stage.Close)
	workspace, err := r.stage.OpenWorkspace("w", r.dir)
	r.must(err)
	r.bots = New(r.stage, r, r, zerolog.Nop())
	t.Cleanup(r.bots.Close)
	r.bot = r.bots.Of(workspace)
	r.bots.Subscribe(func(e event.Event) { r.events <- e })
	r.open("shell", "")
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) locked(f func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	f()
}

func (r *rig) Settings() (s Settings) {
	r.locked(func() { s = r.settings })
	return s
}

func (r *rig) Remember(rule policy.Rule) error {
	r.locked(func() { r.settings.Rules = append(slices.Clip(r.settings.Rules), rule) })
	return nil
}

func (r *rig) Provider(context.Context) (llm.Provider, error) { return r, nil }
func (r *rig) Append(event.Event)                             {}

func (r *rig) Sync() (err error) {
	r.locked(func() { err = r.syncErr })
	return err
}

func (r *rig) Describe(context.Context) (llm.Info, error) {
	return llm.Info{Tools: true, Context: 8192, Remote: r.remote}, nil
}

func (r *rig) Chat(ctx context.Context, req llm.Request, stream func(llm.Delta)) (llm.Reply, error) {
	if r.asked <- req; r.babble != "" {
		for ctx.Err() == nil {
			stream(llm.Delta{Text: r.babble})
		}
		r.babble = ""
		return llm.Reply{}, ctx.Err()
	}
	select {
	case reply := <-r.replies:
		return reply(), nil
	case <-ctx.Done():
		return llm.Reply{}, ctx.Err()
	}
}

func call(tool tools.Name, args string) llm.Call {
	return llm.Call{Name: string(tool), Args: []byte(args)}
}

func command(text string) llm.Call {
	return call(tools.TermSend, string(tools.JSON(tools.Args{Text: text})))
}

func (r *rig) will(calls ...llm.Call) {
	r.replies <- func() llm.Reply { return llm.Reply{Calls: calls} }
}
func (r *rig) willSay(text string) { r.replies <- func() llm.Reply { return llm.Reply{Text: text} } }
func (r *rig) willRun(text string) { r.will(command(text)) }

// run plays the replies that are queued, then one call a round, and then an answer that claims nothing.
func (r *rig) run(goal string, calls ...llm.Call) {
	r.Helper()
	for _, c := range calls {
		r.will(c)
	}
	r.willSay("I have nothing to add.")
	r.seen = nil
	r.must(r.bot.Submit(goal))
	for e := r.next(""); e.Type != event.End; e = r.next("") {
		if r.seen = append(r.seen, e); e.Decision == event.Pending {
			r.bot.Decide(e.Approval, r.user(e))
		} else if e.Type == event.Error {
			r.Fatal(e.Text)
		}
	}
	for len(r.replies) > 0 {
		<-r.replies
	}
	for len(r.asked) > 0 {
		r.last = <-r.asked
	}
}

// next returns the next event of a type, or of any.
func (r *rig) next(kind event.Type) event.Event {
	r.Helper()
	for limit := time.After(patience); ; {
		select {
		case e := <-r.events:
			if kind == "" || e.Type == kind {
				return e
			}
		case <-limit:
			r.Fatalf("no event %s after %+v\nThe tab shows:\n%s", kind, r.seen, r.tab.Screen().Tail(20))
		}
	}
}

func (r *rig) ends(want event.Status) {
	r.Helper()
	if got := r.next(event.End).Status; got != want {
		r.Fatalf("the run ended as %s, want %s", got, want)
	}
}

// all are the last run's events of a type. Of approvals, they are the questions.
func (r *rig) all(kind event.Type) []event.Event {
	return slices.DeleteFunc(slices.Clone(r.seen), func(e event.Event) bool {
		return e.Type != kind || kind == event.Approval && e.Decision != event.Pending
	})
}

func (r *rig) count(kind event.Type, want int) []event.Event {
	r.Helper()
	events := r.all(kind)
	if len(events) != want {
		r.Fatalf("want %d of %s, got %+v\nThe model heard:\n%s", want, kind, events, r.heard())
	}
	return events
}

// heard is what the last request told the model, less its own words.
func (r *rig) heard() (text string) {
	for _, m := range r.last.Messages {
		if m.Role == llm.User || m.Role == llm.Tool {
			text += m.Text + "\n"
		}
	}
	return text
}

func (r *rig) hears(parts ...string) {
	r.Helper()
	r.contains(r.heard(), parts...)
}

func (r *rig) contains(text string, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.Errorf("%q is not in:\n%.3000s", part, text)
		}
	}
}

func (r *rig) open(name, command string) {
	r.Helper()
	tab, err := r.stage.OpenTab(roster.TabSpec{Workspace: r.bot.Workspace(), Name: name, Command: command})
	r.must(err)
	r.tab = tab
	r.until(func(t roster.Tab) bool { return t.State == roster.Idle })
}

// types enters the user's own line, and waits for the tab to show its effect.
func (r *rig) types(line string, effect func(roster.Tab) bool) {
	r.Helper()
	r.tab.Input([]byte(line + "\r"))
	r.until(effect)
}

func (r *rig) until(state func(roster.Tab) bool) {
	r.Helper()
	changed, stop := r.stage.Watch()
	defer stop()
	for limit := time.After(patience); !state(r.tab.Info()); {
		select {
		case <-changed:
		case <-limit:
			r.Fatalf("the tab stays %+v:\n%s", r.tab.Info(), r.tab.Screen().Tail(20))
		}
	}
}

func (r *rig) write(name, text string) {
	r.Helper()
	path := filepath.Join(r.dir, name)
	r.must(os.MkdirAll(filepath.Dir(path), 0o700))
	r.must(os.WriteFile(path, []byte(text), 0o600))
}

func (r *rig) holds(name, want string) {
	r.Helper()
	if text, err := os.ReadFile(filepath.Join(r.dir, name)); err != nil || string(text) != want {
		r.Errorf("%s holds %.200q (%v), want %.200q", name, text, err, want)
	}
}

// made runs one more command first, so that anything typed before it has had its turn.
func (r *rig) made(name string) bool {
	r.willRun("true")
	r.willSay("fine")
	r.must(r.bot.Submit("flush"))
	r.ends(event.Complete)
	_, err := os.Stat(filepath.Join(r.dir, name))
	return err == nil
}

func yes(event.Event) Answer { return Answer{Run: true} }
