package agent

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"agentzero/agent/event"
	"agentzero/agent/prompt"
	"agentzero/agent/react"
	"agentzero/agent/secret"
	"agentzero/agent/tools"
	"agentzero/bridge/job"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
)

// moderator is the machine with the I/O that is in flight for it.
type moderator struct {
	machine          *react.Machine
	name, dir        string // of the workspace, as it last was
	hadPeer, hadWork bool
	closed           bool

	// ctx ends when a run is given up, and with it whatever has not been typed yet.
	ctx   context.Context
	abort context.CancelFunc

	settings   Settings // as the run began
	site       site
	allowEdits bool // the user has, for this run
	link       link
	warmed     time.Time
	warmModel  string

	question *question
	guests   map[int64]*question // the pending approvals of callers outside any run
	checks   []string            // that the user has allowed for this run

	checkpoints map[job.ID]*checkpoint
	late        map[job.ID][]job.Signal // held behind one whose checkpoint is being taken
	scripted    map[job.ID]bool

	putBack map[string]string // the files of each undone run, as the model was last told

	timeout  *time.Timer
	runLimit clock
}

func (b *Bot) renew() { b.ctx, b.abort = context.WithCancel(context.Background()) }

// begin fixes what holds for the length of a run.
func (b *Bot) begin(retry bool) {
	settings := b.host.Settings()
	b.link = link{noTools: b.link.noTools && settings.Model == b.settings.Model}
	b.settings = settings
	if !retry {
		b.site, b.allowEdits, b.checks = site{b.workspace, b.dir, b.dir}, false, nil
	}
	limit := phrase.New("run.stopped_time", "Stopped: the run has taken %s. Send a follow-up to go on, or raise run_timeout.", settings.RunTimeout)
	b.runLimit.start(settings.RunTimeout, func() { b.inbox.Put(toMachine{react.CancelReAct{Limit: limit}}) })
}

func (b *Bot) step(msg react.Message) {
	for _, effect := range b.machine.Step(msg) {
		switch effect := effect.(type) {
		case react.Emit:
			b.publish(effect.Event)
		case react.Ask:
			b.ask(effect)
		case react.Act:
			b.act(effect)
		case react.Arm:
			now := time.Now()
			b.arm(alarm{effect, now}, effect.Patience)
		case react.Abort:
			b.abort()
			b.renew()
			b.warmed = time.Time{}
			b.deny("")
		}
	}
}

func (b *Bot) publish(e event.Event) {
	if !e.Partial {
		b.name = cmp.Or(b.look(b.workspace).Name, b.name)
	}
	e.Time, e.Workspace, e.WorkspaceID = time.Now(), b.name, b.workspace
	if e.Type == event.Goal {
		e.Conversation, e.Model, e.Dir = b.Conversation(), b.settings.Model, b.site.workspace
	}
	b.busy.Store(b.machine.Phase() != event.PhaseIdle)
	kept := e
	// A script gets its own job's output as it is, and the journal does not.
	if id := job.ID(e.Job); b.scripted[id] {
		mask := secret.In(b.dir).Mask
		kept.Summary, kept.Detail, kept.Phrases.Summary = mask(e.Summary), mask(e.Detail), e.Phrases.Summary.Masked(mask)
		if e.State == event.Ended {
			delete(b.scripted, id)
		}
	}
	b.bots.publish(e, kept)
}

// told is an event from a worker. It is dropped if the work was given up.
type told struct {
	ticket int
	event  event.Event
}

func (t told) deliver(b *Bot) {
	if b.machine.Current(t.ticket) {
		t.event.Run = b.machine.Run()
		b.publish(t.event)
	}
}

func (b *Bot) spawn(work func()) {
	b.workers.Go(func() {
		defer b.survive()
		work()
	})
}

// survive lets a panic end the run, and not the app with all its terminals.
func (b *Bot) survive() {
	if fault := recover(); fault != nil {
		b.log.Error().Str("panic", fmt.Sprint(fault)).Bytes("stack", debug.Stack()).Msg("moderator")
		err := phrase.Errorf("run.moderator_failed", "the moderator failed (%v): send the goal again, and report this with the diagnostic log", fault)
		b.inbox.Put(toMachine{react.CancelReAct{Fault: err}})
	}
}

// look returns a workspace as it is now. One that was closed has no tabs.
func (b *Bot) look(id roster.WorkspaceID) roster.Workspace {
	for _, w := range b.stage.Workspaces() {
		if w.ID == id {
			return w
		}
	}
	return roster.Workspace{ID: id}
}

func (b *Bot) scene(settings Settings, place roster.WorkspaceID) prompt.Scene {
	tabs := b.look(place).Tabs
	b.hadPeer = b.hadPeer || slices.ContainsFunc(tabs, func(t roster.Tab) bool { return t.Peer })
	b.hadWork = b.hadWork || slices.ContainsFunc(tabs, func(t roster.Tab) bool { return t.Spec.Root != "" })
	return prompt.Scene{
		Offer: tools.Offer{Peers: b.hadPeer, Work: b.hadWork, NoWait: settings.NoReAct}, Tabs: tabs, Focus: b.focused(),
		PromptCalls: settings.PromptCalls, ReplyTokens: settings.ReplyTokens, NoMemory: settings.NoMemory,
	}
}
