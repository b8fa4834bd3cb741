package peer

import (
	"slices"
	"time"

	"agentzero/bridge/phrase"
	"agentzero/bridge/pty"
	"agentzero/bridge/screen"
)

type phase int

const (
	pasted  phase = iota // the text is in, and Enter is not
	entered              // Enter is in, and no turn has been seen to start
	running
)

type job struct {
	Order
	phase phase
	since time.Time // when it was queued, and then when its phase began
	began time.Time
	stuck time.Time // since when something that may never pass has kept it in the queue

	typed      string
	before     string // the screen before the paste
	promptLine string
	from       screen.Pos
	turns      int
	lastEnter  time.Time
	reaction   reaction
	taken      bool // the prompt was seen to leave the input box

	reported         time.Time
	summary, message string
}

func (j *job) cancelled() bool {
	select {
	case <-j.Cancel:
		return true
	default:
		return false
	}
}

func (s *Session) dropCancelled() {
	s.queue = slices.DeleteFunc(s.queue, func(j *job) bool {
		gone := j.cancelled()
		if gone {
			s.out = append(s.out, End{Job: j.Job}.unsent(phrase.New("peer.cancelled_before_sent", "cancelled before it was sent")))
		}
		return gone
	})
}

// advance takes the work one phase further, and reports whether it did.
func (s *Session) advance() bool {
	switch {
	case s.job == nil:
		return len(s.queue) > 0 && s.queued(s.queue[0])
	case s.job.phase == pasted:
		return s.pasted(s.job)
	case s.job.phase == entered:
		return s.confirming(s.job)
	default:
		return s.running(s.job)
	}
}

// queued pastes the prompt once the peer is at rest, with an empty input box.
func (s *Session) queued(j *job) bool {
	g, c := &s.gauge, &s.clock
	held := g.view.held || s.leftover && !g.hadBox
	moving := g.raw == Working && g.guessing(&s.profile) && g.view.ruled == Unknown && !g.asked
	if s.Typing() || !moving && (!held || !g.state.atRest()) {
		j.stuck = time.Time{}
	} else if j.stuck.IsZero() {
		j.stuck = c.now
	}
	switch {
	case g.loggedOut():
		return s.dequeue(End{}.unsent(s.notLoggedIn()))
	case moving && !s.Typing():
		return c.passed(j.stuck, restless) &&
			s.dequeue(End{}.unsent(phrase.New("peer.not_submitted", "not submitted: its screen never stops changing, so it cannot be told to be idle")))
	case !g.state.atRest() || !g.raw.atRest():
		return false
	case j.Text == "":
		return s.dequeue(End{How: s.turnOrQuiet(), Summary: s.term.Name() + " is ready"})
	case s.dirty || s.Typing() || g.hadBox && !g.view.box:
		return false
	case held:
		return c.passed(j.stuck, heldLimit) && s.dequeue(End{}.unsent(
			phrase.New("peer.not_submitted_input", "not submitted: its input box holds earlier text. The key ctrl+c clears that; then send again")))
	}
	return s.paste(j)
}

func (e End) unsent(why phrase.Phrase) End {
	e.How, e.Failed, e.Summary, e.Why = unsent, true, why.Text, why
	return e
}

func (s *Session) dequeue(end End) bool {
	end.Job, end.Took = s.queue[0].Job, s.clock.now.Sub(s.queue[0].since)
	s.out, s.queue = append(s.out, end), s.queue[1:]
	return true
}

func (s *Session) paste(j *job) bool {
	name, scr, now := s.term.Name(), s.term.Screen, s.clock.now
	text := compose(s.profile, name, j.Text, s.greeted != name)
	if !scr.Modes().BracketedPaste || s.term.Cooked() {
		text = oneLine(text)
	}
	body := scr.Paste(text)
	if size := len(s.prefix) + 1 + len(body); size > pty.MaxLine && s.term.Cooked() {
		return s.dequeue(End{}.unsent(
			phrase.New("peer.not_submitted_cli", "not submitted: this CLI reads at most %d bytes at once, and the prompt has %d. Send a shorter one", pty.MaxLine, size)))
	}
	s.out = append(s.out, Begin{j.Job})
	if s.prefix != "" {
		// Inside a long paste, Claude Code would take the prefix for text.
		s.out = append(s.out, Write(s.prefix+" "))
	}
	s.out = append(s.out, Write(body))
	s.job, s.queue = j, s.queue[1:]
	j.phase, j.since, j.began, j.typed = pasted, now, now, s.prefix+text
	j.before, j.promptLine = s.gauge.view.text, s.gauge.view.cursor
	s.gauge.begin(now, &s.profile, j.promptLine)
	s.gauge.reads = s.Guessing() && s.term.Reading() == pty.IsReading
	return true
}

