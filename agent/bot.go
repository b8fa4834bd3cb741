// Package agent is the bot: one goroutine that owns the conversation, steps the
// moderator's machine and does its I/O. It knows no window and no PTY.
//
//	window, "run" → inbox → bot → machine → effects
//	Ask  → a worker that calls the model        → inbox
//	Act  → a worker that takes a tool's intent through the gate → inbox
//	tabs → the stage's signals                  → bot
//	bot  → the journal and the subscribers, as events
package agent

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"agentzero/agent/event"
	"agentzero/agent/llm"
	"agentzero/agent/policy"
	"agentzero/agent/prompt"
	"agentzero/agent/react"
	"agentzero/agent/undo"
	"agentzero/bridge/job"
	"agentzero/bridge/mailbox"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
	"agentzero/bridge/stage"
)

// maxGoal bounds a goal in bytes. The model's context is usually the lower limit.
const maxGoal = 256 << 10

// Settings is what the moderator needs of the user's settings.
type Settings struct {
	react.Limits
	RunTimeout  time.Duration
	PromptCalls int
	ReplyTokens int
	Approve     string // ask, safe or all
	Rules       []policy.Rule
	AllowEdits  bool // as if the user had allowed each run's edits
	Undo        *undo.Store
	Model       string
	Calls       string // auto, native or grammar
	// Confined refuses what our own process would do outside the workspace, where the harness's sandbox does not hold.
	Confined bool
	// NoMemory and NoGrammar take parts of the runtime away, so that the harness can measure them.
	NoMemory, NoGrammar bool
}

// Host is the app, as the bot needs it.
type Host interface {
	Settings() Settings
	Remember(policy.Rule) error
	// Provider is called once a run, and again after a failure.
	Provider(ctx context.Context) (llm.Provider, error)
}

// Journal keeps events. Nothing is typed before Sync has returned nil.
type Journal interface {
	Append(event.Event)
	Sync() error
}

// Bot holds a conversation. Its methods may be called from any goroutine, and
// none but Close and Continue waits for it.
type Bot struct {
	stage     *stage.Stage
	host      Host
	journal   Journal
	log       zerolog.Logger
	inbox     *mailbox.Box[message]
	workspace atomic.Int64
	focus     atomic.Int64
	// conversation is the id that its runs carry.
	conversation atomic.Pointer[string]
	switched     chan struct{}
	workers      sync.WaitGroup
	done         chan struct{}

	subscribersMu sync.Mutex
	subscribers   []*func(event.Event)

	moderator // only the bot's goroutine touches it
}

// message is what the bot's goroutine reads.
type message interface{ deliver(*Bot) }

// New starts a bot, which is the one reader of the stage's signals.
func New(stage *stage.Stage, host Host, journal Journal, log zerolog.Logger) *Bot {
	b := &Bot{stage: stage, host: host, journal: journal, log: log, inbox: mailbox.New[message](), done: make(chan struct{})}
	b.machine, b.switched = react.New(), make(chan struct{}, 1)
	b.conversation.Store(new(newID()))
	b.checkpoints, b.late, b.scripted = map[job.ID]*checkpoint{}, map[job.ID][]job.Signal{}, map[job.ID]bool{}
	b.putBack = map[string]string{}
	b.renew()
	go b.loop()
	return b
}

func (b *Bot) loop() {
	defer close(b.done)
	for !b.closed {
		select {
		case <-b.inbox.Ready():
		case <-b.stage.Signals().Ready():
		}
		// Signals go first, so that a reply never concludes a run past a result that has already come.
		messages := b.inbox.Take()
		for _, s := range b.stage.Signals().Take() {
			b.signal(s)
		}
		for _, msg := range messages {
			if !b.closed {
				b.handle(msg)
			}
		}
	}
}

func (b *Bot) handle(msg message) {
	defer b.survive()
	msg.deliver(b)
}

// Subscribe calls f with each event, in order, on the bot's goroutine. It must not block.
func (b *Bot) Subscribe(f func(event.Event)) (stop func()) {
	b.subscribersMu.Lock()
	defer b.subscribersMu.Unlock()
	b.subscribers = append(b.subscribers, &f)
	return func() {
		b.subscribersMu.Lock()
		defer b.subscribersMu.Unlock()
		var rest []*func(event.Event)
		for _, other := range b.subscribers {
			if other != &f {
				rest = append(rest, other)
			}
		}
		b.subscribers = rest
	}
}

// Submit starts a run, or gives the active one a line for its next model call.
func (b *Bot) Submit(text string) error { return b.SubmitWith(text, "") }

// SubmitWith is Submit with text that was piped in, which the model gets as it would a command's output.
func (b *Bot) SubmitWith(text, piped string) error {
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return phrase.Errorf("run.goal_empty", "the goal is empty: say what you want done")
	case len(text) > maxGoal:
		return phrase.Errorf("run.goal_over_kb", "the goal is over %d KB: put the long part in a file, and name the file", maxGoal>>10)
	}
	b.inbox.Put(request{text: text, piped: piped})
	return nil
}

