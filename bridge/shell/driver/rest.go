package driver

import (
	"strings"
	"time"

	"agentzero/bridge/job"
	"agentzero/bridge/shell"
)

// How long the screen must rest for each conclusion.
const (
	shortRest   = 250 * time.Millisecond // a y/n question or a password; a first prompt
	waitingRest = time.Second            // any other question
	settledRest = time.Second            // a background job has started up
	longRest    = 2 * time.Second        // a prompt that is not ours
)

const (
	offerFor     = 10 * time.Second // our shell is not going to take the job
	settleWithin = 9500 * time.Millisecond
	// lookEvery finds a job that comes to wait for the keyboard without printing anything.
	lookEvery = 500 * time.Millisecond
)

// rest is what is known of a screen that has stopped changing.
type rest struct {
	active     time.Time // the last output or key
	due        time.Time
	seen       shell.Look
	seenSince  time.Time // zero until it has been looked at since it was active
	paste, alt bool      // the modes as of the last batch
	program    string    // the command line of what is in front
}

func (Printed) handle(m *Machine) {
	m.line.unseen = false
	if m.question.asked && !m.question.wholeScreen && !m.stillAsking() {
		m.resume()
	}
	modes, was := m.modes(), m.rest
	m.paste, m.alt = modes.BracketedPaste, modes.AltScreen
	if m.paste != was.paste {
		m.lookAtProgram(m.paste)
	}
	// A full-screen program such as top waits for a key however often it redraws.
	if redraws := m.alt && was.alt && m.job.begun() && !m.due.IsZero(); !redraws && !m.handedOver {
		m.restartRest()
	}
}

func (Announced) handle(m *Machine) { m.lookAtProgram(true) }

// restartRest moves no timer in a flood: the alarm works out what is left.
func (m *Machine) restartRest() {
	m.active, m.seenSince = m.now, time.Time{}
	if m.phase != atPrompt || m.line.entered || m.unasked.sent != "" {
		m.alarmBy(m.now.Add(shortRest))
	}
}

func (m *Machine) alarmBy(when time.Time) {
	if m.due.IsZero() || when.Before(m.due) {
		m.due = when
	}
}

// passed reports whether so long has gone by since a moment, and else sets the alarm for then.
func (m *Machine) passed(since time.Time, wait time.Duration) bool {
	if m.now.Sub(since) >= wait {
		return true
	}
	m.alarmBy(since.Add(wait))
	return false
}

func (m *Machine) rested(wait time.Duration) bool { return m.passed(m.active, wait) }

func (Alarm) handle(m *Machine) {
	m.due = time.Time{}
	m.releaseReplies()
	switch m.phase {
	case offered:
		m.judgeOffer()
	case prompting:
		if m.factsDue {
			m.judge()
		} else if m.rested(shortRest) {
			m.editing() // a theme that rewrites the prompt after us loses the Editing mark
		}
	case atPrompt:
		if m.judgeEnter(); m.phase == atPrompt {
			m.clearLine()
		}
		m.startQueued()
	case starting, running, atForeign:
		m.judge()
	}
	m.settle()
	if m.job.begun() && !m.job.settled && (!m.question.asked || m.question.wholeScreen) {
		m.alarmBy(m.now.Add(lookEvery))
	}
}

// judgeEnter settles an Enter at our prompt that no mark has followed.
func (m *Machine) judgeEnter() {
	switch {
	case !m.line.entered || !m.rested(shortRest):
	case m.term.Front() != m.ownGroup && !m.far.entered:
		m.phase = running // bash before 4.4 does not say that it runs a line
		m.judge()
	case m.interrupted && !m.line.unsent && !m.far.entered && m.shell == "bash":
		// Readline sits on a Ctrl+C that comes just as it starts to read, until its next key.
		if m.rested(longRest) {
			m.interrupted = false
			m.do(Write(ctrlC))
		}
	case m.shell != "bash": // which may be gathering further lines, and cannot be asked
		m.line.entered, m.line.unsent, m.line.byUser = false, true, true // it picked a completion, or broke the line
	}
}