// mayEnter is the check before every Enter: in a dialog, that key would approve it.
func (s *Session) mayEnter(j *job) bool {
	g := &s.gauge
	moving := g.guessing(&s.profile) && g.raw == Working && g.view.ruled == Unknown // by our own echo
	return (g.raw.atRest() || moving) && g.state != Blocked && !s.dirty && !s.Typing() && !j.cancelled()
}

func (s *Session) pasted(j *job) bool {
	switch {
	case j.cancelled():
		return s.notSubmitted(phrase.New("peer.cancelled_before_submitted_text", "cancelled before it was submitted; the text is still in the input box"))
	case s.Typing():
		return s.notSubmitted(phrase.New("peer.not_submitted_user", "not submitted: the user began to type there"))
	case s.gauge.loggedOut():
		return s.notSubmitted(s.notLoggedIn())
	case s.ForUser():
		j.since = time.Time{}
		return false
	case j.since.IsZero():
		j.since = s.clock.now
	}
	if s.gauge.raw == Unknown && s.clock.passed(j.since, slowStart) {
		return s.notSubmitted(phrase.New("peer.no_longer_idle", "not submitted: it no longer shows that it is idle, so Enter was not pressed"))
	}
	if !s.clock.passed(j.since, s.profile.EnterDelay.Duration) || !s.mayEnter(j) {
		return false
	}
	s.out = append(s.out, Write("\r"))
	s.entered(s.clock.now)
	return true
}

func (s *Session) entered(now time.Time) {
	j := s.job
	j.phase, j.since, j.lastEnter, j.turns, j.from = entered, now, now, s.gauge.turns, s.term.Screen.Mark()
	if s.gauge.guessing(&s.profile) {
		j.reaction = newReaction(j.typed, j.before, s.gauge.view.text)
	}
}

// confirming waits for the turn to start, and presses Enter again if it does not.
func (s *Session) confirming(j *job) bool {
	g, c := &s.gauge, &s.clock
	switch {
	case g.turns > j.turns,
		s.Guessing() && j.reaction.seen(g.view.text, g.motion.shapes, c.now.Sub(j.lastEnter)),
		g.reads && c.passed(j.lastEnter, settleTime) && s.term.Reading() != pty.IsReading:
		s.confirm()
		return true
	case g.loggedOut():
		return s.notSubmitted(s.notLoggedIn())
	case s.requeueIfDropped(j):
		return true
	case s.ForUser():
		j.since = time.Time{}
		return false
	case j.since.IsZero():
		j.since, j.lastEnter = c.now, c.now
	}
	if c.passed(j.since, submitLimit) {
		if g.hadBox && !g.view.held && !c.passed(j.since, slowStart) {
			return false // it has taken the prompt, but is still starting up
		}
		return s.notSubmitted(phrase.New("peer.not_started", "not submitted: it showed no sign of starting work. Its last lines:\n%s",
			lastLines(unframed(withoutEchoes(g.view.text)), 6)))
	}
	// In canonical mode an Enter always submits, so a second would be a second prompt.
	if c.passed(j.lastEnter, enterAgain) && s.mayEnter(j) && g.hadBox == g.view.box && !s.term.Cooked() {
		s.out = append(s.out, Write("\r"))
		j.lastEnter, j.reaction.spins = c.now, 0
		return true
	}
	return false
}

// requeueIfDropped sends a prompt again without the skill, which a flag or a
// policy has turned off. The CLI has thrown the first away, so this is no second copy.
func (s *Session) requeueIfDropped(j *job) bool {
	if s.prefix == "" || find(s.profile.SkillMissing, withoutEchoes(s.gauge.view.text)) == nil {
		return false
	}
	s.prefix, s.greeted, s.job, s.queue = "", "", nil, slices.Insert(s.queue, 0, j)
	j.taken = false
	return true
}

func (s *Session) confirm() {
	s.job.phase, s.job.since, s.greeted = running, s.clock.now, s.term.Name()
	s.gauge.motion.moved = s.clock.now
	s.gauge.read(&s.clock, &s.profile)
}

func (s *Session) notSubmitted(why phrase.Phrase) bool {
	j := s.job
	s.leftover = j.phase == pasted || !s.term.Cooked() && letters(j.before) != letters(s.gauge.view.text)
	s.out = append(s.out, End{Job: j.Job, Took: s.clock.now.Sub(j.began)}.unsent(why))
	s.job, s.gauge.asked = nil, false
	return true
}
