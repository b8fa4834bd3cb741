package react

import (
	"time"

	"agentzero/agent/event"
	"agentzero/agent/prompt"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
)

// longestWait bounds both the doubling of the timeout and what output can add to it.
const longestWait = 5 * time.Minute

// wait awaits every open job that is not in the background.
func (m *Machine) wait(s *step) {
	for _, j := range m.jobs {
		if j.role <= loose {
			j.role = holding
			j.waits++
		}
	}
	result := "There is nothing to wait for."
	if m.has(holding) {
		result, m.awaits = "Waited.", true
	}
	m.emit(event.Event{Type: event.Tool, Name: string(s.Name), Args: s.JSON, Result: result})
	m.pending = append(m.pending, news{step: s, text: result})
}

func (m *Machine) arm() Arm {
	arm := Arm{Ticket: m.ticket}
	waits := -1
	for _, j := range m.jobs {
		if j.role != holding {
			continue
		}
		if waits < 0 || j.waits < waits {
			waits = j.waits
		}
		arm.Jobs, arm.Tabs = append(arm.Jobs, j.Job), append(arm.Tabs, j.Tab)
	}
	for arm.Patience = m.limits.WaitTimeout; waits > 0 && arm.Patience < longestWait; waits-- {
		arm.Patience = min(2*arm.Patience, longestWait)
	}
	return arm
}

// Deadline says when a wait that was armed at start times out, given the
// awaited tabs as they are now. The caller asks again when that time comes.
// While it is held, by a working peer or a question to the user, the wait starts anew.
func (a Arm) Deadline(start, now time.Time, tabs []roster.Tab, unattended bool) (deadline time.Time, held bool) {
	deadline = start.Add(a.Patience)
	latest := deadline.Add(longestWait)
	for _, t := range tabs {
		if t.Peer && t.State == roster.Working || t.ForUser && !unattended {
			return now.Add(a.Patience), true
		}
		if alive := t.LastOutput.Add(a.Patience); alive.After(deadline) {
			deadline = alive
		}
	}
	if deadline.After(latest) {
		return latest, false
	}
	return deadline, false
}

func (m *Machine) timeOut(s CompletionSignal) {
	text := phrase.New("run.still_running_after_wait", "Still running after a wait of %s.", s.Duration.Round(time.Second))
	m.emit(event.Says(event.Notice, "timeout", text))
	m.pending = append(m.pending, news{text: text.Text + " On screen now:", body: s.Summary, event: prompt.TimedOut})
	m.noteSilent()
	// A job that may never end must not hold up the waits for later ones.
	m.demote(holding, owed)
	m.timedOut = true
}

func (m *Machine) skip(to role) {
	text := "The user skipped the wait. The work is still running."
	if to == background {
		text = "The user left the work running in the background. Do not wait for it."
	}
	m.emit(event.Event{Type: event.Notice, Name: "skip", Text: text})
	m.pending = append(m.pending, news{text: text})
	m.demote(holding, to)
	m.dropQueue(everyStep, phrase.New("run.user_skipped_wait", "the user skipped the wait"))
}
