package app

import (
	"crypto/rand"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"agentzero/agent/event"
	"agentzero/agent/secret"
	"agentzero/bridge/mailbox"
	"agentzero/bridge/roster"
	"agentzero/bridge/screen"
	"agentzero/bridge/tab"
	"agentzero/ui/prefs"
)

const (
	screenLines = 200
	screenBytes = 64 << 10
	screenRuns  = 2 * screenLines // each has printed a line at least
	// A screen is saved screenDelay after its output, but only every floodDelay while that goes on.
	screenDelay = 2 * time.Second
	floodDelay  = 30 * time.Second
)

// screens keeps the last lines of each shell on disk. Only output sets its timer, so at rest it does nothing.
type screens struct {
	*Engine
	files   screenFiles
	printed chan struct{}
	jobs    *mailbox.Box[jobIn] // a subscriber must not wait for the disk

	mu   sync.Mutex
	tabs map[roster.TabID]*shellScreen
}

type jobIn struct {
	tab roster.TabID
	run string
}

type shellScreen struct {
	savedScreen
	tab       *tab.Tab
	key, root string
	looked    time.Time // its last output, as of the last look
	// Nothing before floor is saved, since an erased run printed there. It is due while a full-screen program hides the place.
	floor    *screen.Pos
	floorDue bool
	used     bool
}

func newScreens(e *Engine) *screens {
	return &screens{Engine: e, files: screensIn(e.Dirs), printed: make(chan struct{}, 1), jobs: mailbox.New[jobIn](), tabs: map[roster.TabID]*shellScreen{}}
}

// load returns a saved screen, or none if it is lost, damaged or no longer wanted.
func (s *screens) load(key string) savedScreen {
	saved, _ := s.files.read(key)
	if !wanted(saved, s.Settings.Get().History) {
		return savedScreen{}
	}
	return saved
}

func wanted(s savedScreen, h prefs.History) bool {
	return h.Screens && (h.RetentionDays == 0 || time.Since(s.At) < time.Duration(h.RetentionDays)*24*time.Hour)
}

// follow returns the key of a tab's screen. One that has come back brings its key, and what was saved under that.
func (s *screens) follow(t *tab.Tab, root, key string, saved savedScreen) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tabs[t.ID()] == nil || saved.Text != "" {
		if saved.Text == "" {
			key = rand.Text()
		}
		s.tabs[t.ID()] = &shellScreen{savedScreen: saved, tab: t, key: key, root: root}
		s.nudge()
	}
	return s.tabs[t.ID()].key
}

// retain removes the screens of the tabs that a session does not have.
func (s *screens) retain(session savedSession) {
	keys := map[string]bool{}
	for _, w := range session.Workspaces {
		for _, t := range w.Tabs {
			keys[t.Screen] = true
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	open := map[roster.TabID]bool{}
	for _, w := range s.Stage.Workspaces() {
		for _, t := range w.Tabs {
			open[t.ID] = true
		}
	}
	maps.DeleteFunc(s.tabs, func(id roster.TabID, _ *shellScreen) bool { return !open[id] })
	for _, t := range s.tabs {
		keys[t.key] = true
	}
	s.report(s.files.removeIf(func(key string) bool { return !keys[key] }))
}

// expire removes the screens that the settings do not allow.
func (s *screens) expire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.report(s.files.removeIf(func(key string) bool {
		saved, _ := s.files.read(key)
		return !wanted(saved, s.Settings.Get().History)
	}))
}

// forget keeps what erased runs have printed from being saved again.
func (s *screens) forget(runs []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.noteJobs()
	for _, t := range s.tabs {
		if shareAny(t.Runs, runs) {
			t.savedScreen, t.floorDue = savedScreen{}, true
			t.setFloor()
		}
	}
	s.report(s.files.erase(runs))
}

func (s *screens) noteJobs() {
	for _, j := range s.jobs.Take() {
		if t := s.tabs[j.tab]; t != nil && !slices.Contains(t.Runs, j.run) {
			t.Runs = append(t.Runs[max(0, len(t.Runs)-screenRuns+1):], j.run)
		}
	}
}

func (s *screens) nudge() { mailbox.Nudge(s.printed) }

// keep saves the screens until stop is called, and once more then.
func (s *screens) keep() (stop func()) {
	s.expire()
	unsubscribe := s.Bots.Subscribe(func(e event.Event) {
		if e.Type == event.Job && e.Run != "" {
			if t, err := s.Stage.Tab(e.Tab); err == nil && t.Info().Spec.Profile == roster.ShellProfile {
				s.jobs.Put(jobIn{t.ID(), e.Run})
			}
		}
	})
	quit := make(chan struct{})
	var keeper sync.WaitGroup
	keeper.Go(func() {
		var due <-chan time.Time
		for {
			select {
			case <-s.printed:
				if due == nil {
					due = time.After(screenDelay)
				}
			case <-due:
				due = nil
				s.save(false)
			case <-quit:
				s.save(true)
				return
			}
		}
	})
	return func() {
		close(quit)
		keeper.Wait()
		unsubscribe()
	}
}

func (s *screens) save(last bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.noteJobs()
	for _, t := range s.tabs {
		t.tab.OnOutput(s.nudge)
		switch printed := t.tab.Info().LastOutput; {
		case !s.Settings.Get().History.Screens, !last && printed.Equal(t.looked):
		case !last && time.Since(printed) < screenDelay/2 && time.Since(t.At) < floodDelay:
			s.nudge()
		default:
			t.looked = printed
			if text, shown := t.lastLines(); shown && text != t.Text && t.wasUsed(text) {
				s.noteJobs() // a job is told of before it prints
				t.Text, t.At = text, time.Now()
				s.report(s.files.write(t.key, t.savedScreen))
			}
		}
	}
}

// wasUsed reports whether the shell has done more than draw its first prompt, which would pile up from launch to launch.
func (t *shellScreen) wasUsed(text string) bool {
	info := t.tab.Info()
	cleared := strings.Count(text, "\n") < strings.Count(t.Text, "\n")
	t.used = t.used || cleared || info.Spec.Command != "" || !info.OwnPrompt && info.State != roster.Starting || len(t.tab.Screen().Commands()) > 0
	return t.used
}

func (t *shellScreen) setFloor() {
	if on := t.tab.Screen(); t.floorDue && !on.Modes().AltScreen {
		t.floor, t.floorDue = new(on.Mark()), false
	}
}

// lastLines is the end of what the shell has shown, unless a full-screen program covers that.
func (t *shellScreen) lastLines() (text string, shown bool) {
	on := t.tab.Screen()
	if t.setFloor(); t.floorDue || on.Modes().AltScreen {
		return "", false
	}
	// More is masked than is kept, since the end of a private key does not look like one.
	text = on.Tail(2 * screenLines)
	if t.floor != nil {
		if since := on.TextFrom(*t.floor); len(since) < len(text) {
			text = since
		}
	}
	lines := strings.Split(secret.In(t.root).Mask(text), "\n")
	text = strings.Join(lines[max(0, len(lines)-screenLines):], "\n")
	return strings.ToValidUTF8(text[max(0, len(text)-screenBytes):], ""), true
}

func (s *screens) report(err error) {
	if err != nil {
		s.Log.Warn().Err(err).Msg("save the screens")
	}
}
