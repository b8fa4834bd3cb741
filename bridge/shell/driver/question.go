package driver

import (
	"strings"

	"agentzero/bridge/job"
	"agentzero/bridge/pty"
	"agentzero/bridge/screen"
	"agentzero/bridge/shell"
)

// question is a program's wait for the keyboard.
type question struct {
	asked, forUser bool
	wholeScreen    bool // it is all that has been drawn, and no one line
	line           string
}

// look is what the program seems to want, by what it has drawn and by what the kernel knows.
func (m *Machine) look() shell.Look {
	if m.phase == atPrompt && !m.line.entered || m.phase == offered {
		return shell.LikePrompt
	}
	line, modes, tty := beforeCursor(m.term.Screen()), m.modes(), m.term.Line()
	look := shell.LookOf(line)
	// The user knows that their own pager or editor waits.
	ours := m.job.begun()
	switch {
	case tty.Secret:
		look = shell.LikeSecret
	case !ours && (modes.AltScreen || line == "" || m.tookArrows(modes) && look != shell.LikePrompt):
		return shell.LikeOutput
	case look == shell.LikeSecret:
	case modes.AltScreen && !tty.Cooked:
		return shell.LikeScreen
	case ours && m.job.echoed && line != "" && line == m.line.prompt:
		look = shell.LikePrompt
	case ours && !tty.Cooked && (modes.HideCursor || modes.Mouse != screen.MouseOff):
		look = shell.LikeScreen
	case look != shell.LikeChoice && line != "" && modes.BracketedPaste && !m.line.unsent:
		look = shell.LikePrompt // a line editor is up, whatever its theme
	}
	reading, only := m.term.Reading()
	switch sure := only || reading == pty.IsReading; {
	case reading == pty.NotReading, look == shell.LikePrompt && m.onlyLooksLikePrompt(line):
		return shell.LikeOutput
	case look == shell.LikeOutput && ours && only && (line == "" || !tty.Cooked):
		return shell.LikeScreen
	case look == shell.LikeOutput && line != "" && sure:
		return shell.LikeField
	case look == shell.LikeField && !sure && !strings.Contains(line, "?"):
		return shell.LikeOutput
	}
	return look
}

// tookArrows reports a program such as less. A line editor takes them too, but asks for pastes as well.
func (m *Machine) tookArrows(modes screen.Modes) bool {
	return m.phase == running && modes.AppCursor && !modes.BracketedPaste && m.shell != "pwsh" // which always has them
}

func (m *Machine) ask(look shell.Look) {
	m.question = question{
		asked: true, forUser: look == shell.LikeSecret, wholeScreen: look == shell.LikeScreen,
		line: strings.TrimSpace(beforeCursor(m.term.Screen())),
	}
	if m.job == nil {
		return
	}
	s := job.Signal{Kind: job.Blocked, Summary: m.question.line, ForUser: m.question.forUser}
	if m.job.started {
		s.Detail = m.output()
	}
	if m.question.wholeScreen {
		_, rows := m.term.Screen().Size()
		lines := strings.Split(s.Detail, "\n")
		if s.Summary = strings.Trim(strings.Join(lines[max(0, len(lines)-rows):], "\n"), "\n"); s.Summary == "" {
			s.Summary = "It reads the keyboard, and has printed nothing."
		}
	}
	m.signal(s)
}

func (m *Machine) stillAsking() bool {
	if m.question.line == "" {
		return m.term.Line().Secret
	}
	text, _ := m.term.Screen().CursorLine()
	return strings.HasPrefix(strings.TrimSpace(text), m.question.line)
}

func (m *Machine) resume() {
	if m.question.asked && m.job != nil {
		m.signal(job.Signal{Kind: job.Resumed})
	}
	m.question = question{}
}