// judge draws what conclusions it can from a screen at rest.
func (m *Machine) judge() {
	if m.question.wholeScreen {
		if look, held := m.heldLook(); held && look != shell.LikeScreen {
			m.resume()
		}
	}
	if !m.rested(shortRest) {
		return
	}
	if m.lookAtProgram(m.modes().BracketedPaste); m.handedOver || m.question.asked || m.typing() || m.job.begun() && m.job.echoed && m.clearLine() {
		return
	}
	// Nothing can be cut short while no job has started, unless our own prompt is still to come.
	patience := longRest
	if m.shell == "" && !m.job.begun() {
		patience = shortRest
	}
	switch look, held := m.heldLook(); {
	case !held:
	case look == shell.LikeSecret || look == shell.LikeChoice:
		m.ask(look)
	case look == shell.LikePrompt && m.interrupted && !m.line.unsent && m.ownGroup != 0 && m.term.Front() == m.ownGroup && !m.term.Line().Cooked:
		m.interrupted = false
		m.press([]byte("\r")) // for a new prompt, with its marks
	case look == shell.LikePrompt && m.rested(patience):
		m.foreignPrompt()
	case (look == shell.LikeField || look == shell.LikeScreen) && m.rested(waitingRest):
		m.ask(look)
	case look == shell.LikeOutput && m.phase == atForeign:
		m.phase = running
	}
}

// heldLook counts a look that has changed with no output only once it has held:
// the kernel may be telling of a prompt whose text is still on its way.
func (m *Machine) heldLook() (look shell.Look, held bool) {
	look = m.look()
	if m.seenSince.IsZero() && !m.question.asked {
		m.seen, m.seenSince = look, m.active
	} else if m.seenSince.IsZero() || look != m.seen {
		m.seen, m.seenSince = look, m.now
	}
	return look, m.passed(m.seenSince, shortRest)
}

func (m *Machine) foreignPrompt() {
	old := m.line.prompt
	m.phase, m.line.entered, m.unasked = atForeign, false, unasked{}
	m.line.notePrompt(m.term.Screen())
	var facts Facts
	if m.shell == "" {
		_, facts.Dir = m.term.Program()
	}
	m.setFacts(facts)
	if !m.job.begun() {
		m.foreignModes = m.modes()
		m.startQueued()
		return
	}
	output := m.output()
	if m.job.echoed { // a prompt is worth reporting only if it is a new one
		output = strings.TrimSuffix(strings.TrimRight(output, " "), strings.TrimRight(old, " "))
	}
	if m.job.echoed && m.line.prompt == old {
		m.do(Restore(m.foreignModes))
	} else {
		m.foreignModes = m.modes()
	}
	m.end(job.Signal{Source: job.SourceQuiet, Summary: strings.TrimRight(output, " \n")})
}

// lookAtProgram learns what has the terminal, and hands the tab over if that is an AI CLI.
func (m *Machine) lookAtProgram(interactive bool) {
	if m.handedOver || m.far.host != "" || m.phase != running && !m.line.entered || m.term.Front() == m.ownGroup {
		return
	}
	argv, _ := m.term.Program()
	m.program = strings.Join(argv, " ")
	// Only an interactive CLI asks for pastes or tells its state, and only our shell would tell us that it had ended.
	if m.shell == "" || !interactive || !m.term.IsPeer(argv) {
		return
	}
	m.resume()
	if m.unasked.held != nil {
		m.send(m.unasked.held)
	}
	m.phase, m.handedOver, m.due, m.line, m.unasked.held = running, true, time.Time{}, userLine{}, nil
	m.setFacts(Facts{})
	if m.job.begun() {
		m.end(job.Signal{Source: job.SourceQuiet, Summary: "An AI CLI now runs in this tab: prompt it with stage_send."})
	}
	m.do(HandOver(argv))
}
