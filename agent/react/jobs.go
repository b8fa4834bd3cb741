package react

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"agentzero/agent/event"
	"agentzero/agent/ledger"
	"agentzero/agent/prompt"
	"agentzero/agent/tools"
	"agentzero/bridge/job"
	"agentzero/bridge/phrase"
)

// role is what a job's end does beyond making a card.
type role int

const (
	settling   role = iota // a background send, which keeps Acting until its output settles
	holding                // Waiting lasts until it ends
	owed                   // it reaches the model, and resumes a run that is complete
	loose                  // it reaches the model only while the run that sent it is active
	serving                // as loose, but nothing waits for it: a background send that has settled
	background             // nothing
)

type tracked struct {
	Opening
	step    *step
	run     string
	role    role
	waits   int  // calls of wait since it was sent
	asked   bool // the model has been told of a question of its
	meeting int
}

// precedes reports whether the step was written to follow this job.
func (j *tracked) precedes(s *step) bool {
	t := s.Name.Tool()
	return j.step.reply == s.reply && (t.InTurn && strings.EqualFold(j.Tab, s.Args.Tab) || t.OnFiles && !j.Peer)
}

func (j *tracked) String() string {
	switch {
	case j.step.Name == tools.StageOpen:
		return "opening " + j.Tab
	case j.Peer:
		return j.Tab
	}
	return fmt.Sprintf("`%s` in %s", tools.Brief(j.Text), j.Tab)
}

func (j *tracked) event(state event.JobState) event.Event {
	return event.Event{
		Type: event.Job, Run: j.run, State: state, Job: int64(j.Job), Tab: j.Tab, Text: j.Text,
		Peer: j.Peer, Background: j.Background, Caller: j.Caller, Agent: j.Agent,
	}
}

func (m *Machine) open(o Opening) {
	o.Background = o.Background || m.current.Args.Background
	j := &tracked{Opening: o, step: m.current, run: m.id, role: holding}
	switch {
	case m.limits.NoReAct:
		j.role = background
	case o.Background:
		j.role = settling
	default:
		m.awaits = true
	}
	if j.step.Name == tools.MeetingSay {
		m.address(j)
	}
	if j.step.Name == tools.TermSend && o.Text != j.step.Args.Text {
		m.pending = append(m.pending, news{text: "The user edited your command. What ran is:", body: o.Text})
	}
	j.step.opened = true
	m.jobs = append(m.jobs, j)
	m.emit(j.event(event.Open))
}

// Track announces a job that a script or an outside agent has sent. It is a run of its own, and only makes cards.
func (m *Machine) Track(run string, o Opening) event.Event {
	j := &tracked{Opening: o, run: run, step: &step{}, role: background}
	m.jobs = append(m.jobs, j)
	return j.event(event.Open)
}

// withdraw keeps a job's end from the model, whose call is about to say why the tab refused it.
func (m *Machine) withdraw(id job.ID) {
	for _, j := range m.jobs {
		if j.Job == id && j.step == m.current && j.meeting == 0 {
			j.role, j.step.opened = background, false
			m.awaits = m.awaits && m.has(holding)
		}
	}
}

// observe makes a signal's one event, and queues what the model must hear of it.
func (m *Machine) observe(s job.Signal, changes ledger.Changes) {
	i := slices.IndexFunc(m.jobs, func(j *tracked) bool { return j.Job == s.Job })
	j := &tracked{Opening: Opening{Job: s.Job, Tab: s.Tab, Peer: true}, step: &step{}, role: background}
	active := m.phase != event.PhaseIdle
	if i >= 0 {
		j = m.jobs[i]
		j.Tab = s.Tab // the user may have renamed it
	} else if active {
		j.run = m.id
	}
	heard := j.role <= owed || active && j.run == m.id && (j.role == loose || j.role == serving && s.Kind == job.Ended)

	switch s.Kind {
	case job.Message:
		m.emit(event.Event{Type: event.Message, Tab: s.Tab, Text: s.Summary, Source: string(s.Source)})
	case job.StrayDone:
		m.emit(event.Event{Type: event.Message, Tab: s.Tab, Text: s.Summary, Source: string(job.SourceDone)})
		if active && !m.limits.NoReAct {
			m.pending = append(m.pending, news{text: s.Tab + " reported DONE:", body: s.Summary})
		}
	case job.Settled:
		if j.role == settling {
			j.role = serving
			text := fmt.Sprintf("It is running in the background, so tab %s is busy. Output so far:", j.Tab)
			m.tell(j, news{text: text, body: s.Summary, changes: changes.Text, event: prompt.Started})
			m.changed(j.run, changes)
			m.note(ledger.Deed{Call: j.step.Call, Command: j.Text, Output: s.Summary, Changes: changes})
			m.done = append(m.done, j.String()+" (in the background)")
		}
	case job.Resumed:
		m.emit(j.event(event.Open))
	case job.Blocked:
		e := j.event(event.Blocked)
		e.Summary, e.ForUser = s.Summary, s.ForUser
		m.emit(e)
		if heard && (!s.ForUser || m.limits.Unattended) {
			m.question(j, s)
		}
	case job.Ended:
		e := j.event(event.Ended)
		e.Source, e.Summary, e.Detail = string(s.Source), s.Summary, s.Detail
		e.Tints = s.Colors.Over(s.Summary)
		e.ExitCode, e.Failed, e.MS = s.ExitCode, s.Failed, s.Duration.Milliseconds()
		m.emit(e.With(event.Phrases{Summary: s.Why}))
		if i >= 0 {
			m.jobs = slices.Delete(m.jobs, i, i+1)
		}
		m.minute(j, s)
		m.changed(j.run, changes)
		if heard {
			m.result(j, s, changes)
		}
	}
}

