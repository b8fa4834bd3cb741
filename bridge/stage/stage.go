// Package stage owns the workspaces, starts their tabs, and routes orders and reports
// to them. It knows no window and no model.
//
//	stage      keeps its members, and publishes them for anyone to read
//	workspace  launches its tabs, and outlives them
//	tab        feeds its screen, and has a driver that turns output into signals;
//	           a reader and a writer do its I/O, so it never blocks on the program
//
// Signals go from a tab straight into the stage's mailbox, for the bot.
package stage

import (
	"cmp"
	"context"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dustin/go-humanize"
	"github.com/rs/zerolog"

	"agentzero/bridge/job"
	"agentzero/bridge/mailbox"
	"agentzero/bridge/peer"
	"agentzero/bridge/phrase"
)

// Limits, set well above real use.
const (
	MaxTabs = 100
	maxName = 64
)

// ErrClosed is returned by a stage after Close.
var ErrClosed = phrase.Errorf("run.app_closing", "the app is closing")

// NoScrollback as Config.Scrollback keeps none, since 0 there stands for the default.
const NoScrollback = -1

// Config is how a stage starts its tabs.
type Config struct {
	Shell                  string // empty: the user's own
	Cols, Rows, Scrollback int
	DataDir                string // holds bin, which is on every tab's PATH
	RunDir                 string // private and short, for sockets and each tab's files
	Exe                    string // our program
	Profiles               []peer.Profile
	HideEnv                []string // variables that no tab may see
	Outlive                bool     // what is detached from a shell, as by nohup, outlives its tab
	// Confine wraps every tab's command line. What it starts must be able to write to RunDir.
	Confine func(argv []string) []string
	Env     []string // if set, replaces the inherited environment
	LastID  int      // the ids of workspaces and tabs count on from it
	Work    WorkConfig
	Log     zerolog.Logger
}

// Stage owns the workspaces. Its methods are safe for concurrent use.
type Stage struct {
	config  atomic.Pointer[Config]
	log     zerolog.Logger
	signals *mailbox.Box[job.Signal]
	lastJob atomic.Int64
	origin  atomic.Pointer[origin]
	peers   peerHost
	seen    seenWork

	edits   chan edit
	members atomic.Pointer[members]
	closed  chan struct{}
	actors  sync.WaitGroup
	closing sync.Once

	watchMu  sync.Mutex
	watchers map[chan struct{}]bool
}

// New returns a stage with no workspace.
func New(c Config) (*Stage, error) {
	c.Cols, c.Rows, c.Scrollback = cmp.Or(c.Cols, 120), cmp.Or(c.Rows, 40), cmp.Or(c.Scrollback, 10000)
	c.Exe = consoleProgram(c.Exe)
	s := &Stage{
		log: c.Log, signals: mailbox.New[job.Signal](),
		edits: make(chan edit), closed: make(chan struct{}), watchers: map[chan struct{}]bool{},
	}
	s.config.Store(&c)
	s.Inherit()
	s.members.Store(&members{lastID: c.LastID})
	if c.RunDir != "" {
		_ = os.MkdirAll(c.RunDir, 0o700) // without it, tabs open with no integration
	}
	s.writeBin()
	if err := s.startPeers(); err != nil {
		s.origin.Load().login.Stop()
		return nil, err
	}
	s.actors.Go(s.run)
	s.actors.Go(s.watchWork)
	return s, nil
}

// Close ends every tab, and returns when their programs have gone.
func (s *Stage) Close() {
	s.closing.Do(func() {
		s.stopPeers()
		s.origin.Load().login.Stop()
		close(s.closed)
	})
	s.actors.Wait()
}

// Configure takes Shell, Profiles and HideEnv from c for new tabs, and Scrollback for open ones too.
func (s *Stage) Configure(c Config) {
	next := *s.config.Load()
	next.Shell, next.Profiles, next.HideEnv = c.Shell, c.Profiles, c.HideEnv
	next.Scrollback = cmp.Or(c.Scrollback, next.Scrollback)
	if s.config.Swap(&next).Scrollback != next.Scrollback {
		for _, t := range s.members.Load().tabs {
			t.Screen().SetScrollback(next.Scrollback)
		}
	}
}

// Signals is where the news of jobs arrives, for one reader.
func (s *Stage) Signals() *mailbox.Box[job.Signal] { return s.signals }

// NewJob returns the id for an order.
func (s *Stage) NewJob() job.ID { return job.ID(s.lastJob.Add(1)) }

// Send gives a tab an order. An error is a refusal, worded for the model, and
// nothing was typed. Otherwise exactly one Ended signal follows. Cancelling ctx
// withdraws an order that has not started; what already runs goes on.
func (s *Stage) Send(ctx context.Context, o job.Order) error {
	t, err := s.Tab(o.Tab)
	switch {
	case err != nil:
	case len(o.Text) > job.MaxCommand:
		err = phrase.Errorf("tab.text_limit", "the text is %s and the limit is %s: put it in a file instead",
			humanize.IBytes(uint64(len(o.Text))), humanize.IBytes(job.MaxCommand))
	case o.Kind != job.Ready && strings.TrimSpace(o.Text) == "":
		err = phrase.Errorf("tab.text_empty", "the text is empty: give the command or prompt to send")
	default:
		err = t.Send(ctx, o)
	}
	s.log.Info().Int64("job", int64(o.Job)).Str("tab", o.Tab).Int("bytes", len(o.Text)).Bool("refused", err != nil).Msg("order")
	return err
}

// Watch tells of changes to what Workspaces returns. Notices that come close together are merged.
func (s *Stage) Watch() (changed <-chan struct{}, stop func()) {
	notices := make(chan struct{}, 1)
	s.watchMu.Lock()
	defer s.watchMu.Unlock()
	s.watchers[notices] = true
	return notices, func() {
		s.watchMu.Lock()
		defer s.watchMu.Unlock()
		delete(s.watchers, notices)
	}
}

func (s *Stage) notify() {
	s.watchMu.Lock()
	defer s.watchMu.Unlock()
	for notices := range s.watchers {
		mailbox.Nudge(notices)
	}
}