// Retry takes up the run that has just failed.
func (b *Bot) Retry() { b.inbox.Put(request{retry: true}) }

// Cancel stops the run in any state. Commands that are already running go on.
func (b *Bot) Cancel() { b.inbox.Put(toMachine{react.CancelReAct{}}) }

// Skip ends a wait. With background, the ends of its jobs will only make cards.
func (b *Bot) Skip(background bool) {
	cause := react.Skip
	if background {
		cause = react.SkipBackground
	}
	b.inbox.Put(toMachine{react.CompletionSignal{Cause: cause}})
}

// Warm loads a local model and evaluates the conversation so far, while the user is still typing.
func (b *Bot) Warm() { b.inbox.Put(warmUp{}) }

// SetWorkspace chooses the tabs that the next run sees.
func (b *Bot) SetWorkspace(id roster.WorkspaceID) {
	b.workspace.Store(int64(id))
	b.move()
}

// SetFocus tells the bot which tab the user is looking at.
func (b *Bot) SetFocus(id roster.TabID) { b.focus.Store(int64(id)) }

func (b *Bot) focused() roster.TabID { return roster.TabID(b.focus.Load()) }

// Conversation returns the id that the present conversation's runs carry.
func (b *Bot) Conversation() string { return *b.conversation.Load() }

// Switched yields, to one reader, when the workspace or the conversation has changed.
func (b *Bot) Switched() <-chan struct{} { return b.switched }

func (b *Bot) move() {
	select {
	case b.switched <- struct{}{}:
	default:
	}
}

// Workspace returns the workspace that the next run sees.
func (b *Bot) Workspace() roster.WorkspaceID { return roster.WorkspaceID(b.workspace.Load()) }

// NewConversation stops any run and forgets what was said.
func (b *Bot) NewConversation() { b.inbox.Put(reset{conversation: newID()}) }

// Continue makes past events the conversation. It runs nothing.
func (b *Bot) Continue(events []event.Event) error {
	conversation, history := replay(events)
	refusal := make(chan error, 1)
	b.inbox.Put(reset{conversation: conversation, history: history, refusal: refusal})
	select {
	case err := <-refusal:
		return err
	case <-b.done:
		return phrase.Errorf("run.app_closing", "the app is closing")
	}
}

// Close ends the bot. A run that it cuts off has no end, so history shows it as interrupted.
func (b *Bot) Close() {
	b.inbox.Put(closing{})
	<-b.done
	b.workers.Wait()
}

type toMachine struct{ react.Message }

func (m toMachine) deliver(b *Bot) { b.step(m.Message) }

type request struct {
	text, piped string
	retry       bool
}

func (g request) deliver(b *Bot) {
	if b.machine.Phase() == event.PhaseIdle {
		b.begin(g.retry)
	}
	if g.retry {
		b.step(react.StartReAct{Retry: true, Limits: b.settings.Limits})
		return
	}
	b.step(react.StartReAct{Run: newID(), Text: g.text, Piped: g.piped, Notes: b.undone(), Limits: b.settings.Limits})
	b.deny(g.text)
}

// Forget stops a run if it is the active one, and takes it out of the conversation.
func (b *Bot) Forget(run string) { b.deliverNow(forgetting(run)) }

type forgetting string

func (run forgetting) deliver(b *Bot) {
	if b.machine.Run() == string(run) {
		b.step(react.CancelReAct{})
	}
	b.machine.Forget(string(run))
	clear(b.putBack) // a note of an undo may have gone with it
}

type reset struct {
	conversation string
	history      []prompt.Turn
	refusal      chan<- error // if set, an active run refuses the reset instead of ending
}

func (r reset) deliver(b *Bot) {
	if r.refusal != nil {
		defer close(r.refusal)
		if b.machine.Phase() != event.PhaseIdle {
			r.refusal <- phrase.Errorf("run.run_active", "a run is active: stop it first")
			return
		}
	}
	b.step(react.CancelReAct{})
	b.machine.Reset(r.history)
	clear(b.putBack)
	b.hadPeer, b.warmed = false, time.Time{}
	b.conversation.Store(&r.conversation)
	b.move()
}

type closing struct{}

func (closing) deliver(b *Bot) {
	b.closed = true
	b.abort()
	// What a job that is cut off has changed so far can still be undone.
	for _, c := range b.checkpoints {
		b.spawn(func() { c.end() })
	}
	stopTimer(b.timeout)
	stopTimer(b.runLimit)
}

func newID() string {
	id := make([]byte, 6)
	_, _ = rand.Read(id) // it never fails
	return hex.EncodeToString(id)
}