func (m *Machine) question(j *tracked, s job.Signal) {
	n := news{text: "It waits for an answer. Give one with term_send_key. The question:", body: s.Summary, event: prompt.Asked}
	if strings.Contains(s.Detail, s.Summary) {
		n.body = s.Detail // with what led up to it
	}
	if s.ForUser {
		n.text, n.event = "It is blocked on a question that only the user may answer, and nobody is here. Say so. The question:", prompt.Nothing
	}
	m.tell(j, n)
	m.urgent, j.asked = true, !s.ForUser
	if j.role == settling {
		j.role = serving
	}
	// A new question deserves a key that was already pressed for earlier ones.
	for call := range m.repeats {
		if strings.HasPrefix(call, string(tools.TermSendKey)) {
			delete(m.repeats, call)
		}
	}
}

// answered goes back to waiting for a job whose question the model has answered. Its next question may have come already.
func (m *Machine) answered(tabs []string) {
	for _, j := range m.jobs {
		if j.asked && slices.Contains(tabs, j.Tab) && j.role <= owed {
			j.role, m.awaits = holding, true
		}
	}
}

// changed tells of the files that a run has changed so far, each time that there are more.
func (m *Machine) changed(run string, changes ledger.Changes) {
	switch {
	case run != m.id && len(changes.Files) > 0:
		m.emit(event.Event{Type: event.Changes, Run: run, Files: changes.Files})
	case run == m.id && m.ledger.Note(changes.Files):
		m.emit(event.Event{Type: event.Changes, Files: m.ledger.Files})
	}
}

// stopSignals are SIGINT and SIGTERM. SIGKILL may be the system's, for want of memory.
var stopSignals = []int{2, 15}

func (m *Machine) result(j *tracked, s job.Signal, changes ledger.Changes) {
	// A server that was told to stop has not failed. Hearing that it had, while the command that stopped it still ran, a model would start it again.
	if j.role == serving && s.ExitCode != nil && slices.Contains(stopSignals, *s.ExitCode-128) {
		m.tell(j, news{text: "It was stopped."})
		return
	}
	if j.run == m.id {
		m.note(ledger.Deed{Call: j.step.Call, Tab: j.Tab, Command: j.Text, Output: s.Summary, Status: s.ExitCode, Took: s.Duration, Failed: s.Failed, Changes: changes})
	}
	n := news{body: s.Summary, changes: changes.Text}
	outcome := describe(j, s)
	if n.text = outcome + "."; s.Summary != "" {
		n.text = outcome + ":"
	} else if !j.Peer {
		n.text += " No output."
	}
	if s.Detail != "" && s.Detail != s.Summary && j.meeting == 0 {
		n.body += "\nIts last message:\n" + s.Detail
	}
	deed := j.String()
	if s.Failed {
		deed += " (failed)"
	}
	if !j.Peer && j.run == m.id && m.ledger.Repeats() {
		n.event = prompt.Repeated
	}
	m.tell(j, n)
	m.done = append(m.done, deed)
	if s.Failed {
		m.urgent = m.urgent || j.meeting == 0 // a meeting goes on without one participant
		m.dropQueue(func(later *step) bool { return j.precedes(later) }, phrase.New("run.earlier_send_tab_failed", "an earlier send to this tab failed"))
	}
}

// describe words a job's end for the model. Only a DONE is ever called DONE.
func describe(j *tracked, s job.Signal) string {
	took := ""
	if s.Duration >= time.Second {
		took = " after " + s.Duration.Round(time.Second).String()
	}
	status := ""
	if s.ExitCode != nil {
		status = fmt.Sprintf(" with exit status %d", *s.ExitCode)
	}
	switch {
	case s.Source == job.SourceUnsent:
		return "Not submitted"
	case s.Source == job.SourceExit:
		return "The tab's program exited" + status + took
	case j.step.Name == tools.StageOpen && !s.Failed:
		return j.Tab + " is ready"
	case s.Source == job.SourceDone:
		return "Reported DONE"
	case s.Source == job.SourceQuiet:
		return "Went quiet at a prompt, so it has probably finished"
	case s.Failed:
		return "Failed" + status + took
	case s.Source == job.SourceTurn:
		return "Ended its turn without a report; its last message"
	}
	return "Finished" + status + took
}

func (m *Machine) tell(j *tracked, n news) {
	n.step, n.about, n.shared = j.step, j.String(), j.step.Name == tools.MeetingSay
	m.pending = append(m.pending, n)
}

func (m *Machine) has(r role) bool {
	return slices.ContainsFunc(m.jobs, func(j *tracked) bool { return j.role == r })
}

func (m *Machine) ids(r role) (ids []int64) {
	for _, j := range m.jobs {
		if j.role == r {
			ids = append(ids, int64(j.Job))
		}
	}
	return ids
}

func (m *Machine) jobOf(s *step) int64 {
	if i := slices.IndexFunc(m.jobs, func(j *tracked) bool { return j.step == s }); i >= 0 {
		return int64(m.jobs[i].Job)
	}
	return 0
}

func (m *Machine) demote(from, to role) {
	for _, j := range m.jobs {
		if j.role == from {
			j.role = to
		}
	}
}

// release lets go of every job: its end can resume nothing.
func (m *Machine) release() {
	m.demote(settling, background)
	m.demote(holding, loose)
	m.demote(owed, loose)
}
