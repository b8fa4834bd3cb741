package tab

import (
	"context"
	"time"

	"github.com/rs/zerolog"

	"agentzero/bridge/job"
	"agentzero/bridge/mailbox"
	"agentzero/bridge/peer"
	"agentzero/bridge/pty"
	"agentzero/bridge/roster"
	"agentzero/bridge/screen"
	"agentzero/bridge/shell"
)

// Host is what a tab is given by its owner. Its functions are called on the tab's goroutine.
type Host struct {
	Signal   func(job.Signal)
	Changed  func() // Info has
	Crashed  func() // the tab has closed itself
	Profiles func() []peer.Profile
	Home     string // the user's, as the tab's programs see it
	Log      zerolog.Logger
}

// Program is what a tab runs.
type Program struct {
	pty.Spec
	Integration *shell.Integration // nil unless it is a shell that has ours
	Peer        *peer.Profile      // nil unless it is a peer
	RemoveFiles func()
}

// New returns a tab that runs nothing yet, and ends with ctx. Start or Abandon must follow.
func New(ctx context.Context, id roster.TabID, spec roster.TabSpec, s *screen.Screen, host Host) *Tab {
	t := &Tab{
		id: id, spec: spec, host: host, screen: s,
		log: host.Log.With().Int("tab_id", int(id)).Logger(), inbox: mailbox.New[message](), gone: make(chan struct{}),
		actor: actor{dir: spec.Dir, timer: time.NewTimer(time.Hour)},
	}
	t.timer.Stop()
	t.ctx, t.close = context.WithCancel(ctx)
	t.name.Store(&spec.Name)
	t.info.Store(&roster.Tab{State: roster.Starting, Dir: spec.Dir, Profile: spec.Profile, Peer: spec.Profile != roster.ShellProfile})
	return t
}

// Start starts the program. If it does, Run must follow.
func (t *Tab) Start(p Program) (err error) {
	p.Cols, p.Rows = t.screen.Size()
	if t.pty, err = pty.Start(p.Spec); err != nil {
		return err
	}
	t.removeFiles = p.RemoveFiles
	t.log.Info().Str("name", t.Name()).Str("program", p.Path).Int("child_pid", t.pty.PID()).Bool("integrated", p.Integration != nil).Msg("tab opened")
	if p.Peer != nil {
		t.driver = t.newPeerDriver(*p.Peer)
	} else {
		t.driver = newShellDriver(t, p.Integration)
	}
	return nil
}

// Abandon turns away whoever waits for a tab that will never run.
func (t *Tab) Abandon() { close(t.gone) }
