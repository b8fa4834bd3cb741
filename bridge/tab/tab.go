// Package tab is one terminal: a goroutine that feeds its screen, and has a driver that
// turns output into signals. A reader and a writer do its I/O, so it never blocks on the program.
package tab

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"agentzero/bridge/job"
	"agentzero/bridge/mailbox"
	"agentzero/bridge/phrase"
	"agentzero/bridge/pty"
	"agentzero/bridge/roster"
	"agentzero/bridge/screen"
)

const (
	// settlePause is how long output must rest to count as paused.
	settlePause = 300 * time.Millisecond
	// keptStarts is how many jobs a tab remembers the place of.
	keptStarts = 1000
)

// Tab is one terminal. Its methods are safe for concurrent use, and Input,
// Report, Resize, Interrupt and Info never block.
type Tab struct {
	id     roster.TabID
	spec   roster.TabSpec
	host   Host
	screen *screen.Screen
	log    zerolog.Logger
	inbox  *mailbox.Box[message]
	ctx    context.Context
	close  func()
	gone   chan struct{} // closed once nothing reads the inbox

	pty        atomic.Pointer[pty.Terminal]
	name       atomic.Pointer[string]
	info       atomic.Pointer[roster.Tab]
	facts      atomic.Pointer[promisedFacts]
	lastOutput atomic.Int64 // Unix nanoseconds
	onOutput   atomic.Pointer[func()]
	startsMu   sync.Mutex
	starts     []jobStart

	actor
}

// actor is the part of a tab that only its own goroutine touches.
type actor struct {
	occupant     occupant
	keys         *writer
	out          *reader
	batches      <-chan []byte   // nil after the last
	exit         <-chan struct{} // nil until then
	release      func()          // ends the program, and removes its files
	io           sync.WaitGroup
	program      func(dir string) (Program, error)
	restartDue   bool
	conversation conversation
	timer        *time.Timer
	hider        *echoHider
	outbox       []job.Signal
	dir, title   string
	bells        int
	exited       bool
	exitStatus   int

	sizeInDoubt int // for so many more batches of output
}

type jobStart struct {
	job job.ID
	at  screen.Pos
}

// ID names the tab whatever it is renamed to.
func (t *Tab) ID() roster.TabID { return t.id }

// Workspace is the one that the tab was opened in.
func (t *Tab) Workspace() roster.WorkspaceID { return t.spec.Workspace }

// Rename takes a name that the caller has checked.
func (t *Tab) Rename(name string) { t.name.Store(&name) }

// Close makes Run end. It does not wait for that.
func (t *Tab) Close() { t.close() }

// Send gives the tab an order. An error is a refusal; otherwise exactly one Ended signal follows.
func (t *Tab) Send(ctx context.Context, o job.Order) error { return t.ask(ctx, orderMsg{ctx, o}) }

// Name is what the tab is called now.
func (t *Tab) Name() string { return *t.name.Load() }

// Screen is what the tab shows.
func (t *Tab) Screen() *screen.Screen { return t.screen }

// Info describes the tab.
func (t *Tab) Info() roster.Tab {
	info := *t.info.Load()
	info.ID, info.Name, info.Spec = t.id, t.Name(), t.spec
	info.Spec.Name, info.Spec.Dir = info.Name, info.Dir
	if at := t.lastOutput.Load(); at != 0 {
		info.LastOutput = time.Unix(0, at)
	}
	return info
}

// Background names the programs that run behind a shell's prompt. It asks the system each time.
func (t *Tab) Background() []string {
	if info := t.Info(); info.Peer || info.State == roster.Exited || info.State == roster.Failed {
		return nil
	}
	if terminal := t.pty.Load(); terminal != nil {
		return terminal.Background()
	}
	return nil
}

// ReadsKeys reports whether a program, and not a shell at its prompt, takes each key as it is pressed. Windows does not tell.
func (t *Tab) ReadsKeys() bool {
	info, terminal := t.Info(), t.pty.Load()
	runs := (info.State == roster.Working || info.State == roster.Blocked) && !info.OwnPrompt
	return runs && terminal != nil && runtime.GOOS != "windows" && !terminal.Line().Cooked
}

// Input sends the user's own keys and pastes.
func (t *Tab) Input(p []byte) { t.post(inputMsg(p)) }

// Report sends a mouse or focus report, which is not typing.
func (t *Tab) Report(p []byte) { t.post(reportMsg(p)) }

// Resize changes the screen at once, and then tells the program.
func (t *Tab) Resize(cols, rows int) {
	t.screen.Resize(cols, rows)
	t.post(resizeMsg{})
}

// Interrupt presses Ctrl+C, or a peer's own key for it.
func (t *Tab) Interrupt() { t.post(interruptMsg{}) }

// Press types a tool's text and then its named key; either may be empty. It is
// refused where only the user may answer, and at a line that the user has not sent.
func (t *Tab) Press(ctx context.Context, key, text string) error {
	if len(text) > job.MaxCommand {
		return phrase.Errorf("tab.text_longer_than_limit", "the text is longer than the limit of %d bytes", job.MaxCommand)
	}
	if key == "" && text == "" {
		return phrase.Errorf("tab.nothing_press", "there is nothing to press: give a key or text")
	}
	keys := []byte(text)
	if key != "" {
		named, err := t.screen.KeyBytes(key)
		if err != nil {
			return err
		}
		keys = append(keys, named...)
	}
	return t.ask(ctx, pressMsg(keys))
}

// Settle returns when output has paused, or after limit.
func (t *Tab) Settle(ctx context.Context, limit time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for wait := settlePause; wait > 0; wait = settlePause - t.silence() {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return
		}
	}
}

// silence is how long ago the program last printed.
func (t *Tab) silence() time.Duration { return time.Since(time.Unix(0, t.lastOutput.Load())) }

// JobStart is where on the screen a job began.
func (t *Tab) JobStart(id job.ID) (screen.Pos, bool) {
	t.startsMu.Lock()
	defer t.startsMu.Unlock()
	for _, s := range t.starts {
		if s.job == id {
			return s.at, true
		}
	}
	return screen.Pos{}, false
}

// markStart notes that a job begins at the cursor.
func (t *Tab) markStart(id job.ID) {
	at := t.screen.Mark()
	t.startsMu.Lock()
	defer t.startsMu.Unlock()
	t.starts = append(t.starts[max(0, len(t.starts)-keptStarts+1):], jobStart{id, at})
}
