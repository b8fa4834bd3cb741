package screen

import (
	"fmt"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/parser"
)

// Kind says what an Event is.
type Kind int

// The kinds of event, and what Data holds for each.
const (
	None  Kind = iota
	Reply      // bytes to write to the PTY
	Bell
	Title // the new title
	Dir   // the path in OSC 7
	OSC   // any other OSC: what follows "Code;"
)

// Event is something in the output that the screen's owner may act on.
type Event struct {
	Kind Kind
	Code int
	Data string
}

// Feed takes a program's output. It stops just after the first event, so that
// the caller sees the screen as it was then, and returns how much it took.
func (s *Screen) Feed(p []byte) (n int, ev Event) {
	defer s.change()()
	for n < len(p) && s.event.Kind == None {
		b, state := p[n], s.parser.State()
		switch {
		case len(s.partial) > 0:
			n += s.finishRune(b)
		case state != parser.GroundState:
			n += s.sequence(p[n:])
		case b >= utf8.RuneSelf:
			s.redraw.due = false
			n += s.printRunes(p[n:])
		case b >= ' ' && b != ansi.DEL:
			s.redraw.due = false
			n += s.printASCII(p[n:])
		case b == ansi.ESC:
			length := s.plainCSI(p[n:])
			if length == 0 {
				length = s.sequence(p[n:])
			}
			n += length
		default:
			s.control(b)
			n++
		}
	}
	s.fed += n
	ev, s.event = s.event, Event{}
	return n, ev
}

// plainCSI runs a whole sequence of small numbers, such as a colour, several
// times faster than the parser would. For anything else it returns zero.
func (s *Screen) plainCSI(p []byte) int {
	if len(p) < 3 || p[1] != '[' {
		return 0
	}
	params, value := s.params[:0], 0
	for i, b := range p[2:] {
		switch {
		case b >= '0' && b <= '9' && value < maxParam:
			value = value*10 + int(b-'0')
		case b == ';' && len(params) < len(s.params)-1:
			params, value = append(params, ansi.Param(value)), 0
		case b >= '@' && b <= '~':
			s.csi(ansi.Cmd(b), append(params, ansi.Param(value)))
			return i + 3
		default:
			return 0
		}
	}
	return 0
}

// sequence gives the parser bytes up to the end of an escape sequence. Text is
// kept from it, since it would read stray high bytes as 8-bit controls.
func (s *Screen) sequence(p []byte) int {
	for n, b := range p {
		if b >= utf8.RuneSelf {
			switch s.parser.State() {
			case parser.OscStringState, parser.DcsStringState:
			case parser.SosStringState, parser.PmStringState, parser.ApcStringState:
				continue
			default:
				s.parser.Reset()
				return n
			}
		}
		s.parser.Advance(b)
		if s.parser.State() == parser.GroundState || s.event.Kind != None {
			return n + 1
		}
	}
	return len(p)
}

func (s *Screen) printRunes(p []byte) (n int) {
	for n < len(p) && p[n] >= utf8.RuneSelf {
		r, size := utf8.DecodeRune(p[n:])
		if size == 1 && !utf8.FullRune(p[n:]) {
			s.partial = append(s.partial, p[n:]...)
			return len(p)
		}
		if size == 1 {
			s.undecoded++
		}
		s.print(r)
		n += size
	}
	return n
}

// finishRune adds b to a character that was split between two feeds. If b does
// not belong there, it is left for the caller.
func (s *Screen) finishRune(b byte) int {
	s.partial = append(s.partial, b)
	if !utf8.FullRune(s.partial) {
		return 1
	}
	bytes := s.partial
	s.partial = s.partial[:0]
	if r, size := utf8.DecodeRune(bytes); size > 1 {
		s.print(r)
		return 1
	}
	for range len(bytes) - 1 {
		s.undecoded++
		s.print(utf8.RuneError)
	}
	return 0
}

func (s *Screen) reply(format string, args ...any) {
	s.event = Event{Kind: Reply, Data: fmt.Sprintf(format, args...)}
}

func (s *Screen) control(b byte) {
	switch b {
	case ansi.BEL:
		s.event = Event{Kind: Bell}
	case ansi.BS:
		s.moveTo(s.x-1, s.y)
	case ansi.HT:
		s.tab(1)
	case ansi.LF, ansi.VT, ansi.FF:
		n := 1
		if s.redraw.due {
			n = s.travel(1)
		}
		for range n {
			s.lineFeed()
		}
		if s.modes.Newline {
			s.moveTo(0, s.y)
		}
	case ansi.CR:
		s.carriageReturn()
	case ansi.SO:
		s.shift = 1
	case ansi.SI:
		s.shift = 0
	}
}

func (s *Screen) escape(cmd ansi.Cmd) {
	switch cmd.Intermediate() {
	case 0:
		s.plainEscape(cmd.Final())
	case '(', ')':
		s.graphics[cmd.Intermediate()-'('] = cmd.Final() == '0'
	case '#':
		if cmd.Final() == '8' {
			s.alignmentPattern()
		}
	}
}

func (s *Screen) plainEscape(final byte) {
	switch final {
	case '7':
		s.saved = s.cursor
	case '8':
		s.restoreCursor()
	case '=', '>':
		s.modes.AppKeypad = final == '='
	case 'D':
		s.lineFeed()
	case 'E':
		s.lineFeed()
		s.moveTo(0, s.y)
	case 'H':
		s.tabs[s.x] = true
	case 'M':
		s.reverseIndex()
	case 'Z':
		s.reply(deviceAttributes)
	case 'c':
		s.grid = &s.main
		s.eraseAll()
		s.reset()
	}
}
