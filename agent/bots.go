package agent

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rs/zerolog"

	"agentzero/agent/event"
	"agentzero/bridge/mailbox"
	"agentzero/bridge/roster"
	"agentzero/bridge/stage"
)

// Bots gives each workspace its own bot. It takes each signal to the bot of the tab's
// workspace, and joins their events into one stream. Any goroutine may call its methods.
type Bots struct {
	stage   *stage.Stage
	host    Host
	journal Journal
	log     zerolog.Logger

	active    atomic.Int64
	approvals atomic.Int64 // numbered across the workspaces
	switched  chan struct{}
	quit      chan struct{}
	router    sync.WaitGroup

	mu      sync.Mutex
	bots    map[roster.WorkspaceID]*Bot
	closing bool

	streamMu    sync.Mutex
	seq         int64
	subscribers atomic.Pointer[[]*func(event.Event)]
	subscribing sync.Mutex
}

// New starts to read the stage's signals, of which it is the one reader.
func New(stage *stage.Stage, host Host, journal Journal, log zerolog.Logger) *Bots {
	s := &Bots{stage: stage, host: host, journal: journal, log: log,
		bots: map[roster.WorkspaceID]*Bot{}, switched: make(chan struct{}, 1), quit: make(chan struct{})}
	s.subscribers.Store(new([]*func(event.Event)))
	changed, unwatch := stage.Watch()
	s.router.Go(func() {
		defer unwatch()
		for {
			select {
			case <-stage.Signals().Ready():
				s.route()
			case <-changed:
				s.retire()
			case <-s.quit:
				return
			}
		}
	})
	return s
}

// Of returns a workspace's bot, which is started when it is first wanted.
func (s *Bots) Of(workspace roster.WorkspaceID) *Bot {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.of(workspace)
}

func (s *Bots) of(workspace roster.WorkspaceID) *Bot {
	if s.bots[workspace] == nil {
		if s.bots[workspace] = newBot(s, workspace); s.closing {
			s.bots[workspace].inbox.Put(closing{})
		}
	}
	return s.bots[workspace]
}

func (s *Bots) all() []*Bot {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.bots))
}

// route hands out the signals that have come, in their order.
func (s *Bots) route() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, signal := range s.stage.Signals().Take() {
		s.of(roster.WorkspaceID(signal.Workspace)).signals.Put(signal)
	}
}

// retire ends the run and the conversation of each workspace that was closed. Its bot stays, for the ends of its jobs.
func (s *Bots) retire() {
	bots := s.all() // first, since a workspace is open before it has a bot
	open := s.stage.Workspaces()
	for _, b := range bots {
		if !slices.ContainsFunc(open, func(w roster.Workspace) bool { return w.ID == b.workspace }) && b.workspace != 0 && !b.retired.Swap(true) {
			b.NewConversation()
		}
	}
}

// Active returns the bot of the workspace that the user has in view.
func (s *Bots) Active() *Bot { return s.Of(s.Workspace()) }

// Workspace returns the one that the user has in view.
func (s *Bots) Workspace() roster.WorkspaceID { return roster.WorkspaceID(s.active.Load()) }

// SetWorkspace notes which one that is. Runs go on wherever they are.
func (s *Bots) SetWorkspace(id roster.WorkspaceID) {
	s.active.Store(int64(id))
	s.noteSwitch()
}

// Switched yields, to one reader, when the workspace in view or a conversation has changed.
func (s *Bots) Switched() <-chan struct{} { return s.switched }

func (s *Bots) noteSwitch() { mailbox.Nudge(s.switched) }

// Forget stops a run if it is an active one, and takes it out of its conversation.
func (s *Bots) Forget(run string) {
	for _, b := range s.all() {
		b.deliverNow(forgetting(run))
	}
}

// Subscribe calls f with each event, one at a time and in order. It must not block.
func (s *Bots) Subscribe(f func(event.Event)) (stop func()) {
	change := func(edit func([]*func(event.Event)) []*func(event.Event)) {
		s.subscribing.Lock()
		defer s.subscribing.Unlock()
		s.subscribers.Store(new(edit(slices.Clone(*s.subscribers.Load()))))
	}
	change(func(all []*func(event.Event)) []*func(event.Event) { return append(all, &f) })
	return func() {
		change(func(all []*func(event.Event)) []*func(event.Event) {
			return slices.DeleteFunc(all, func(other *func(event.Event)) bool { return other == &f })
		})
	}
}

// publish numbers an event, and gives it to the subscribers. The journal gets kept, which may have less in it.
func (s *Bots) publish(e, kept event.Event) {
	s.streamMu.Lock()
	defer s.streamMu.Unlock()
	if !e.Partial {
		s.seq++
		e.Seq, kept.Seq = s.seq, s.seq
		s.journal.Append(kept)
	}
	if e.Type == event.End {
		// Whoever hears of the end may look the run up at once. The next step to be recorded reports a failure.
		_ = s.journal.Sync()
	}
	for _, f := range *s.subscribers.Load() {
		(*f)(e)
	}
}

// Close ends every bot. A run that it cuts off has no end, so history shows it as interrupted.
func (s *Bots) Close() {
	s.mu.Lock()
	if !s.closing {
		s.closing = true
		close(s.quit)
	}
	s.mu.Unlock()
	s.router.Wait()
	bots := s.all()
	for _, b := range bots {
		b.inbox.Put(closing{})
	}
	for _, b := range bots {
		<-b.done
		b.workers.Wait()
	}
}
