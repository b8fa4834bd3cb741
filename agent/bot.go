// Package agent has a bot for each workspace: one goroutine that owns a conversation, steps its
// moderator's machine and does its I/O. It knows no window and no PTY.
//
//	window, "run" → inbox → bot → machine → effects
//	Ask  → a worker that calls the model        → inbox
//	Act  → a worker that takes a tool's intent through the gate → inbox
//	tabs → the stage's signals → Bots           → their workspace's bot
//	bot  → Bots → the journal and the subscribers, as events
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

// Bot holds one workspace's conversation. Its methods may be called from any goroutine, and
// none but Continue and Send waits for it.
type Bot struct {
	bots      *Bots
	stage     *stage.Stage
	host      runHost
	log       zerolog.Logger
	workspace roster.WorkspaceID
	inbox     *mailbox.Box[message]
	signals   *mailbox.Box[job.Signal]
	focus     atomic.Int64
	// conversation is the id that its runs carry.
	conversation atomic.Pointer[string]
	busy         atomic.Bool // with a run
	retired      atomic.Bool // its workspace is closed
	workers      sync.WaitGroup
	done         chan struct{}

	moderator // only the bot's goroutine touches it
}

// message is what the bot's goroutine reads.
type message interface{ deliver(*Bot) }

func newBot(s *Bots, workspace roster.WorkspaceID) *Bot {
	b := &Bot{bots: s, stage: s.stage, log: s.log, workspace: workspace,
		inbox: mailbox.New[message](), signals: mailbox.New[job.Signal](), done: make(chan struct{})}
	b.host.Store(&s.host)
	place := b.look(workspace)
	b.machine, b.name, b.dir = react.New(), place.Name, place.Dir
	b.conversation.Store(new(newID()))
	b.checkpoints, b.late, b.scripted = map[job.ID]*checkpoint{}, map[job.ID][]job.Signal{}, map[job.ID]bool{}
	b.putBack, b.guests = map[string]string{}, map[int64]*question{}
	b.renew()
	go b.loop()
	return b
}

func (b *Bot) loop() {
	defer close(b.done)
	for !b.closed {
		select {
		case <-b.inbox.Ready():
		case <-b.signals.Ready():
		}
		// Signals go first, so that a reply never concludes a run past a result that has already come.
		messages := b.inbox.Take()
		b.bots.route()
		for _, s := range b.signals.Take() {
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

// Submit starts a run, or gives the active one a line for its next model call.
func (b *Bot) Submit(text string) error { return b.SubmitWith(text, "") }

// SubmitWith is Submit with text that was piped in, which the model gets as it would a command's output.
func (b *Bot) SubmitWith(text, piped string) error { return b.submit(b.bots.host, text, piped) }

func (b *Bot) submit(host Host, text, piped string) error {
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return phrase.Errorf("run.goal_empty", "the goal is empty: say what you want done")
	case len(text) > maxGoal:
		return phrase.Errorf("run.goal_over_kb", "the goal is over %d KB: put the long part in a file, and name the file", maxGoal>>10)
	}
	b.inbox.Put(request{host: host, text: text, piped: piped})
	return nil
}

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

// SetFocus tells the bot which tab the user is looking at.
func (b *Bot) SetFocus(id roster.TabID) { b.focus.Store(int64(id)) }

func (b *Bot) focused() roster.TabID { return roster.TabID(b.focus.Load()) }

// Conversation returns the id that the present conversation's runs carry.
func (b *Bot) Conversation() string { return *b.conversation.Load() }

// Workspace returns the one whose tabs its runs see.
func (b *Bot) Workspace() roster.WorkspaceID { return b.workspace }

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

type toMachine struct{ react.Message }

func (m toMachine) deliver(b *Bot) { b.step(m.Message) }

type request struct {
	host        Host
	text, piped string
	retry       bool
}

func (g request) deliver(b *Bot) {
	if b.machine.Phase() == event.PhaseIdle {
		b.host.Store(&g.host)
		b.begin(g.retry)
	}
	if g.retry {
		b.step(react.StartReAct{Retry: true, Limits: b.settings.Limits})
		return
	}
	b.step(react.StartReAct{Run: newID(), Text: g.text, Piped: g.piped, Notes: b.undone(), Limits: b.settings.Limits})
	b.deny(g.text)
}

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
	b.hadPeer, b.hadWork, b.warmed = false, false, time.Time{}
	b.conversation.Store(&r.conversation)
	b.bots.noteSwitch()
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
	b.runLimit.pause()
}

func newID() string {
	id := make([]byte, 6)
	_, _ = rand.Read(id) // it never fails
	return hex.EncodeToString(id)
}
