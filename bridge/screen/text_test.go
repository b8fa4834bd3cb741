package screen

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func numbered(from, to int, end string) string {
	var b strings.Builder
	for i := from; i <= to; i++ {
		fmt.Fprint(&b, i, end)
	}
	return b.String()
}

func TestTail(t *testing.T) {
	s := fed(6, 3, "one\r\ntwo words 한글 here\r\n10%\r99%\r\n\r\n")
	equal(t, "two", s.Tail(2), "two words 한글 here\n99%")
	equal(t, "all", s.Tail(99), "one\ntwo words 한글 here\n99%")
	equal(t, "none", s.Tail(0), "")
	equal(t, "alternate", fed(6, 2, "a\r\nb\r\nc{?1049h}{H}vim").Tail(9), "vim")
}

func TestScrollback(t *testing.T) {
	s := fed(6, 3, numbered(1, 500, "\r\n"))
	equal(t, "kept", s.Tail(999)+"\n", numbered(399, 500, "\n"))
	s.SetScrollback(2)
	equal(t, "shortened", s.Tail(999), "497\n498\n499\n500")
	equal(t, "clear keeps", fed(6, 3, "a\r\nb{H}{2J}c").Tail(9), "a\nb\nc")
	equal(t, "clear with E3", fed(6, 3, "a\r\nb{H}{2J}{3J}c").Tail(9), "c")
	equal(t, "a region at the top", fed(6, 3, "a\r\nb\r\nbar{1;2r}{2H}\nc").Tail(9), "a\nb\nc\nbar")
	equal(t, "a lower region", fed(6, 3, "bar\r\na\r\nb{2;3r}{3H}\nc").Tail(9), "bar\nb\nc")
}

func TestCursorLine(t *testing.T) {
	for in, want := range map[string]string{
		"x\r\n$ ":              "$ |",
		"$ echo 한글 ok{2D}":     "$ echo 한글 |ok",
		"$ abcd":               "$ abcd|",
		"abcdefgh{H}":          "|abcdefgh",
		"{3G}":                 "  |",
		"a\r\nb{H}{C}":         "a|",
		"ab%     \r{J}prompt>": "prompt>|",
	} {
		text, col := fed(6, 4, in).CursorLine()
		equal(t, in, text[:col]+"|"+text[col:], want)
	}
}

func TestReflow(t *testing.T) {
	s := fed(10, 4, "0123456789abc\r\n한글한글\r\n$ ")
	s.Resize(5, 4)
	equal(t, "narrow", s.Text(), "abc\n한글\n한글\n$")
	s.Resize(20, 4)
	feed(s, "x")
	equal(t, "wide", s.Text(), "0123456789abc\n한글한글\n$ x")

	s = fed(10, 4, "old{H}{2J}$ ")
	s.Resize(20, 8)
	equal(t, "a cleared screen stays clear", s.Text(), "$")

	s = fed(10, 4, "0123456789abc{?1049h}vim")
	s.Resize(20, 2)
	feed(s, csi("{?1049l}d"))
	equal(t, "under the alternate screen", s.Text(), "0123456789abcd")

	s = fed(10, 4, "a{44m}{K}{m}\r\nb")
	s.Resize(4, 4)
	equal(t, "coloured blanks make no rows", s.Text(), "a\nb")
}

func TestMark(t *testing.T) {
	s := fed(10, 3, "a long first line\r\n$ ")
	mark := s.Mark()
	feed(s, "make all the things\r\n"+numbered(1, 9, "\r\n"))
	s.Resize(4, 5)
	equal(t, "after reflow", s.TextFrom(mark)+"\n", "make all the things\n"+numbered(1, 9, "\n"))
	feed(s, numbered(10, 500, "\r\n"))
	equal(t, "past the scrollback", s.TextFrom(mark), s.Tail(999))
}

func TestCapture(t *testing.T) {
	for _, c := range []struct{ name, in, want string }{
		{"progress", "1%\r50%\r100%\r\n", "100%"},
		{"wrapped", "a line of 한글 that wraps\r\n", "a line of 한글 that wraps"},
		{"past the scrollback", numbered(1, 300, "\r\n"), strings.TrimSpace(numbered(1, 300, "\n"))},
		{"clear", "a\r\n{H}{2J}{3J}b", "a\nb"},
		{"clear first", "{H}{2J}{3J}b", "b"},
		{"home and erase", "a\r\n{H}{J}b", "a\nb"},
		{"reset", "a\r\n\x1bcb", "a\nb"},
		{"redrawn", "a\r\nwait\r\n{A}{J}done", "a\ndone"},
		{"a pager that ended", "a\r\n{?1049h}pager{?1049l}b", "a\nb"},
		{"a pager that is up", "a\r\n{?1049h}{H}pager", "a\npager"},
	} {
		s := fed(10, 5, "earlier\r\n$ run\r\n")
		capture := s.Capture(4096)
		feed(s, csi(c.in))
		equal(t, c.name, capture.Text(), c.want)
		equal(t, c.name+", stopped", capture.Stop(), c.want)
		feed(s, numbered(1, 9, "\r\n"))
		equal(t, c.name+", later", capture.Text(), c.want)
	}
}

func TestCaptureKeepsHeadAndTail(t *testing.T) {
	s := New(10, 5, 0)
	capture := s.Capture(40)
	feed(s, numbered(1000, 9999, "\r\n"))
	equal(t, "lines", capture.Stop(), "1000\n1001\n1002\n1003\n[... 44961 bytes left out ...]\n9996\n9997\n9998\n9999")

	capture = s.Capture(40)
	feed(s, strings.Repeat("한", 1000))
	if text := capture.Stop(); !utf8.ValidString(text) || strings.Count(text, "한") != 12 {
		t.Errorf("cut badly: %q", text)
	}
}

func TestWordsAndLinks(t *testing.T) {
	s := fed(12, 9, "ls ~/내-문서/a.go:12 (see https://a.example/x_(y)?q=1).\r\n\x1b]8;id=1;https://b.example\a한 b\x1b]8;;\a c")
	equal(t, "path", s.TextIn(s.WordAt(Pos{0, 6})), "~/내-문서/a.go")
	link, span := s.LinkAt(Pos{0, 30})
	equal(t, "written", link, "https://a.example/x_(y)?q=1")
	equal(t, "its span", s.TextIn(span), link)
	feed(s, strings.Repeat("\n", 20))
	link, span = s.LinkAt(Pos{1, 1})
	equal(t, "OSC 8", link+" "+s.TextIn(span), "https://b.example 한 b")
	for _, at := range []Pos{{0, 1}, {1, 5}, {1, 11}} {
		link, _ = s.LinkAt(at)
		equal(t, "no link", link, "")
	}
}

func TestCopiedTextKeepsTabs(t *testing.T) {
	s := fed(30, 2, "all:\r\n\t\tcc a\tb\r\n\n")
	equal(t, "copied", s.TextIn(Everything), "all:\n\t\tcc a\tb\n\n\n")
	equal(t, "read", s.Tail(1), "                cc a    b")
}

func TestFind(t *testing.T) {
	s := fed(6, 2, "한글 Error one\r\nERROR \u1112\u1161\u11ab글\r\n\r\n")
	for query, want := range map[string]string{
		"error": "[{{0 5} {0 10}} {{1 0} {1 5}}]", "한글": "[{{0 0} {0 4}} {{1 6} {1 10}}]", "oneE": "[]", "": "[]",
	} {
		equal(t, query, fmt.Sprint(s.Find(query)), want)
	}
}
