package peer

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// layouts put a CLI's input box under its transcript, with no title and no OSC 7501.
var layouts = map[string]func(above, below string) string{
	"claude": func(above, below string) string {
		rule := strings.Repeat("─", 40)
		return above + "\n\n" + rule + "\n❯ \n" + rule + "\n  " + below + "\x1b[2A\r\x1b[2C"
	},
	"codex": func(above, _ string) string { return above + "\n\n› \n\n  90% context left\x1b[2A\r\x1b[2C" },
	"opencode": func(above, below string) string {
		return above + "\n\n  ┃\n  ┃  Build · mock\n  ╹" + strings.Repeat("▀", 40) + "\n  " + below + "\x1b[3A\r\x1b[5C"
	},
	Generic: func(above, _ string) string { return above + "\n> " },
}

const wipe = bracketed + "\x1b[H\x1b[J"

func TestAQuotedHintIsNoHint(t *testing.T) {
	for _, c := range []struct{ profile, working, footer, reply string }{
		{"claude", "✻ Thinking… (esc to interrupt)", "", "● It shows:\n\n  ✻ Thinking… (esc to interrupt)"},
		{"claude", "● Earlier.", "esc to interrupt", "● Press esc to interrupt"},
		{"codex", "• Working (3s • esc to interrupt)", "", "• It shows (esc to interrupt)\n  • Working (3s • esc to interrupt)"},
		{"opencode", "", "esc interrupt", "     esc interrupt"},
		{Generic, "Thinking (esc to interrupt)", "", "While I work you can press esc to interrupt"},
		{Generic, "Thinking... ctrl+c to cancel", "", `It says "Thinking (esc to interrupt)" there.`},
		{Generic, "⠋ esc to stop · 12 tokens", "", "Use esc to interrupt me."},
	} {
		t.Run(c.profile, func(t *testing.T) {
			draw := layouts[c.profile]
			d := start(t, c.profile, wipe+draw("Hello", ""))
			d.onWrite = func(text string) string {
				if text == "\r" {
					return wipe + draw(c.working, c.footer)
				}
				return ""
			}
			d.send(1, "go")
			d.wait(time.Minute)
			d.wantOpen()
			d.print(wipe + draw(c.reply, ""))
			d.wait(5 * time.Second)
			if len(d.ends) != 1 || d.ends[0].Failed {
				t.Errorf("after %q: %+v", c.reply, d.ends)
			}
		})
	}
}

func TestASpinnerWithAClockIsWork(t *testing.T) {
	for profile, draw := range layouts {
		t.Run(profile, func(t *testing.T) {
			d := start(t, profile, wipe+draw("Hello", ""))
			d.send(1, "run the tests")
			d.wait(400 * time.Millisecond)
			for second := range 60 {
				d.print(wipe + draw(fmt.Sprintf("✻ %ds", second), ""))
				d.wait(time.Second)
			}
			d.wantOpen()
			d.print(wipe + draw("✻ Worked for 60s", ""))
			d.wait(5 * time.Second)
			if len(d.ends) != 1 || d.ends[0].Failed {
				t.Errorf("got %+v", d.ends)
			}
		})
	}
}

func TestOurHookYieldsToTheUsersOwn(t *testing.T) {
	home, other := t.TempDir(), t.TempDir()
	if err := writeIfChanged(other+"/work.config.toml", []byte(`notify = ["mine"]`)); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		line, env string
		ours      bool
	}{{"codex", "", true}, {"codex", "CODEX_HOME=" + other, false}, {`codex -c 'notify=["mine"]'`, "", false}} {
		p, ok := New("codex").Yielding(c.line, home, home, []string{c.env})
		if args := strings.Join(p.Args, " "); !ok || p.Hooks != c.ours || strings.Contains(args, "notify") != c.ours || !strings.Contains(args, "mcp_servers") {
			t.Errorf("%+v: got %q", c, args)
		}
	}
}
