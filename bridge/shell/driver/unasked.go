package driver

import (
	"strings"
	"time"

	"agentzero/bridge/pty"
)

const (
	replyRest = 30 * time.Millisecond  // for the mark that ends a command to follow its query
	replyBy   = 500 * time.Millisecond // however much is being printed
	replyFor  = 2 * time.Second        // for a program to get ready for its reply
	maxKept   = 4 << 10
)

// unasked is what the terminal sends by itself. Whatever no program reads ends up in
// the shell's line, so it is sent only to one that can want it, and else cleared from there.
type unasked struct {
	held   []byte // replies that have no reader yet
	heldAt time.Time
	sent   string // the end of what went to a command, until the line is known to be clean
}

func (reply Replied) handle(m *Machine) {
	u := &m.unasked
	switch {
	case m.phase != running && !m.line.entered:
		m.do(Reply(reply)) // the prompt's own
	case u.held == nil && !m.term.Line().Cooked && m.term.Front() != m.ownGroup:
		m.send(reply)
	case u.held == nil:
		u.held, u.heldAt = reply, m.now
		m.alarmBy(m.now.Add(replyRest))
	case len(u.held) < maxKept:
		u.held = append(u.held, reply...)
	}
}

// releaseReplies waits for a program that takes keys one by one: no other can read a reply.
// Our shell does so at its prompt too, but then the end of the command drops what is held.
func (m *Machine) releaseReplies() {
	switch u := &m.unasked; {
	case u.held == nil:
	case !m.term.Line().Cooked && (m.now.Sub(m.active) >= replyRest || m.now.Sub(u.heldAt) >= replyBy):
		m.send(u.held)
		u.held = nil
	case m.now.Sub(u.heldAt) >= replyFor:
		u.held = nil
	default:
		m.alarmBy(m.now.Add(replyRest))
	}
}

// replyFirst keeps keys from overtaking a reply that its program may be about to read.
func (m *Machine) replyFirst() {
	if u := &m.unasked; u.held != nil && m.now.Sub(u.heldAt) < shortRest {
		m.send(u.held)
		u.held = nil
	}
}

func (report Reported) handle(m *Machine) {
	// The view may not have seen yet that the modes were put back.
	if !m.modes().Reports() {
		return
	}
	if m.term.Line().Cooked {
		if reading, _ := m.term.Reading(); reading == pty.NotReading {
			return
		}
	}
	m.send(report)
}

func (m *Machine) send(p []byte) {
	sent := m.unasked.sent + string(p)
	m.unasked.sent = sent[max(0, len(sent)-maxKept):]
	m.do(Reply(p))
	m.alarmBy(m.now.Add(shortRest))
}

// clearLine drops a line at rest that no key accounts for, if it is made of what the terminal has sent.
// A prompt that has changed instead, or has text below it, may be in one of vi's modes, which matters only to a job.
func (m *Machine) clearLine() (cleared bool) {
	sent := m.unasked.sent
	if sent == "" || !m.rested(shortRest) {
		return false
	}
	s := m.term.Screen()
	text, prompted := strings.CutPrefix(beforeCursor(s), m.line.prompt)
	prompted = prompted && !strings.Contains(s.TextFrom(s.Mark()), "\n")
	if m.phase == running && (!prompted || m.line.prompt == "" || m.modes().AltScreen) || !prompted && m.job == nil {
		return false
	}
	m.unasked.sent = ""
	if m.line.unsent || m.line.entered || prompted && (strings.TrimSpace(text) == "" || strings.Trim(text, sent) != "") {
		return false
	}
	m.interrupted, m.mayHoldCtrlC = true, true
	m.do(Write(ctrlC)) // the one key that every editor takes, in any mode
	if m.phase == atPrompt {
		m.expectPrompt()
	}
	m.restartRest()
	return true
}
