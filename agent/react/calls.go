package react

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"agentzero/agent/event"
	"agentzero/agent/ledger"
	"agentzero/agent/prompt"
	"agentzero/agent/tools"
	"agentzero/bridge/phrase"
)

// step is a call from its reply to its result.
type step struct {
	tools.Call
	reply  int  // the same for the calls of one reply
	opened bool // it has opened a job
	denied bool
}

// accept queues a reply's calls.
func (m *Machine) accept(text string, calls []tools.Call) {
	if text != "" {
		m.emit(event.Event{Type: event.Thinking, Text: text})
	}
	m.become(event.PhaseActing, m.acting)
	calls = slices.Clone(m.limitCalls(calls))
	if m.timedOut && !slices.ContainsFunc(calls, func(c tools.Call) bool { return c.Name != tools.Wait }) {
		m.round--
	}
	m.timedOut = false
	m.startRound(len(calls))
	for i := range calls {
		m.calls++
		// Servers leave ids out, or give all calls the same one.
		if id := calls[i].ID; id == "" || slices.ContainsFunc(calls[:i], func(c tools.Call) bool { return c.ID == id }) {
			calls[i].ID = fmt.Sprintf("call%05d", m.calls)
		}
		s := &step{Call: calls[i], reply: m.ticket}
		m.unanswered, m.queue = append(m.unanswered, s), append(m.queue, s)
	}
	m.history = append(m.history, prompt.Turn{Kind: prompt.Reply, Text: text, Calls: calls})
	if m.Spoken() {
		m.dropQueue(everyStep, spokeFirst)
	}
	m.advance()
}

// next takes the first call that no open job of its own reply holds up.
func (m *Machine) next() *step {
	for i, s := range m.queue {
		held := slices.ContainsFunc(m.jobs, func(j *tracked) bool { return j.role <= owed && j.precedes(s) }) ||
			slices.ContainsFunc(m.queue[:i], func(before *step) bool { return before.reply == s.reply && before.Name.Tool().OnFiles })
		if !held {
			m.queue = slices.Delete(m.queue, i, i+1)
			return s
		}
	}
	return nil
}

// start reports whether the call goes on outside the machine.
func (m *Machine) start(s *step) bool {
	if s.Name != tools.Wait && m.repeated(s) {
		return false
	}
	act := Act{Call: s.Call, Run: m.id, Found: m.ledger.Found(), Topic: m.meeting.topic}
	for _, j := range m.jobs {
		if j.step.Name != "" {
			act.Jobs = append(act.Jobs, j.Job)
		}
	}
	switch {
	case s.Fault != nil:
		m.fail(s, phrase.Of(s.Fault))
		return false
	case s.Name == tools.Wait:
		m.wait(s)
		return false
	case s.Name == tools.MeetingSay:
		var err error
		if act.Prompts, err = m.meeting.prompts(s.Args); err != nil {
			m.refuse(s, phrase.Of(err))
			return false
		}
	}
	m.ticket++
	m.current, act.Ticket = s, m.ticket
	m.effects = append(m.effects, act)
	return true
}

// finish takes the outcome of the call that was running.
func (m *Machine) finish(outcome Outcome) {
	s := m.current
	m.current = nil
	m.ticket++
	m.changed(m.id, outcome.Changes)
	if outcome.Err != nil {
		bar, barred := errors.AsType[BarredError](outcome.Err)
		if barred {
			m.barred = bar.Why
		} else if errors.Is(outcome.Err, ErrDenied) {
			m.failed = append(m.failed, s.Identity())
		}
		s.denied = barred || errors.Is(outcome.Err, ErrDenied)
		m.fail(s, phrase.Of(outcome.Err))
		return
	}
	m.ran(s)
	m.emit(event.Event{
		Type: event.Tool, Name: string(s.Name), Args: s.JSON, Tab: s.Args.Tab,
		Result: strings.TrimSpace(outcome.Text + "\n" + outcome.Body), Job: m.jobOf(s), Failed: outcome.Failed,
	}.With(event.Phrases{Text: outcome.Summary}))
	switch s.Name {
	case tools.MeetingCreate:
		m.convene(s.Args.Topic, outcome.Tabs)
	case tools.MeetingSay:
		m.noteAbsent(s, outcome)
	case tools.TermSendKey:
		m.answered(outcome.Tabs)
	}
	if !s.opened || m.limits.NoReAct {
		m.pending = append(m.pending, news{step: s, text: outcome.Text, body: outcome.Body, changes: outcome.Changes.Text})
		m.note(ledger.Deed{Call: s.Call, Output: outcome.Text + "\n" + outcome.Body, Changes: outcome.Changes, Finding: outcome.Finding, Failed: outcome.Failed})
	}
}

// fail refuses a call and, if it was a send, the sends of its reply that count on it.
func (m *Machine) fail(s *step, why phrase.Phrase) {
	m.refuse(s, why)
	if s.Name.Tool().Sends {
		m.dropQueue(func(later *step) bool {
			return later.reply == s.reply && later.Name.Tool().Sends && strings.EqualFold(later.Args.Tab, s.Args.Tab)
		}, phrase.New("run.earlier_send_tab_did", "an earlier send to this tab did not run"))
	} else if s.Name.Tool().Writes {
		m.dropQueue(func(later *step) bool { return later.reply == s.reply && later.Name.Tool().Sends }, phrase.New("run.earlier_edit_not_made", "an earlier edit was not made"))
	}
}

func (m *Machine) refuse(s *step, why phrase.Phrase) {
	m.emit(event.Event{Type: event.Tool, Name: string(s.Name), Args: s.JSON, Tab: s.Args.Tab}.With(event.Phrases{Refused: why}))
	m.pending = append(m.pending, news{step: s, text: "Not run: " + why.Text + "."})
	m.ledger.Add(ledger.Deed{Call: s.Call, Output: why.Text, Refused: true, Denied: s.denied})
}

var spokeFirst = phrase.New("run.user_spoke_first", "the user spoke first")

func everyStep(*step) bool { return true }

func (m *Machine) dropQueue(which func(*step) bool, why phrase.Phrase) {
	m.queue = slices.DeleteFunc(m.queue, func(s *step) bool {
		drop := which(s)
		if drop {
			m.refuse(s, why)
		}
		return drop
	})
}

// hear takes a line that the user typed during the run.
func (m *Machine) hear(text string) {
	m.emit(event.Event{Type: event.Goal, Text: text})
	m.pending = append(m.pending, news{text: text, event: prompt.Spoken})
	m.urgent, m.interrupted, m.failed = true, true, nil
	m.dropQueue(everyStep, spokeFirst)
}
