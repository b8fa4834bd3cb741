package driver

import (
	"agentzero/bridge/job"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
	"agentzero/bridge/shell"
)

func (mark Marked) handle(m *Machine) {
	sameShell := m.far.entered == (mark.Host != "")
	if mark.Host != "" && !m.farMarked(mark) {
		return
	} else if mark.Host == "" && (mark.Kind == shell.Prompt || mark.Kind == shell.Ended) {
		m.leaveFar()
	}
	switch {
	case mark.Kind == shell.Prompt && m.phase == offered && m.mayHoldCtrlC && !m.interrupted && sameShell:
		// No line of the user's has run. The job stays on offer, since the shell may yet read its key.
		m.job.dropped = true
		m.restartRest()
	case mark.Kind == shell.Prompt:
		m.prompted(mark)
	case mark.Kind == shell.Editing && m.phase == prompting && !m.factsDue:
		m.editing()
	case mark.Kind == shell.Editing && m.phase == atPrompt && m.unasked.sent == "":
		m.line.notePrompt(m.term.Screen()) // it was drawn again
	case mark.Kind == shell.Running && m.phase != offered:
		m.phase = running
		m.startQueued() // to refuse it
	case mark.Kind == shell.Refused && m.phase == offered:
		m.line.unsent, m.line.byUser = true, true
		m.withdraw(atPrompt, phrase.Of(m.errTyping()))
	case mark.Kind == shell.Began && m.phase == offered:
		m.begin(Begin{m.job.Job, m.job.Text})
	case mark.Kind == shell.Ended:
		m.commandOver(mark.Status)
		m.expectPrompt()
	}
}

func (m *Machine) expectPrompt() {
	m.phase, m.factsDue = prompting, true
	m.do(ExpectFacts{})
}

// commandOver is our shell having the terminal back.
func (m *Machine) commandOver(status int) (restored bool) {
	const failureLines = 20
	if m.phase == offered {
		m.withdraw(prompting, phrase.New("tab.shell_ran_line_user", "The shell ran a line of the user's instead. Send the command again."))
	}
	ran := m.phase == running || m.phase == atForeign || m.line.entered && m.shell == "bash"
	if m.phase == running || m.line.entered {
		if m.failure = (roster.Failure{}); status != 0 && !m.job.begun() {
			m.failure = roster.Failure{Status: status, Screen: m.term.Screen().Tail(failureLines)}
		}
	}
	m.phase, m.program, m.line.entered, m.unasked.held = prompting, "", false, nil
	m.resume()
	if m.handedOver {
		m.handedOver = false
		m.do(TakeBack(status))
	}
	if m.job.begun() {
		m.end(job.Signal{Source: job.SourceShell, ExitCode: &status, Failed: status != 0, Summary: m.output()})
	}
	if ran {
		m.do(Restore(m.promptModes))
	}
	return ran
}

func (m *Machine) prompted(mark Marked) {
	var facts Facts
	if m.far.entered {
		facts = Facts{Host: mark.Host, Facts: shell.Facts{Status: mark.Status, Dir: mark.Dir}}
	} else if mark.Facts != nil {
		facts = Facts{Shell: m.shell, Facts: *mark.Facts}
	}
	if !m.commandOver(facts.Status) {
		m.promptModes = m.modes()
	}
	m.plain, m.interrupted = mark.Plain, false
	m.setFacts(facts)
}

func (m *Machine) setFacts(f Facts) {
	m.factsDue = false
	m.do(f)
}

func (m *Machine) editing() {
	if m.phase, m.keepShell = atPrompt, false; !m.far.entered {
		m.ownGroup = m.term.Front()
	}
	m.restartRest()
	m.line.notePrompt(m.term.Screen())
	m.startQueued()
}
