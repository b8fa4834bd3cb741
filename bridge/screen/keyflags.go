package screen

import "github.com/charmbracelet/x/ansi"

// KeyFlags are the enhancements of the kitty keyboard protocol.
type KeyFlags uint8

// The flags, with the protocol's values.
const (
	Disambiguate KeyFlags = 1 << iota
	ReportEvents
	ReportAlternates
	ReportAllKeys
	ReportText

	allKeyFlags = ReportText<<1 - 1
)

// keyStack holds the flags that were pushed down, the latest first. The oldest falls off its end.
type keyStack [16]KeyFlags

func (s *keyStack) push(flags KeyFlags) {
	copy(s[1:], s[:])
	s[0] = flags
}

func (s *keyStack) pop() KeyFlags {
	flags := s[0]
	s[copy(s[:], s[1:])] = 0
	return flags
}

// swapKeyFlags changes to the other screen's flags and stack.
func (m *Modes) swapKeyFlags() {
	m.pushed.push(m.KeyFlags)
	m.pushed, m.parked = m.parked, m.pushed
	m.KeyFlags = m.pushed.pop()
}

func (m *Modes) resetKeys() {
	m.KeyFlags, m.pushed, m.parked, m.OtherKeys = 0, keyStack{}, keyStack{}, 0
}

// keyMode acts on a sequence of the kitty protocol or of modifyOtherKeys, and reports whether it was one.
func (s *Screen) keyMode(cmd ansi.Cmd, params ansi.Params) bool {
	const otherKeys = 4 // its number among xterm's resources
	m, first, second := &s.modes, param(params, 0, 0), param(params, 1, 0)
	switch flags := KeyFlags(first) & allKeyFlags; {
	case cmd == private|'u':
		s.reply("\x1b[?%du", m.KeyFlags)
	case cmd == greater|'u':
		m.pushed.push(m.KeyFlags)
		m.KeyFlags = flags
	case cmd == less|'u':
		for range min(max(first, 1), len(m.pushed)+1) {
			m.KeyFlags = m.pushed.pop()
		}
	case cmd == equals|'u' && second == 2:
		m.KeyFlags |= flags
	case cmd == equals|'u' && second == 3:
		m.KeyFlags &^= flags
	case cmd == equals|'u':
		m.KeyFlags = flags
	case cmd == greater|'m' && (first == otherKeys || first == 0):
		m.OtherKeys = min(second, 2)
	case cmd == greater|'n' && first == otherKeys:
		m.OtherKeys = 0
	case cmd == private|'m' && first == otherKeys:
		s.reply("\x1b[>%d;%dm", otherKeys, m.OtherKeys)
	default:
		return false
	}
	return true
}
