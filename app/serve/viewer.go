package serve

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"agentzero/agent/undo"
	"agentzero/app"
	"agentzero/app/config"
	"agentzero/app/link"
	"agentzero/app/news"
	"agentzero/app/remote"
	"agentzero/bridge/mailbox"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
	"agentzero/bridge/stage"
	"agentzero/ui/prefs"
)

// gather lets a step's events cross as one update, and keeps their drawing out of the moderator's way as it wakes.
const gather = 8 * time.Millisecond

// viewer is one attachment of a window. It holds no output: a window that stops
// reading blocks only its own attach, which later sends what is missing by then.
type viewer struct {
	*Server
	id      string
	hello   remote.Hello
	host    app.Host // has its flags
	env     []string
	detach  func()
	changed chan struct{}
	raised  atomic.Bool
	left    atomic.Bool
	plan    atomic.Pointer[plannedUndo]
}

type plannedUndo struct {
	run string
	*undo.Plan
}

func (v *viewer) local() bool { return v.hello.Program != "" }

func (v *viewer) stir() { mailbox.Nudge(v.changed) }

func (s *Server) find(id string) (*viewer, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.viewers, func(v *viewer) bool { return v.id == id }); i >= 0 {
		return s.viewers[i], nil
	}
	return nil, link.ErrDown
}

func (s *Server) attach(ctx context.Context, id string, hello remote.Hello, send func(remote.Update) error) error {
	if hello.Protocol != remote.Protocol {
		return phrase.Errorf("serve.protocol", `this window cannot drive the engine that is running, which is AgentZero %s. Your tabs go on: open them with that version, or end them with "agentzero quit"`, s.options.Version)
	}
	v := &viewer{Server: s, id: id, hello: hello, host: s.Host, changed: make(chan struct{}, 1)}
	ctx, v.detach = context.WithCancel(ctx)
	defer v.detach()
	if hello.Flags != (config.Flags{}) {
		fork, stop, err := s.Settings.Fork(hello.Flags)
		if err != nil {
			return fmt.Errorf("%w: %w", remote.ErrFlags, err)
		}
		defer stop()
		v.host.Store, v.host.Models = fork, s.Models.With(fork)
	}
	if err := s.admit(v); err != nil {
		return err
	}
	defer s.dismiss(v)
	first, err := v.welcome()
	if err != nil {
		return err
	}
	return v.follow(ctx, first, send)
}

func (s *Server) admit(v *viewer) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.quit.Err() != nil {
		return stage.ErrClosed
	}
	if v.hello.Alone && slices.ContainsFunc(s.viewers, (*viewer).local) {
		return remote.ErrWindowOpen
	}
	// A window that is back after a break may come before its old link is known to be dead.
	s.viewers = append(slices.DeleteFunc(s.viewers, func(old *viewer) bool {
		replaced := old.id == v.id || old.hello.Unseen
		if replaced {
			old.detach()
		}
		return replaced
	}), v)
	if v.env = s.env; v.local() {
		s.program = v.hello.Program
	}
	s.stirAll()
	return nil
}

func (s *Server) dismiss(v *viewer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.viewers = slices.DeleteFunc(s.viewers, func(other *viewer) bool { return other == v })
	if v.left.Load() && s.options.OnDemand && s.windows() == 0 && !s.atWork() {
		s.Quit()
	}
	s.stirAll()
}

// stirAll and windows are called with the lock held.
func (s *Server) stirAll() {
	for _, v := range s.viewers {
		v.stir()
	}
	mailbox.Nudge(s.stirred)
}

func (s *Server) windows() (n int) {
	for _, v := range s.viewers {
		if !v.hello.Unseen {
			n++
		}
	}
	return n
}

// atWork reports whether there is anything but idle shells.
func (s *Server) atWork() bool {
	for _, w := range s.Stage.Workspaces() {
		for _, info := range w.Tabs {
			if t := s.Stage.ByID(info.ID); info.AtWork() || t != nil && len(t.Background()) > 0 {
				return true
			}
		}
	}
	return s.News.Running()
}

