package peer

import (
	"strings"
	"time"

	"agentzero/bridge/phrase"
	"agentzero/bridge/pty"
	"agentzero/bridge/screen"
)

// Terminal is what a session may read of its tab.
type Terminal struct {
	Screen  *screen.Screen
	Name    func() string
	Cooked  func() bool // the PTY is in canonical mode
	Reading func() pty.Reading
}

// Session is one run of a CLI in a tab. It is a pure machine: the time and what
// happened go in, and effects come out. The tab calls Tick at Deadline.
type Session struct {
	profile Profile
	prefix  string
	term    Terminal
	clock   clock
	out     []Effect

	gauge  gauge
	draft  draft
	dirty  bool // there is output that has not been looked at
	looked time.Time

	queue    []*job
	job      *job
	greeted  string // the name under which it had the handshake
	outcome  State  // of the last job, until anything else happens
	owesDone bool   // the last job that started ended without one
	leftover bool   // a prompt of ours lies unsent in the CLI

	answered  string // the end of the screen when the user last answered a dialog
	blockedAt time.Time
	announced *Block
}

// NewSession follows a CLI that has just been started. The profile is as
// Launch or ByHand left it, and the prefix is from Profile.Prefix.
func NewSession(now time.Time, p Profile, prefix string, term Terminal) *Session {
	s := &Session{profile: p, prefix: prefix, term: term}
	s.gauge.motion.moved, s.gauge.reading = now, term.Reading
	return s
}

// Profile returns the profile's name.
func (s *Session) Profile() string { return s.profile.Name }

// InterruptKeys returns the names of the keys that stop a turn.
func (s *Session) InterruptKeys() []string { return s.profile.Interrupt }

// Deadline is when Tick is due, or zero. A peer at rest has none.
func (s *Session) Deadline() time.Time { return s.clock.wake }

// State is what the peer is doing.
func (s *Session) State() State {
	switch state := s.gauge.state; {
	case s.gauge.loggedOut():
		return Failed
	case state.atRest() && s.job != nil:
		return Working
	case state == Idle && s.outcome != Unknown:
		return s.outcome
	default:
		return state
	}
}

// InTurn reports whether the CLI is at work on a prompt.
func (s *Session) InTurn() bool { return s.gauge.state == Working }

// ForUser reports a dialog or a login, which no tool may answer.
func (s *Session) ForUser() bool { return s.gauge.state == Blocked }

// Guessing reports that State rests on nothing but the screen's motion.
func (s *Session) Guessing() bool { return s.gauge.guessing(&s.profile) }

// Typing reports a line that the user has not sent.
func (s *Session) Typing() bool { return s.draft.runes > 0 }

// Job returns the job in hand or next in line, or 0.
func (s *Session) Job() int64 {
	if s.job != nil {
		return s.job.Job
	}
	if len(s.queue) > 0 {
		return s.queue[0].Job
	}
	return 0
}

// Order is a prompt. With no Text it types nothing, and ends once the peer takes work.
type Order struct {
	Job    int64
	Text   string
	Cancel <-chan struct{} // once it is closed, call Tick
}

// Send queues an order. An error is a refusal, worded for the model.
func (s *Session) Send(now time.Time, o Order) ([]Effect, error) {
	s.look(now)
	effects := s.step(now)
	switch {
	case len(o.Text) > maxPromptBytes:
		return effects, phrase.Errorf("peer.prompt_hold_most_256", "a prompt may hold at most 256 KB: save the text in a file, and name the file")
	case s.gauge.loggedOut() && o.Text != "":
		return effects, phrase.Reword(nil, s.notLoggedIn())
	case s.ForUser() && o.Text != "":
		return effects, phrase.Errorf("peer.blocked_question_only_user", "%s is blocked on a question that only the user may answer, so nothing was sent. Tell the user. It asks:\n%s",
			s.term.Name(), s.question())
	}
	s.queue = append(s.queue, &job{Order: o, since: now})
	return append(effects, s.step(now)...), nil
}

// Output follows each batch of the CLI's output.
func (s *Session) Output(now time.Time) []Effect {
	s.dirty = true
	return s.Tick(now)
}

// Tick lets time pass.
func (s *Session) Tick(now time.Time) []Effect {
	mayType := s.job == nil && len(s.queue) > 0 || s.job != nil && s.job.phase != running
	if s.dirty && (mayType || now.Sub(s.looked) >= lookEvery) {
		s.look(now)
	}
	return s.step(now)
}

// Status takes an OSC 7501 in the middle of a batch. Nothing is typed until
// Output, since a dialog may follow in the same batch.
func (s *Session) Status(now time.Time, status Status) []Effect {
	s.gauge.tell(status)
	s.dirty = true
	return s.step(now)
}

