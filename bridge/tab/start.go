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
	Integration *shell.Integration // nil unless it is a shell that has ours, or ssh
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

// Start starts the program that is given for a folder. If it does, Run must follow.
// The function is called again if a job ends the tab's shell, or a peer refuses its conversation.
func (t *Tab) Start(program func(dir string) (Program, error)) error {
	t.program = program
	return t.start(t.dir)
}

func (t *Tab) start(dir string) error {
	p, err := t.program(dir)
	if err != nil {
		return err
	}
	if p.Peer != nil {
		p.Argv = append(p.Argv, t.conversation.args(p.Peer.Resume)...)
	}
	p.Cols, p.Rows = t.screen.Size()
	terminal, err := pty.Start(p.Spec)
	if err != nil {
		p.RemoveFiles()
		return err
	}
	t.log.Info().Str("name", t.Name()).Str("program", p.Path).Int("child_pid", terminal.PID()).Bool("integrated", p.Integration != nil).Msg("tab opened")
	t.pty.Store(terminal)
	ctx, release := context.WithCancel(context.Background())
	out, keys := newReader(terminal), newWriter(terminal)
	t.dir, t.out, t.batches, t.keys, t.release = dir, out, out.full, keys, release
	t.io.Go(func() { out.run(ctx) })
	t.io.Go(func() { keys.run(ctx) })
	t.io.Go(func() {
		<-ctx.Done()
		terminal.Close()
		p.RemoveFiles()
	})
	if p.Peer != nil {
		t.occupant = t.newPeerDriver(terminal, *p.Peer)
	} else {
		t.occupant = newShellDriver(t, terminal, p.Integration)
	}
	return nil
}

// restart starts the program anew where the old one was, or else where the tab began.
func (t *Tab) restart() {
	t.restartDue = false
	t.release()
	t.show([]byte("\r\n"))
	t.exited = t.start(t.dir) != nil && t.start(t.spec.Dir) != nil
}

// Abandon turns away whoever waits for a tab that will never run.
func (t *Tab) Abandon() { close(t.gone) }