// welcome opens what the launch asked for, and returns the first update.
func (v *viewer) welcome() (remote.Update, error) {
	home, _ := os.UserHomeDir() // without it, paths are shown whole
	first := remote.Update{Welcome: &remote.Welcome{
		Engine: v.Server.id, Version: v.options.Version, Home: home, SettingsPath: v.Settings.Path(), PeersDir: v.Dirs.Peers, Layout: v.Layout(),
	}}
	if v.hello.Engine == v.Server.id {
		first.Seen = v.hello.Seen
	}
	if v.hello.Unseen {
		first.Seen = news.Tick(v.seen.Load())
		return first, nil
	}
	v.adopt(v.env)
	var err error
	if first.Show, err = v.Enter(v.hello.Dir, v.hello.Tabs); err != nil && first.Show == 0 {
		return first, fmt.Errorf("%w: %w", remote.ErrFlags, err)
	}
	first.Enter = v.TakeExecuted()
	v.mu.Lock()
	problems := slices.Concat(v.problems, []error{err})
	v.problems = nil
	v.mu.Unlock()
	for _, problem := range problems {
		if problem != nil {
			first.Problems = append(first.Problems, phrase.Of(problem))
		}
	}
	return first, nil
}

// follow sends an update whenever there is something new, and the window has taken the last.
func (v *viewer) follow(ctx context.Context, u remote.Update, send func(remote.Update) error) error {
	staged, unwatch := v.Stage.Watch()
	defer unwatch()
	defer v.host.Store.Watch(func(prefs.Settings) { v.stir() })()
	var sent remote.State
	for {
		fresh, seen, added := v.News.Since(u.Seen)
		u.Talks, u.Erased, u.Seen = fresh.Talks, fresh.Erased, seen
		if u.Raise = v.raised.Swap(false); u.Raise {
			u.Show, u.Enter = v.Bots.Workspace(), cmp.Or(v.TakeExecuted(), u.Enter)
		}
		state := v.state()
		if sent.Serial = state.Serial; !reflect.DeepEqual(sent, state) {
			sent, u.State = state, &state
		}
		u.Ended = v.quit.Err() != nil
		if u.State != nil || u.Talks != nil || u.Erased != nil || u.Raise || u.Ended {
			if err := send(u); err != nil || u.Ended {
				return err
			}
		}
		u = remote.Update{Seen: seen}
		v.seen.Store(uint64(seen))
		select {
		case <-added:
			time.Sleep(gather)
		case <-staged:
			time.Sleep(gather)
		case <-v.changed:
		case <-v.quit.Done():
		case <-ctx.Done():
			if v.quit.Err() == nil {
				return ctx.Err()
			}
		}
	}
}

func (v *viewer) state() remote.State {
	v.mu.Lock()
	windows := v.windows()
	v.mu.Unlock()
	v.stateMu.Lock()
	defer v.stateMu.Unlock()
	v.serial++
	return remote.State{
		Serial: v.serial, Workspaces: v.Stage.Workspaces(), Missing: v.Missing(),
		Settings: remote.Settings{Settings: v.host.Store.Get()}, Model: v.host.Models.Status(), Windows: windows,
	}
}

// made answers a call that may have changed the state, which the other windows then get too.
func made[T any](v *viewer, value T, err error) (remote.Made[T], error) {
	v.stirOthers()
	return remote.Made[T]{Value: value, Fault: link.FaultOf(err), State: v.state()}, nil
}

func (v *viewer) stirOthers() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.stirAll()
}

func (v *viewer) isOpen(id roster.WorkspaceID) bool {
	return slices.ContainsFunc(v.Stage.Workspaces(), func(w roster.Workspace) bool { return w.ID == id })
}