// Hook is what a CLI's hook or plugin tells. Any field may be empty.
type Hook struct {
	State   State
	Message string // the turn's last message, or its error
	Prompt  string // the prompt that Message answers
	// Background says that the turn is over, and has left a task running.
	Background bool
	// Session is the id of the conversation. Cleared says that it has left that for one that is still empty.
	Session string
	Cleared bool
}

// Hook takes a hook's news.
func (s *Session) Hook(now time.Time, h Hook) []Effect {
	if h.State != Unknown {
		s.gauge.tell(Status{State: h.State})
	}
	if h.Background {
		s.gauge.linger()
		h.Message = strings.TrimSpace(h.Message + "\n\n[Its turn is over, but it still has a task running in the background.]")
	}
	// Codex also tells of the hidden thread in which it makes up a title.
	if j := s.job; j != nil && j.phase != pasted && h.Message != "" && (h.Prompt == "" || letters(h.Prompt) == letters(j.typed)) {
		j.message = h.Message
	}
	return s.Tick(now)
}

// Report takes a DONE from this tab.
func (s *Session) Report(now time.Time, summary string) []Effect {
	s.look(now)
	effects := s.step(now)
	// The socket can outrun the output that shows a turn's start. Unless the
	// last job still owes a DONE, one that comes after Enter proves that start.
	if j := s.job; j != nil && j.phase == entered && (!s.owesDone || s.gauge.reads) {
		s.confirm()
	}
	switch j := s.job; {
	case j != nil && j.phase == running && j.reported.IsZero():
		j.summary, j.reported, s.gauge.replied = summary, now, true
	case j != nil && j.phase == running:
		s.finish(byDone)
		fallthrough
	default:
		s.owesDone = false
		s.out = append(s.out, Stray{summary})
	}
	return append(effects, s.step(now)...)
}

// Typed takes the user's keys.
func (s *Session) Typed(now time.Time, keys []byte) []Effect {
	if s.outcome = Unknown; s.ForUser() {
		s.look(now)
		text := s.gauge.view.text
		s.answered = text[max(len(text)-200, 0):]
		return s.step(now)
	}
	if s.draft.typed(now, string(keys)) {
		if s.job != nil && s.job.phase == pasted {
			s.entered(now)
		} else if s.job == nil {
			s.gauge.begin(now, &s.profile, s.gauge.prompt)
		}
	}
	s.leftover = s.leftover && (s.Typing() || keys[0] == '\x1b')
	return s.Tick(now)
}

// Pressed notes that a tool pressed a key, which is how it clears a prompt that was not submitted.
func (s *Session) Pressed() { s.leftover = false }

// Exit ends every job, since the CLI has ended; why is a sentence.
func (s *Session) Exit(now time.Time, code *int, why string) []Effect {
	s.clock = clock{now: now}
	if s.job != nil && !s.job.reported.IsZero() {
		s.finish(byDone)
	}
	if s.job != nil {
		s.queue, s.job = append([]*job{s.job}, s.queue...), nil
	}
	s.unblock()
	last := lastLines(unframed(withoutEchoes(s.term.Screen.Tail(viewLines))), dialogLines)
	for _, j := range s.queue {
		s.out = append(s.out, End{Job: j.Job, How: byExit, Failed: code == nil || *code != 0 || j.phase != running, ExitCode: code, Took: now.Sub(j.since),
			Summary: strings.TrimSpace(last + "\n" + why)})
	}
	s.queue = nil
	return s.flush()
}

func (s *Session) look(now time.Time) {
	if s.dirty || s.looked.IsZero() {
		s.gauge.see(now, s.profile.look(s.term.Screen, s.answered), s.term.Screen.Mark().Line)
		s.dirty, s.looked = false, now
	}
}

func (s *Session) step(now time.Time) []Effect {
	s.clock = clock{now: now}
	if s.dirty {
		s.clock.wake = now.Add(lookEvery)
	}
	s.gauge.read(&s.clock, &s.profile)
	s.draft.check(&s.clock, s.gauge.view)
	if s.gauge.state == Working {
		s.outcome = Unknown
	} else if s.gauge.state.atRest() && s.job == nil && s.gauge.since.Equal(now) {
		s.gauge.asked = false
	}
	if s.gauge.state != Blocked {
		s.unblock()
	}
	s.dropCancelled()
	for s.advance() {
	}
	if s.gauge.state == Blocked {
		s.block()
	}
	return s.flush()
}

func (s *Session) flush() []Effect {
	out := s.out
	s.out = nil
	return out
}
