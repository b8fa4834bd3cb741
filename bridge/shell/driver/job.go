package driver

import (
	"strings"
	"time"
	"unicode"

	"agentzero/bridge/job"
	"agentzero/bridge/phrase"
	"agentzero/bridge/shell"
)

// openJob is an order, from its acceptance to its end.
type openJob struct {
	job.Order
	since   time.Time
	started bool
	echoed  bool // it was typed, so its output begins with its own text
	settled bool
	dropped bool // a held Ctrl+C has met the key that offered it
}

func (j *openJob) begun() bool { return j != nil && j.started }

// settling reports whether the job's sender waits for it only so long.
func (j *openJob) settling() bool { return j != nil && j.Background && !j.settled }

func (m *Machine) output() string {
	output := m.term.Output()
	if m.job.echoed {
		output = strings.TrimPrefix(output, strings.TrimRight(m.job.Text, " \n"))
	}
	return strings.Trim(output, "\n")
}

func (o Ordered) handle(m *Machine) {
	switch {
	case o.Kind == job.Prompt:
		m.refuse(phrase.Errorf("tool.tab_shell_not_peer", "tab %s is a shell, not a peer: use term_send", m.term.Name()))
	case strings.ContainsRune(o.Text, 0):
		m.refuse(phrase.Errorf("tab.command_cannot_hold_nul", "a command cannot hold a NUL character: write it as an escape that printf expands"))
	case m.job != nil || m.question.asked && m.phase != starting || m.phase == running || m.line.entered:
		m.refuse(m.errBusy())
	default:
		m.job = &openJob{Order: job.Order(o), since: m.now}
		if err := m.start(); err != nil {
			m.job = nil
			m.refuse(err)
		}
	}
}

// start runs the job if the tab is at a prompt, and else leaves it queued.
func (m *Machine) start() error {
	const ready = "The tab is ready."
	switch j := m.job; {
	case m.phase == starting || m.phase == prompting:
		m.restartRest()
	case j.Kind == job.Ready && m.phase == atForeign:
		m.end(job.Signal{Source: job.SourceQuiet, Summary: ready})
	case j.Kind == job.Ready:
		m.end(job.Signal{Source: job.SourceShell, Summary: ready})
	case m.line.entered || m.phase == running:
		return phrase.Errorf("tab.tab_running_line_user", "tab %s is running a line of the user's: open another tab with stage_open", m.term.Name())
	case m.typing():
		return m.errTyping()
	case j.OwnPrompt && (m.phase == atForeign || m.far.entered):
		return phrase.Errorf("tab.tab_no_longer_shell", "tab %s is no longer at its shell's own prompt: send the command again", m.term.Name())
	case m.phase == atForeign:
		return m.typeLine()
	case !m.passed(m.interruptedAt, shortRest):
		// The shell may act on it only after this prompt.
	case m.line.unsent && !m.rested(shortRest):
		// Keys that were typed ahead may yet appear.
	case m.unasked.sent != "":
		m.alarmBy(m.active.Add(shortRest)) // and so may the terminal's own bytes
	default:
		m.offer()
	}
	return nil
}

func (m *Machine) offer() {
	j := m.job
	m.phase, m.interrupted, j.dropped = offered, false, false
	m.do(Offer{shell.Job{Command: j.Text, Plain: m.plain, KeepShell: j.KeepShell, Far: m.far.entered}})
	m.restartRest()
}

// judgeOffer asks again for a job that a held Ctrl+C has dropped, and ends one that will not be taken.
func (m *Machine) judgeOffer() {
	if m.job.dropped && m.mayHoldCtrlC && !m.interrupted && !m.passed(m.job.since, offerFor) {
		if m.rested(shortRest) {
			m.offer()
		}
	} else if m.rested(longRest) && (m.interrupted || m.passed(m.job.since, offerFor)) { // Ctrl+C flushes the key that offered it
		m.giveUp()
	}
}

func (m *Machine) startQueued() {
	if m.job == nil || m.job.started || m.phase == offered {
		return
	}
	if err := m.start(); err != nil {
		m.end(job.Unsent(phrase.Of(err)))
	}
}

var cancelled = phrase.New("tab.cancelled_before_started", "cancelled before it started")

func (id Cancelled) handle(m *Machine) {
	if m.job != nil && m.job.Job == job.ID(id) && !m.job.started && m.phase != offered {
		m.end(job.Unsent(cancelled))
	}
}

func (n NotOffered) handle(m *Machine) {
	m.withdraw(atPrompt, phrase.Of(phrase.Errorf("tab.not_hand_command_shell", "could not hand the command to the shell: %w", n.Err)))
}

