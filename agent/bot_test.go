package agent

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rs/zerolog"
	"go.uber.org/goleak"

	"agentzero/agent/event"
	"agentzero/agent/llm"
	"agentzero/agent/policy"
	"agentzero/agent/react"
	"agentzero/agent/tools"
	"agentzero/bridge"
	"agentzero/bridge/testkit"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// rig is a bot on a real shell. It is the bot's host, model and journal.
type rig struct {
	*testing.T
	bot     *Bot
	dir     string
	approve string
	remote  bool
	events  chan event.Event
	asked   chan llm.Request
	replies chan func() llm.Reply

	mu      sync.Mutex
	syncErr error
}

func newRig(t *testing.T, approve string) *rig {
	r := &rig{T: t, dir: t.TempDir(), approve: approve, events: make(chan event.Event, 999), asked: make(chan llm.Request, 99), replies: make(chan func() llm.Reply, 99)}
	run, err := os.MkdirTemp("", "bot")
	r.must(err)
	t.Cleanup(func() { _ = os.RemoveAll(run) })
	stage, err := bridge.NewStage(bridge.Config{Shell: testkit.Program(t, "bash"), RunDir: run, DataDir: run, Env: []string{"PATH=/usr/bin:/bin", "HOME=" + run}})
	r.must(err)
	t.Cleanup(stage.Close)
	workspace, err := stage.OpenWorkspace("w", r.dir)
	r.must(err)
	_, err = stage.OpenTab(bridge.TabSpec{Workspace: workspace})
	r.must(err)
	r.bot = New(stage, r, r, zerolog.Nop())
	t.Cleanup(r.bot.Close)
	r.bot.SetWorkspace(workspace)
	r.bot.Subscribe(func(e event.Event) { r.events <- e })
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) Settings() Settings {
	limits := react.Limits{MaxRounds: 10, MaxCalls: 5, MaxRepeats: 3, MaxRefusedRounds: 3, WaitTimeout: 1 << 40}
	return Settings{Limits: limits, RunTimeout: 1 << 40, PromptCalls: 5, ReplyTokens: 1024, Approve: r.approve}
}

func (r *rig) Remember(policy.Rule) error                     { return nil }
func (r *rig) Provider(context.Context) (llm.Provider, error) { return r, nil }
func (r *rig) Append(event.Event)                             {}

func (r *rig) Sync() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.syncErr
}

func (r *rig) Describe(context.Context) (llm.Info, error) {
	return llm.Info{Tools: true, Context: 8192, Remote: r.remote}, nil
}

func (r *rig) Chat(ctx context.Context, req llm.Request, _ func(llm.Delta)) (llm.Reply, error) {
	r.asked <- req
	select {
	case reply := <-r.replies:
		return reply(), nil
	case <-ctx.Done():
		return llm.Reply{}, ctx.Err()
	}
}

func (r *rig) willSay(text string) { r.replies <- func() llm.Reply { return llm.Reply{Text: text} } }

func (r *rig) willRun(command string) {
	r.replies <- func() llm.Reply {
		return llm.Reply{Calls: []llm.Call{{Name: string(tools.TermSend), Args: tools.JSON(tools.Args{Text: command})}}}
	}
}

func (r *rig) next(kind event.Type) event.Event {
	for {
		if e := <-r.events; e.Type == kind {
			return e
		}
	}
}

func (r *rig) ends(want event.Status) {
	r.Helper()
	if got := r.next(event.End).Status; got != want {
		r.Fatalf("the run ended as %s, want %s", got, want)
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

func TestApprovalAfterCancelTypesNothing(t *testing.T) {
	r := newRig(t, "safe")
	r.willRun("touch x")
	r.must(r.bot.Submit("go"))
	pending := r.next(event.Approval)
	r.bot.Cancel()
	r.bot.Decide(pending.Approval, Answer{Run: true})
	if e := r.next(event.Approval); e.Decision != event.Deny {
		t.Errorf("the card was left as %s", e.Decision)
	}
	r.ends(event.Cancelled)
	if r.made("x") {
		t.Error("the command ran")
	}
}

func TestNothingIsTypedUnrecorded(t *testing.T) {
	r := newRig(t, "all")
	r.syncErr = errors.New("the disk is full")
	r.willRun("touch x")
	r.willSay("It cannot run.")
	r.must(r.bot.Submit("go"))
	if e := r.next(event.Tool); !strings.Contains(e.Refused, "the disk is full") {
		t.Errorf("the call gave %+v", e)
	}
	r.ends(event.Complete)
	r.mu.Lock()
	r.syncErr = nil
	r.mu.Unlock()
	if r.made("x") {
		t.Error("the command ran")
	}
}

func TestPanicEndsOnlyTheRun(t *testing.T) {
	r := newRig(t, "all")
	r.replies <- func() llm.Reply { panic("a fault") }
	r.must(r.bot.Submit("go"))
	if e := r.next(event.Error); !strings.Contains(e.Text, "a fault") {
		t.Errorf("the card says %q", e.Text)
	}
	r.ends(event.Failed)
	r.made("")
}

func TestSecretsDoNotReachARemoteModel(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B2", 9)
	for _, remote := range []bool{false, true} {
		r := newRig(t, "all")
		r.remote = remote
		r.willRun("echo " + token)
		r.willSay("fine")
		r.must(r.bot.Submit("use " + token))
		r.ends(event.Complete)
		<-r.asked
		count := 0
		for _, m := range (<-r.asked).Messages {
			count += strings.Count(m.Text, token[:12])
			for _, call := range m.Calls {
				count += strings.Count(string(call.Args), token[:12])
			}
		}
		if (count == 0) != remote {
			t.Errorf("remote is %v, and the token was sent %d times", remote, count)
		}
	}
}

func TestWarmUpSendsThePrefixOnce(t *testing.T) {
	r := newRig(t, "all")
	r.bot.Warm()
	r.bot.Warm()
	warm := <-r.asked
	r.willSay("")
	r.willSay("fine")
	r.willSay("fine")
	r.must(r.bot.Submit("go"))
	first := <-r.asked
	if warm.MaxTokens != 1 || first.MaxTokens == 1 || warm.Messages[0].Text != first.Messages[0].Text || len(warm.Tools) != len(first.Tools) {
		t.Errorf("the warm-up was %+v, and the first request %+v", warm, first)
	}
}

func TestGoalLimits(t *testing.T) {
	r := newRig(t, "all")
	for _, goal := range []string{" \n", strings.Repeat("a", maxGoal+1)} {
		if r.bot.Submit(goal) == nil {
			t.Errorf("a goal of %d bytes was taken", len(goal))
		}
	}
}
