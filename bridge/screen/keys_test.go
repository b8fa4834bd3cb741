package screen

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func TestKeyBytes(t *testing.T) {
	s := New(10, 2, 0)
	for want, names := range map[string][]string{
		"\r":      {"enter", "Enter", " RETURN ", "<CR>", "\n"},
		"\x03":    {"ctrl+c", "Ctrl-C", "C-c", "^C", "ctrl + c", "control_c", "<C-c>"},
		"\x1b":    {"esc", "Escape", "ctrl+["},
		"\x00":    {"ctrl+space", "ctrl+@"},
		"\x1f":    {"ctrl+_", "ctrl+-", "ctrl+/"},
		"\n":      {"shift+enter", "ctrl+j"},
		" ":       {" ", "space"},
		"y":       {"y", "'y'"},
		"Y":       {"Y", "shift+y"},
		"+":       {"+"},
		"한":       {"한"},
		"\x1bb":   {"alt+b", "M-b"},
		"\x1b\r":  {"alt+enter"},
		"\b":      {"ctrl+backspace"},
		"{A}":     {"up", "ArrowUp", "up arrow"},
		"{1;6C}":  {"ctrl+shift+right"},
		"{Z}":     {"shift+tab"},
		"{5~}":    {"Page Up", "page_up", "PgUp"},
		"{3;3~}":  {"alt+delete"},
		"\x1bOP":  {"F1"},
		"{24;2~}": {"shift+f12"},
	} {
		for _, name := range names {
			got, _ := s.KeyBytes(name)
			equal(t, name, string(got), csi(want))
		}
	}
	for _, name := range []string{"", "yes", "ctrl+", "f13", "hyper+a"} {
		if _, err := s.KeyBytes(name); err == nil || !strings.Contains(err.Error(), "enter, tab") {
			t.Errorf("%q: %v", name, err)
		}
	}
	got, _ := fed(10, 2, "{?1h}").KeyBytes("up")
	equal(t, "application cursor", string(got), "\x1bOA")
}

func TestPasteCannotBreakOut(t *testing.T) {
	const text = "a\r\nb\n\t한\x1b[201~\x1b\x1b[201~[201~\u009b201~\x03"
	const clean = "a\rb\r\t한[201~[201~[201~201~"
	equal(t, "plain", string(New(10, 2, 0).Paste(text)), clean)
	equal(t, "bracketed", string(fed(10, 2, "{?2004h}").Paste(text)), "\x1b[200~"+clean+"\x1b[201~")
}

func TestMouseReport(t *testing.T) {
	press := Mouse{Button: ansi.MouseLeft, X: 200, Y: 1}
	release := Mouse{Button: ansi.MouseLeft, Release: true}
	drag := Mouse{Button: ansi.MouseRight, Motion: true, Mod: Ctrl}
	for _, c := range []struct {
		modes string
		event Mouse
		want  string
	}{
		{"", press, ""},
		{"{?1000h}", press, "{M} \xe9\""},
		{"{?1000h}", release, "{M}#!!"},
		{"{?1000h}", Mouse{Button: ansi.MouseLeft, X: 300}, ""},
		{"{?9h}", release, ""},
		{"{?1000;1006h}", release, "{<0;1;1m}"},
		{"{?1000;1006h}", drag, ""},
		{"{?1002;1006h}", drag, "{<50;1;1M}"},
		{"{?1002;1006h}", Mouse{Motion: true}, ""},
		{"{?1003;1006h}", Mouse{Motion: true}, "{<35;1;1M}"},
		{"{?1003h}{?1003l}", press, ""},
	} {
		equal(t, c.modes, string(fed(10, 2, c.modes).Modes().MouseReport(c.event)), csi(c.want))
	}
}
