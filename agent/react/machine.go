// Package react is the moderator's state machine. It is pure: a message goes
// in, effects come out, and the caller does the I/O and keeps the time.
//
//	Idle → Thinking → Acting → Waiting → Thinking … → Complete or Error → Idle
//
// Every signal makes one event at once. What the model must hear of it stays
// in a queue until the next request, whatever state it arrived in.
package react

import (
	"slices"
	"time"

	"agentzero/agent/event"
	"agentzero/agent/ledger"
	"agentzero/agent/prompt"
	"agentzero/bridge/job"
	"agentzero/bridge/phrase"
)

// Limits are the settings that hold for one run.
type Limits struct {
	MaxRounds int
	// RoundCap is how far rounds that made progress can put MaxRounds off.
	RoundCap         int
	MaxCalls         int // run from one reply
	MaxRepeats       int // of one call, until another command has run
	MaxRefusedRounds int // in a row, in which that refused every call
	WaitTimeout      time.Duration
	// NoReAct leaves out Waiting: a send returns at once, and its end only makes a card.
	NoReAct bool
	// Unattended says that nobody can answer a dialog, so that any block wakes the model.
	Unattended bool
}

// Machine holds one conversation. Its zero value is not ready: use New.
type Machine struct {
	phase   event.Phase
	state   func(Message)
	ticket  int
	effects []Effect

	history []prompt.Turn
	context int
	pending []news
	jobs    []*tracked
	meeting meeting
	calls   int // ever accepted, to number them

	run
}

// run is the state that a new goal resets.
type run struct {
	id     string
	ledger ledger.Ledger
	limits Limits
	round  int
	status event.Status // how it last ended
	guards

	unanswered  []*step // the last reply's calls, until their results are in the history
	queue       []*step // calls yet to run
	current     *step   // the call that is running
	awaits      bool    // since the last reply, a call has asked to wait
	urgent      bool    // something pending must not wait for the other jobs
	timedOut    bool    // the timeout caused this round
	done        []string
	interrupted bool            // the user has typed a line
	shortfall   event.Shortfall // of its answer
	barred      error           // why a step could not run, whatever the model did
}

// New returns an idle machine.
func New() *Machine {
	m := &Machine{phase: event.PhaseIdle}
	m.state = m.idle
	return m
}

// Phase returns the present state.
func (m *Machine) Phase() event.Phase { return m.phase }

// Run returns the present or last run.
func (m *Machine) Run() string { return m.id }

// Current reports whether the work with this ticket is still wanted.
func (m *Machine) Current(ticket int) bool { return ticket == m.ticket }

// History returns the conversation. The caller may not change it.
func (m *Machine) History() []prompt.Turn { return m.history }

// Reset replaces the conversation of an idle machine. Open jobs only make cards from now on.
func (m *Machine) Reset(history []prompt.Turn) {
	m.release()
	m.history, m.run, m.meeting = history, run{}, meeting{id: m.meeting.id}
}

// Forget takes a run that has ended out of the conversation. Its open jobs only make cards from now on.
func (m *Machine) Forget(id string) {
	forgotten := false
	m.history = slices.DeleteFunc(slices.Clone(m.history), func(t prompt.Turn) bool {
		if t.Kind == prompt.Goal {
			forgotten = t.Run == id
		}
		return forgotten
	})
	for _, j := range m.jobs {
		if j.run == id {
			j.role, j.Text = background, ""
		}
	}
	if id == m.id {
		m.run, m.pending, m.meeting.said = run{}, nil, nil
		clear(m.meeting.heard)
	}
}

// Spoken reports whether the user has typed a line that the model has yet to hear.
func (m *Machine) Spoken() bool {
	return slices.ContainsFunc(m.pending, func(n news) bool { return n.event == prompt.Spoken })
}

// Step takes one message.
func (m *Machine) Step(msg Message) []Effect {
	m.effects = nil
	switch msg := msg.(type) {
	case CancelReAct:
		m.cancel(msg)
		return m.effects
	case ReActProgress:
		if !m.Current(msg.Ticket) {
			return nil
		}
	case TerminalDoneSignal:
		m.observe(msg.Signal, msg.Changes)
	case CompletionSignal:
		if msg.Cause == Withdrawn {
			m.withdraw(msg.Job)
		}
		if msg.Cause <= Withdrawn {
			m.observe(msg.Signal, msg.Changes)
		}
	case StartReAct:
		for _, note := range msg.Notes {
			m.pending = append(m.pending, news{text: note})
		}
		if m.phase != event.PhaseIdle && !msg.Retry {
			m.hear(msg.Text)
		}
	}
	m.state(msg)
	return m.effects
}

// idle waits for a goal, or for the late result of a run that is complete.
func (m *Machine) idle(msg Message) {
	start, ok := msg.(StartReAct)
	switch {
	case ok && start.Retry:
		if m.status == event.Failed {
			m.limits, m.round = start.Limits, m.round-1
			m.becomeThinking()
		}
	case ok:
		m.dropQueue(everyStep, phrase.New("run.user_gave_new_goal", "the user gave a new goal"))
		m.commit()
		m.demote(holding, owed)
		m.run = run{id: start.Run, ledger: ledger.New(start.Text), limits: start.Limits}
		m.history = append(m.history, prompt.Turn{Kind: prompt.Goal, Text: start.Text, Body: start.Piped, Run: start.Run})
		m.emit(event.Event{Type: event.Goal, Text: start.Text})
		m.becomeThinking()
	case len(m.pending) > 0:
		m.advance()
	}
}

