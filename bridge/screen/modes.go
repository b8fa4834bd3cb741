package screen

import "github.com/charmbracelet/x/ansi"

// MouseMode says which mouse events the program wants.
type MouseMode int

// Each mode includes the one before. The values are the DEC mode numbers.
const (
	MouseOff    MouseMode = 0
	MousePress  MouseMode = 9
	MouseClick  MouseMode = 1000
	MouseDrag   MouseMode = 1002
	MouseMotion MouseMode = 1003
)

// Modes is what the program has switched on. The zero value is a new terminal's.
type Modes struct {
	AltScreen      bool
	BracketedPaste bool
	AppCursor      bool
	Focus          bool // report focus changes
	HideCursor     bool
	ReverseVideo   bool
	NoAltScroll    bool // the wheel does not send arrows on the alternate screen
	Mouse          MouseMode
	MouseSGR       bool
	Newline        bool // Enter sends a line feed too
	AppKeypad      bool
	KeyFlags       KeyFlags
	OtherKeys      int // xterm's modifyOtherKeys: 0, 1 or 2

	// No view needs these: what a key or the mouse sends follows from those above.
	insert, noWrap, synchronized, scheme bool
	pushed, parked                       keyStack // of this screen, and of the other
}

// mode numbers DEC private modes as they are, and ANSI modes below zero.
func mode(cmd ansi.Cmd, n int) int {
	if cmd.Prefix() == '?' {
		return n
	}
	return -n
}

// flag returns the switch behind a mode, and its value while the mode is set.
func (s *Screen) flag(mode int) (flag *bool, set bool) {
	switch m := &s.modes; mode {
	case -4:
		return &m.insert, true
	case -20:
		return &m.Newline, true
	case 1:
		return &m.AppCursor, true
	case 5:
		return &m.ReverseVideo, true
	case 6:
		return &s.relative, true
	case 7:
		return &m.noWrap, false
	case 25:
		return &m.HideCursor, false
	case 47, 1047, 1049:
		return &m.AltScreen, true
	case 66:
		return &m.AppKeypad, true
	case 1004:
		return &m.Focus, true
	case 1006:
		return &m.MouseSGR, true
	case 1007:
		return &m.NoAltScroll, false
	case 2004:
		return &m.BracketedPaste, true
	case 2026:
		return &m.synchronized, true
	case 2031:
		return &m.scheme, true
	}
	return nil, false
}

func isMouse(mode int) bool {
	m := MouseMode(mode)
	return m == MousePress || m == MouseClick || m == MouseDrag || m == MouseMotion
}

func (s *Screen) setMode(mode int, on bool) {
	switch {
	case isMouse(mode) && on:
		s.modes.Mouse = MouseMode(mode)
	case isMouse(mode):
		s.modes.Mouse = MouseOff
	case mode == 3: // DECCOLM: the width is the window's, but the side effects hold
		s.top, s.bottom = 0, s.rows
		s.moveTo(0, 0)
		s.eraseAll()
	case mode == 47, mode == 1047, mode == 1049:
		s.useAlt(on, mode == 1049)
	case mode == 1048 && on:
		s.saved = s.cursor
	case mode == 1048:
		s.restoreCursor()
	case mode == 2026 && on && !s.modes.synchronized:
		s.hold()
	}
	if flag, set := s.flag(mode); flag != nil {
		*flag = on == set
	}
	if mode == 6 {
		s.address(0, 0)
	}
}

// modeState answers DECRQM: 0 unknown, 1 set, 2 reset.
func (s *Screen) modeState(mode int) int {
	switch flag, set := s.flag(mode); {
	case flag != nil && *flag == set, isMouse(mode) && s.modes.Mouse == MouseMode(mode):
		return 1
	case flag != nil, isMouse(mode):
		return 2
	}
	return 0
}

func (s *Screen) useAlt(on, saveCursor bool) {
	if on == s.modes.AltScreen {
		return
	}
	s.modes.swapKeyFlags()
	switch {
	case on:
		if saveCursor {
			s.saved = s.cursor
		}
		s.alt.cursor, s.grid = s.cursor, &s.alt
		s.eraseRows(s.lines)
	default:
		if !saveCursor {
			s.main.cursor = s.cursor
		}
		s.grid = &s.main
	}
}

// softReset is DECSTR.
func (s *Screen) softReset() {
	m := &s.modes
	m.HideCursor, m.insert, m.noWrap, m.AppCursor, m.AppKeypad = false, false, false, false, false
	s.top, s.bottom = 0, s.rows
	s.cursor, s.saved = cursor{x: s.x, y: s.y}, cursor{}
}

// Reports says whether the program has asked for anything that the terminal sends by itself.
func (m Modes) Reports() bool { return m.Mouse != MouseOff || m.Focus || m.scheme || m.AltScreen }

// Restore undoes what a program has left switched on, as after one that was killed.
// The key protocols always go off: a shell that wants one asks at each prompt.
func (s *Screen) Restore(to Modes) {
	defer s.change()()
	s.useAlt(to.AltScreen, true)
	s.softReset()
	s.modes = to
	s.modes.resetKeys()
}
