package screen

import (
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/parser"
)

const (
	maxParam  = 65535
	maxTitles = 16

	// A VT220 with colour.
	deviceAttributes = "\x1b[?62;22c"

	// The parts of an ansi.Cmd besides its final byte.
	private = '?' << parser.PrefixShift
	greater = '>' << parser.PrefixShift
	less    = '<' << parser.PrefixShift
	equals  = '=' << parser.PrefixShift
	space   = ' ' << parser.IntermedShift
	bang    = '!' << parser.IntermedShift
	dollar  = '$' << parser.IntermedShift
	plus    = '+' << parser.IntermedShift
)

// param returns parameter i, or def if it is missing or zero.
func param(params ansi.Params, i, def int) int {
	if n, _, _ := params.Param(i, 0); n > 0 {
		return min(n, maxParam)
	}
	return def
}

func (s *Screen) csi(cmd ansi.Cmd, params ansi.Params) {
	n, which := param(params, 0, 1), param(params, 0, 0)
	switch cmd {
	case 'm':
		s.pen.apply(params)
	case 'A':
		s.moveDown(s.x, -n)
	case 'B', 'e':
		s.moveDown(s.x, n)
	case 'C', 'a':
		s.moveTo(s.x+n, s.y)
	case 'D':
		s.moveTo(s.x-n, s.y)
	case 'E':
		s.moveDown(0, n)
	case 'F':
		s.moveDown(0, -n)
	case 'G', '`':
		s.moveTo(n-1, s.y)
	case 'H', 'f':
		s.address(param(params, 1, 1)-1, n-1)
	case 'd':
		s.address(s.x, n-1)
	case 'I':
		s.tab(n)
	case 'Z':
		s.backTab(n)
	case 'g':
		s.clearTabs(which)
	case 'J':
		s.eraseInDisplay(which)
	case 'K':
		s.eraseInLine(which)
	case 'X':
		s.erase(s.lines[s.y], s.x, s.x+n)
	case '@':
		s.insertCells(n)
	case 'P':
		s.deleteCells(n)
	case 'L':
		s.insertRows(s.y, n)
	case 'M':
		s.deleteRows(s.y, n)
	case 'S':
		s.scrollUp(n)
	case 'T':
		s.insertRows(s.top, n)
	case 'b':
		s.repeat(n)
	case 'r':
		s.setRegion(n, param(params, 1, s.rows))
	case 's':
		s.saved = s.cursor
	case 'u':
		s.restoreCursor()
	case 'h', 'l', private | 'h', private | 'l':
		for i := range params {
			s.setMode(mode(cmd, param(params, i, 0)), cmd.Final() == 'h')
		}
	case space | 'q':
		if which <= 6 {
			s.shape = CursorShape((n - 1) / 2)
		}
	case bang | 'p':
		s.softReset()
	case 't':
		s.windowOp(which)
	default:
		if !s.keyMode(cmd, params) {
			s.query(cmd, which)
		}
	}
}

func (s *Screen) query(cmd ansi.Cmd, which int) {
	y := s.y
	if s.relative {
		y = max(y-s.top, 0)
	}
	switch {
	case cmd == 'c' && which == 0:
		s.reply(deviceAttributes)
	case cmd == greater|'c' && which == 0:
		s.reply("\x1b[>1;10;0c")
	case cmd == greater|'q' && which == 0:
		s.reply("\x1bP>|AgentZero\x1b\\")
	case cmd == 'n' && which == 5:
		s.reply("\x1b[0n")
	case cmd == 'n' && which == 6:
		s.reply("\x1b[%d;%dR", y+1, s.x+1)
	case cmd == private|'n' && which == 6:
		s.reply("\x1b[?%d;%dR", y+1, s.x+1)
	case cmd == private|'n' && which == 996:
		s.reply("%s", s.palette.schemeReport())
	case cmd == dollar|'p':
		s.reply("\x1b[%d;%d$y", which, s.modeState(mode(cmd, which)))
	case cmd == private|dollar|'p':
		s.reply("\x1b[?%d;%d$y", which, s.modeState(mode(cmd, which)))
	}
}

// windowOp is XTWINOPS. The title is never reported: that would let a file type it.
func (s *Screen) windowOp(op int) {
	switch last := len(s.titles) - 1; {
	case op == 14:
		s.reply("\x1b[4;%d;%dt", s.rows*s.pictures.cellSize().Y, s.cols*s.pictures.cellSize().X)
	case op == 16:
		s.reply("\x1b[6;%d;%dt", s.pictures.cellSize().Y, s.pictures.cellSize().X)
	case op == 18:
		s.reply("\x1b[8;%d;%dt", s.rows, s.cols)
	case op == 22 && len(s.titles) < maxTitles:
		s.titles = append(s.titles, s.title)
	case op == 23 && last >= 0:
		s.setTitle(s.titles[last])
		s.titles = s.titles[:last]
	}
}

// dcs refuses XTGETTCAP and DECRQSS aloud, so that the asker need not wait.
func (s *Screen) dcs(cmd ansi.Cmd, _ ansi.Params, _ []byte) {
	if cmd == plus|'q' || cmd == dollar|'q' {
		s.reply("\x1bP0%cr\x1b\\", cmd.Intermediate())
	}
}
