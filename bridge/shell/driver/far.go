package driver

import (
	"regexp"
	"strings"

	"agentzero/bridge/job"
	"agentzero/bridge/phrase"
	"agentzero/bridge/screen"
	"agentzero/bridge/shell"
)

// far is an ssh connection. While the shell there has our integration, the machine drives
// that in place of the near one, whose own next mark says that the connection is over.
type far struct {
	host    string
	entered bool
	// Of the near shell, while entered.
	shell       string
	promptModes screen.Modes
}

func (m *Machine) farMarked(mark Marked) (follow bool) {
	switch {
	case mark.Kind == shell.Connecting:
		m.far.host, m.program = mark.Host, "ssh "+mark.Host
	case mark.Kind == shell.Prompt && !m.far.entered:
		return m.enterFar(mark)
	case mark.Kind == shell.Fetching && m.far.entered && (m.phase != offered || !m.interrupted):
		m.do(Deliver{}) // after Ctrl+C, nothing there would read it
	default:
		return m.far.entered
	}
	return false
}

// enterFar ends the job that ran ssh, which has no exit status yet.
func (m *Machine) enterFar(mark Marked) bool {
	if m.phase != starting && m.phase != running && m.phase != atForeign && !m.line.entered {
		return false
	}
	m.far = far{host: mark.Host, entered: true, shell: m.shell, promptModes: m.promptModes}
	m.resume()
	if m.job.begun() {
		m.end(job.Signal{Source: job.SourceShell, Summary: strings.TrimSpace(m.output() + "\nThe tab is now a shell on " + mark.Host + ".")})
	}
	m.shell, m.ownGroup, m.phase, m.line.entered, m.keepShell = mark.Shell, 0, prompting, false, false
	return true
}

// leaveFar is the near shell having the terminal back.
func (m *Machine) leaveFar() {
	was := m.far
	if m.far = (far{}); !was.entered {
		return
	}
	// What was meant for that host must not run here.
	lost := phrase.New("tab.connection_ended_first", "The connection to %s ended before the command started.", was.host)
	if m.phase == offered {
		m.withdraw(running, lost)
	} else if m.job != nil && !m.job.started {
		m.end(job.Unsent(lost))
	}
	m.shell, m.promptModes, m.phase = was.shell, was.promptModes, running
}

var (
	replPrompt  = regexp.MustCompile(`^(>>>|\.\.\.|In \[\d+\]:|\(\w+\)|[\w.():-]+(=[#>]|>)|MariaDB .*>) $`)
	startsShell = regexp.MustCompile(`^\s*(exec +)?(su|sudo|doas|ssh|sh|ash|dash|bash|ksh|csh|tcsh|docker|podman|kubectl|chroot)\b[^;&|\n]*$`)
)

// onlyLooksLikePrompt stands in for the kernel, which cannot tell what a job on another host waits for.
// Its mark will end it, so a prompt is believed only where one is likely.
func (m *Machine) onlyLooksLikePrompt(line string) bool {
	return m.far.entered && m.job.begun() && !m.job.echoed && !m.modes().BracketedPaste && !replPrompt.MatchString(line) &&
		(!startsShell.MatchString(m.job.Text) || strings.Contains(m.job.Text, " -c "))
}
