package screen

import (
	"slices"
	"strings"
	"testing"
)

// csi writes control sequences legibly: "{2J}" is ESC [ 2 J.
var csi = strings.NewReplacer("{", "\x1b[", "}", "").Replace

func fed(cols, rows int, text string) *Screen {
	s := New(cols, rows, 100)
	feed(s, csi(text))
	return s
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func TestSequences(t *testing.T) {
	const four = "1\r\n2\r\n3\r\n4"
	for _, c := range []struct{ name, in, want string }{
		{"wrap", "abcdefghijkl", "abcdefghij|kl"},
		{"no wrap before a line end", "abcdefghij\r\nk", "abcdefghij|k"},
		{"wrap off", "{?7l}abcdefghijkl", "abcdefghil"},
		{"backspace from the last column", "abcdefghij\bX", "abcdefghXj"},
		{"erase right", "abcdef{3G}{K}", "ab"},
		{"erase left", "abcdef{3G}{1K}", "   def"},
		{"erase line", "abcdef{2K}x", "      x"},
		{"erase right spares a full row", "abcdefghij{K}k", "abcdefghij|k"},
		{"erase above", four + "{2;1H}{1J}", "||3|4"},
		{"erase below", four + "{2;2H}{J}", "1|2"},
		{"erase characters", "abcdef{2G}{2X}", "a  def"},
		{"insert characters", "abcdefghij{2G}{3@}", "a   bcdefg"},
		{"delete characters", "abcdefghij{2G}{3P}", "aefghij"},
		{"delete too many characters", "abcdef{3G}{99P}", "ab"},
		{"insert mode", "abcdefghij\r{4h}XY{4l}Z", "XYZbcdefgh"},
		{"repeat", "a{3b}한{b}", "aaaa한한"},
		{"repeat with nothing before", "{5b}x", "x"},
		{"insert lines", four + "{2H}{2L}", "1|||2"},
		{"delete lines", four + "{2H}{2M}", "1|4"},
		{"delete too many lines", four + "{2H}{99M}", "1"},
		{"delete lines in a region", four + "{1;3r}{M}", "2|3||4"},
		{"delete lines outside the region", four + "{1;2r}{3H}{M}{L}", "1|2|3|4"},
		{"line feed in a region", four + "{2;3r}{3H}\nx", "1|3|x|4"},
		{"line feed below the region", four + "{1;2r}{4H}\nx", "1|2|3|x"},
		{"reverse index in a region", four + "{2;3r}{2H}\x1bMx", "1|x|2|4"},
		{"scroll down a region", four + "{2;4r}{2T}", "1|||2"},
		{"scroll down too far", four + "{2;3r}{99T}", "1|||4"},
		{"scroll up", four + "{2S}", "3|4"},
		{"a region homes the cursor", four + "{2;3r}x", "x|2|3|4"},
		{"an upside-down region", four + "{3;2r}x", "1|2|3|4x"},
		{"origin mode", "{2;3r}{?6h}a{9;2H}b{1d}c", "|a c| b"},
		{"margins stop the cursor", "{2;3r}{2H}{9A}a{9B}b", "|a| b"},
		{"next and previous line", "a{2E}b{F}c", "a|c|b"},
		{"line drawing", "\x1b(0lqk\x1b(Bq\x1b)0\x0ex\x0fx", "┌─┐q│x"},
		{"tabs", "a\tb\tc", "a       bc"},
		{"own tab stops", "{3g}{4G}\x1bH\r\ta{Z}b", "   b"},
		{"saved cursor", "ab\x1b7{3;3H}c\x1b8d{s}{H}{u}e", "abde||  c"},
		{"saved character set", "\x1b(0\x1b7\x1b(B\x1b8q", "─"},
		{"alternate screen", "ab{?1049h}{H}xyz{?1049l}c", "abc"},
		{"alternate screen starts clean", "{?1049h}x{?1049l}{?1049h} y", " y"},
		{"newline mode", "{20h}a\nb", "a|b"},
		{"soft reset", "{4h}{2;3r}{!p}ab\rX", "Xb"},
		{"full reset", four + "{?1049h}\x1bcx", "x"},
		{"wide wraps whole", "abcdefghi한", "abcdefghi|한"},
		{"overwrite a left half", "한글\rx", "x 글"},
		{"overwrite a right half", "한글{2G}x", " x글"},
		{"delete through a wide", "a한글{3G}{P}", "a 글"},
		{"insert pushes a wide off", "abcdefgh한\r{@}", " abcdefgh"},
		{"combining", "e\u0301x{2G}y", "e\u0301y"},
		{"decomposed Hangul is two cells", "\u1112\u1161\u11abx{3G}y", "\u1112\u1161\u11aby"},
		{"emoji is two cells", "😀x{3G}y", "😀y"},
		{"a broken character spares the next escape", "a\xed\x95{1G}b", "b\ufffd\ufffd"},
		{"high bytes are not controls", "\x9b2J\x90a", "\ufffd2J\ufffda"},
		{"strings leave no trace", "\x1b]0;✳ 한\a\x1b_한\x1b\\\x1bPq한\x1b\\x", "x"},
		{"keyboard protocols leave no trace", "{>4;2m}{>1u}{?u}{<u}{2 q}x", "x"},
	} {
		equal(t, c.name, strings.ReplaceAll(fed(10, 4, c.in).Text(), "\n", "|"), c.want)
	}
}

func TestStyles(t *testing.T) {
	for in, want := range map[string]Style{
		"{1;3;4;9m}":             {Attr: Bold | Italic | Underline | Strike},
		"{2;5;7;8;53m}":          {Attr: Faint | Blink | Inverse | Hidden | Overline},
		"{1;2;3;7m}{22;27m}":     {Attr: Italic},
		"{1;31m}{m}":             {},
		"{1;31m}{;4m}":           {Attr: Underline},
		"{31;102m}":              {Fg: Indexed(1), Bg: Indexed(10)},
		"{30;41m}{49m}":          {Fg: Indexed(0)},
		"{38;5;200;48;5;0;1m}":   {Fg: Indexed(200), Bg: Indexed(0), Attr: Bold},
		"{38;2;1;2;3;4m}":        {Fg: RGB(1, 2, 3), Attr: Underline},
		"{48:2::1:2:3;3m}":       {Bg: RGB(1, 2, 3), Attr: Italic},
		"{38:2:0:0:0m}":          {Fg: RGB(0, 0, 0)},
		"{4m}{4:3;58:5:9m}":      {Line: Indexed(9), Attr: CurlyUnderline},
		"{21m}":                  {Attr: DoubleUnderline},
		"{4:5m}{4:0m}":           {},
		"{38;5m}":                {},
		"{>4;2m}":                {},
		"{32m}\x1b7{0m}\x1b8":    {Fg: Indexed(2)},
		"{38;2;255;255;255;58m}": {Fg: RGB(255, 255, 255)},
	} {
		s := fed(10, 1, in+"x한")
		equal(t, in, s.lines[0].Cells[0].Style, want)
		live := slices.Clone(s.lines[0].Cells)
		if feed(s, "\n"); !slices.Equal(s.page().row(0).Cells, live) {
			t.Errorf("%q changed in the scrollback", in)
		}
	}
}

func TestErasingKeepsOnlyTheBackground(t *testing.T) {
	for _, erase := range []string{"{K}", "{J}", "{2J}", "{9X}", "{9P}", "{9@}", "{L}", "{M}", "{S}", "{T}"} {
		s := fed(4, 1, "abcd\r{1;4;31;44m}"+erase)
		if want := slices.Repeat([]Cell{{Style: Style{Bg: Indexed(4)}}}, 4); !slices.Equal(s.lines[0].Cells, want) {
			t.Errorf("%s left %v", erase, s.lines[0].Cells)
		}
	}
}

func TestEvents(t *testing.T) {
	reply := func(text string) Event { return Event{Kind: Reply, Data: csi(text)} }
	for in, want := range map[string]Event{
		"ab\r\nc{6n}":                   reply("{2;2R}"),
		"{2;3r}{?6h}{6n}":               reply("{1;1R}"),
		"{c}":                           reply("{?62;22c}"),
		"{>c}":                          reply("{>1;10;0c}"),
		"{>0q}":                         reply("\x1bP>|AgentZero\x1b\\"),
		"{5n}":                          reply("{0n}"),
		"{18t}":                         reply("{8;4;10t}"),
		"{?2026$p}":                     reply("{?2026;2$y}"),
		"{?2004h}{?2004$p}":             reply("{?2004;1$y}"),
		"{?2027$p}":                     reply("{?2027;0$y}"),
		"{?996n}":                       reply("{?997;1n}"),
		"\x1b]11;?\x1b\\":               reply("\x1b]11;rgb:1212/1515/1d1d\x1b\\"),
		"\x1b]4;196;?\a":                reply("\x1b]4;196;rgb:ffff/0000/0000\x1b\\"),
		"\x1bP+q544e\x1b\\":             reply("\x1bP0+r\x1b\\"),
		"\a":                            {Kind: Bell},
		"\x1b]0;✳ 한; 글\a":               {Kind: Title, Data: "✳ 한; 글"},
		"\x1b]7;file://h/a%20b/c#\a":    {Kind: Dir, Data: "/a b/c#"},
		"\x1b]133;D;1\x1b\\":            {Kind: OSC, Code: 133, Data: "D;1"},
		"\x1b]52;c;?\a{21t}\x05\a":      {Kind: Bell},
		"\x1b]8;;https://a.example\a\a": {Kind: Bell},
	} {
		if got := feed(New(10, 4, 0), csi(in)); !slices.Equal(got, []Event{want}) {
			t.Errorf("%q: got %+v, want %+v", in, got, want)
		}
	}
}

func TestFeedStopsAtAnEvent(t *testing.T) {
	s := New(10, 2, 0)
	n, _ := s.Feed([]byte("ab\acd"))
	equal(t, "taken", n, 3)
	equal(t, "text", s.Text(), "ab")
}

func TestTitleStack(t *testing.T) {
	equal(t, "title", fed(10, 2, "\x1b]2;shell\a{22t}\x1b]2;vim\a{23t}").Title(), "shell")
}

func TestSynchronizedOutputShowsOnlyWholeUpdates(t *testing.T) {
	s, notices := New(10, 2, 0), 0
	s.Watch(func() { notices++ })
	shown := func() string {
		var f Frame
		s.Snapshot(&f, nil)
		return string(appendText(nil, f.Rows[0].Cells))
	}
	feed(s, "old")
	feed(s, csi("{?2026h}\r{K}ne"))
	equal(t, "notices before a snapshot", notices, 1)
	s.watch.heldAt = s.watch.heldAt.Add(100 * SyncTimeout)
	equal(t, "during", shown(), "old")
	s.watch.heldAt = s.watch.heldAt.Add(-101 * SyncTimeout)
	equal(t, "after the timeout", shown(), "ne")
	feed(s, csi("w{?2026l}"))
	equal(t, "after", shown(), "new")
	equal(t, "notices", notices, 2)
}