// thinking waits for the model. Signals only join the queue.
func (m *Machine) thinking(msg Message) {
	progress, _ := msg.(ReActProgress)
	reply, ok := progress.Payload.(Reply)
	if !ok {
		return
	}
	if reply.History != nil {
		m.history = reply.History
	}
	if m.context = reply.Context; reply.Own {
		m.earn()
	}
	switch {
	case reply.Err != nil:
		m.emit(event.Event{Type: event.Error, Retry: true}.With(event.Phrases{Text: phrase.Of(reply.Err)}))
		m.end(event.Failed)
	case len(reply.Calls) > 0:
		m.accept(reply.Text, reply.Calls)
	default:
		m.conclude(reply)
	}
}

// acting runs a reply's calls one at a time. An approval is part of its call.
func (m *Machine) acting(msg Message) {
	if progress, ok := msg.(ReActProgress); ok && m.current != nil {
		switch payload := progress.Payload.(type) {
		case Opening:
			m.open(payload)
		case Outcome:
			m.finish(payload)
		}
	}
	if m.current == nil {
		m.advance()
	}
}

// waiting sleeps until the awaited jobs end. It never calls the model to ask.
func (m *Machine) waiting(msg Message) {
	if signal, ok := msg.(CompletionSignal); ok {
		switch signal.Cause {
		case Timeout:
			if !m.Current(signal.Ticket) {
				return
			}
			m.timeOut(signal)
		case Skip:
			m.skip(owed)
		case SkipBackground:
			m.skip(background)
		}
	}
	m.advance()
}

// advance does the next thing that needs no model, and asks the model when there is none.
func (m *Machine) advance() {
	for !m.has(settling) {
		s := m.next()
		if s == nil {
			break
		}
		m.become(event.PhaseActing, m.acting)
		if m.start(s) {
			return
		}
	}
	switch {
	case m.has(settling):
	case m.looping():
		m.stopLooping()
	case m.awaits && m.has(holding) && !m.urgent:
		m.becomeWaiting()
	default:
		// A job may end before its call returns. The step is then still shown.
		if m.awaits && m.phase == event.PhaseActing {
			m.become(event.PhaseWaiting, m.waiting)
		}
		m.becomeThinking()
	}
}

func (m *Machine) becomeThinking() {
	if m.round >= m.maxRounds() {
		m.stopAtRoundLimit()
		return
	}
	memory := m.memory()
	m.commit()
	m.round, m.advanced = m.round+1, false
	m.awaits, m.urgent, m.shortfall = false, false, ""
	m.phase = "" // each round is announced, also one that follows Thinking
	m.become(event.PhaseThinking, m.thinking)
	m.ticket++
	m.effects = append(m.effects, Ask{Ticket: m.ticket, History: m.history[:len(m.history):len(m.history)], Memory: memory})
}

func (m *Machine) becomeWaiting() {
	m.become(event.PhaseWaiting, m.waiting)
	m.ticket++
	m.effects = append(m.effects, m.arm())
}

func (m *Machine) become(phase event.Phase, state func(Message)) {
	if m.phase == phase {
		return
	}
	m.phase, m.state = phase, state
	e := event.Event{Type: event.Phased, Phase: phase, Round: m.round, MaxRounds: m.maxRounds()}
	if phase == event.PhaseWaiting {
		e.Awaited = m.ids(holding)
	}
	m.emit(e)
}

func (m *Machine) cancel(msg CancelReAct) {
	switch {
	case m.phase == event.PhaseIdle && !m.has(owed):
	case msg.Fault != nil:
		m.emit(event.Says(event.Error, "", phrase.Of(msg.Fault)))
		m.end(event.Failed)
	case msg.Limit.Text != "":
		m.stop("time", msg.Limit)
	default:
		m.end(event.Cancelled)
	}
}

// end closes the run. Only a complete one can be resumed by a job that is still open.
func (m *Machine) end(status event.Status) {
	m.status = status
	m.ticket++
	m.awaits, m.urgent = false, false
	if status == event.Complete {
		m.demote(holding, owed)
		m.become(event.PhaseComplete, m.idle)
	} else {
		m.effects = append(m.effects, Abort{})
		m.abandon()
		if status != event.Cancelled {
			m.become(event.PhaseError, m.idle)
		}
	}
	m.become(event.PhaseIdle, m.idle)
	m.emit(event.Event{Type: event.End, Status: status, Shortfall: m.shortfall, Awaited: m.ids(owed)})
}

// abandon leaves the history whole, with a result for each call, for a follow-up goal.
func (m *Machine) abandon() {
	if m.current != nil {
		m.queue, m.current = append([]*step{m.current}, m.queue...), nil
	}
	m.dropQueue(func(s *step) bool { return !s.opened }, phrase.Of(ErrEnded))
	m.queue = nil
	m.commit()
	m.release()
}

func (m *Machine) emit(e event.Event) {
	// A job has the run that sent it, and a peer's message belongs to a run only while that is active.
	if e.Run == "" && e.Type != event.Job && (e.Type != event.Message || m.phase != event.PhaseIdle) {
		e.Run = m.id
	}
	m.effects = append(m.effects, Emit{e})
}

// FromTab wraps a tab's signal in its message.
func FromTab(s job.Signal, changes ledger.Changes) Message {
	if s.Kind == job.StrayDone || s.Source == job.SourceDone {
		return TerminalDoneSignal{s, changes}
	}
	return CompletionSignal{Signal: s, Changes: changes}
}