// withdraw takes back a job that our shell was offered and did not run.
func (m *Machine) withdraw(next phase, why phrase.Phrase) {
	if m.phase = next; m.interrupted {
		why = cancelled
	}
	m.do(Withdraw{})
	m.end(job.Unsent(why))
}

// giveUp ends a job that the tab has not started in time.
func (m *Machine) giveUp() {
	why := phrase.New("tab.shell_did_not_take", "The shell did not take the command. Open another tab with stage_open.")
	if m.phase == offered {
		m.withdraw(atPrompt, why)
	} else {
		m.end(job.Unsent(why))
	}
}

func (m *Machine) begin(b Begin) {
	m.phase, m.line.unsent, m.job.started, m.job.since = running, false, true, m.now
	m.mayHoldCtrlC = false
	m.keepShell = m.keepShell || m.job.KeepShell && m.shell != "" && !m.far.entered
	m.do(b)
	m.restartRest()
}

// typeLine gives the job to a prompt that is not ours, whole or not at all.
func (m *Machine) typeLine() error {
	j := m.job
	text := strings.TrimRight(strings.ReplaceAll(j.Text, "\r\n", "\n"), "\n")
	paste := m.modes().BracketedPaste
	takesTab := paste || m.term.Line().Cooked
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && (r != '\t' || !takesTab) }) {
		return phrase.Errorf("tab.program_tab_take_tab", "the program in tab %s would take a tab or control character as a key: write it as an escape, or use spaces", m.term.Name())
	}
	// Behind ssh, a terminal that we cannot see may be cooked. Only a line editor asks for pastes.
	if err := m.checkLength(text, !paste); err != nil {
		return err
	}
	j.echoed = true
	m.begin(Begin{Job: j.Job})
	m.do(Write(append(m.term.Screen().Paste(text), '\r')))
	return nil
}

// settle gives a background job's output so far, or ends one that never started.
func (m *Machine) settle() {
	j := m.job
	if !j.settling() {
		return
	}
	// A server that has printed nothing yet has a little longer to do so.
	paused := j.started && m.rested(settledRest) && (m.output() != "" || m.rested(longRest))
	switch {
	case !paused && !m.passed(j.since, settleWithin):
	case j.started:
		j.settled = true
		m.signal(job.Signal{Kind: job.Settled, Summary: m.output()})
	default:
		m.giveUp()
	}
}

func (summary Done) handle(m *Machine) {
	if !m.job.begun() || m.job.Background {
		m.do(Signal{Kind: job.StrayDone, Source: job.SourceDone, Summary: string(summary)})
		return
	}
	m.resume()
	m.end(job.Signal{Source: job.SourceDone, Summary: string(summary), Detail: m.output()})
}

func (e Exited) handle(m *Machine) {
	if m.factsDue {
		m.setFacts(Facts{})
	}
	if m.keepShell && e.Code != nil {
		e.Why = "That ended the shell, so the tab starts a new one, without the variables that were set in the old."
		m.do(Restore{})
		m.do(Restart{})
	}
	if m.job == nil {
		return
	}
	output := m.term.Screen().Tail(20) // why a program could not even start
	if m.job.started {
		output = m.output()
	}
	m.end(job.Signal{
		Source: job.SourceExit, ExitCode: e.Code, Summary: strings.TrimSpace(output + "\n" + e.Why),
		Failed: e.Code == nil || *e.Code != 0 || !m.job.started,
	})
}

// signal tells of the open job.
func (m *Machine) signal(s job.Signal) {
	s.Job, s.Duration = m.job.Job, m.now.Sub(m.job.since)
	m.do(Signal(s))
}

func (m *Machine) end(s job.Signal) {
	s.Kind = job.Ended
	m.signal(s)
	m.job = nil
}

func (m *Machine) errBusy() error {
	switch name := m.term.Name(); {
	case m.question.forUser:
		return phrase.Errorf("tab.tab_waiting_user_answer", "tab %s is waiting for the user to answer it: wait, or open another tab with stage_open", name)
	case m.question.asked:
		return phrase.Errorf("tab.tab_asking", "tab %s is asking %q: answer with term_send_key, or open another tab with stage_open", name, m.question.line)
	case m.job != nil:
		return phrase.Errorf("tab.tab_busy_earlier_command", "tab %s is busy with an earlier command: wait for it, or open another tab with stage_open", name)
	default:
		return phrase.Errorf("tab.tab_busy_another_program", "tab %s is busy with another program: open another tab with stage_open", name)
	}
}
