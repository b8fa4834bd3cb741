package driver

import (
	"bytes"
	"strings"

	"agentzero/bridge/phrase"
	"agentzero/bridge/pty"
	"agentzero/bridge/screen"
	"agentzero/bridge/shell"
)

const ctrlC = "\x03"

func (keys Typed) handle(m *Machine) {
	m.replyFirst()
	m.do(Write(keys))
	m.typed(screen.Legacy(keys), true)
}

// typed follows keys, the user's or a tool's, as they make and send a line.
func (m *Machine) typed(keys []byte, byUser bool) {
	if m.phase == atPrompt && !m.line.unsent && !m.line.entered {
		m.line.notePrompt(m.term.Screen())
	}
	sent := m.line.note(keys, byUser)
	if m.mayHoldCtrlC = bytes.HasSuffix(keys, []byte(ctrlC)); bytes.Contains(keys, []byte(ctrlC)) {
		m.interrupted, m.interruptedAt = true, m.now
	}
	// Each key of a tool's deserves a new question. The user's own in an editor do not.
	inEditor := m.question.wholeScreen && m.modes().AltScreen
	if sent && !inEditor || m.question.wholeScreen && !byUser {
		m.resume()
	}
	if sent && (m.phase == atPrompt || m.phase == prompting) {
		m.line.entered = true
	} else if sent && m.phase == atForeign {
		m.phase = running
	}
	m.restartRest()
}

func (keys Pressed) handle(m *Machine) {
	switch interrupt := string(keys) == ctrlC; {
	case m.question.forUser || !interrupt && m.look() == shell.LikeSecret:
		m.refuse(phrase.Errorf("tab.tab_asking_something_only", "tab %s is asking for something that only the user may answer, such as a password: wait for them", m.term.Name()))
	case m.line.byUser && m.typing():
		m.refuse(m.errTyping())
	case m.phase == offered && !interrupt:
		m.refuse(m.errBusy())
	default:
		if err := m.checkLength(string(keys), m.term.Line().Cooked); err != nil {
			m.refuse(err)
			return
		}
		m.press(keys)
	}
}

func (Interrupted) handle(m *Machine) {
	if !m.typing() {
		m.press([]byte(ctrlC))
	}
}

func (m *Machine) press(keys []byte) {
	m.do(Write(keys))
	m.typed(keys, false)
}

// typing reports whether the prompt holds a line that has not been sent.
func (m *Machine) typing() bool {
	return (m.phase == atPrompt || m.phase == atForeign) && !m.line.entered && m.line.holdsText(m.term.Screen())
}

func (m *Machine) checkLength(text string, cooked bool) error {
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if cooked && len(line) > pty.MaxLine {
			return phrase.Errorf("tab.line_bytes_program_tab", "a line is %d bytes, and the program in tab %s would get only %d: split it into shorter lines", len(line), m.term.Name(), pty.MaxLine)
		}
	}
	return nil
}

func (m *Machine) errTyping() error {
	if m.line.unsent && !m.line.byUser && m.typing() {
		return phrase.Errorf("tab.tab_holds_text_from", "tab %s holds text from term_send_key: press enter to run it, or ctrl+c to drop it", m.term.Name())
	}
	return phrase.Errorf("tab.tab_holds_line_user", "tab %s holds a line that the user has not sent: open another tab with stage_open", m.term.Name())
}
