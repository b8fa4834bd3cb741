package stage

import (
	"strings"
	"testing"
	"time"

	"agentzero/bridge/job"
	"agentzero/bridge/roster"
	"agentzero/bridge/screen"
)

// viKeys are start-up files under which an Esc in a stray reply changes the editor's mode.
var viKeys = map[string]string{".bashrc": "set -o vi", ".zshrc": "bindkey -v", ".config/fish/config.fish": "fish_vi_key_bindings"}

func TestAReplyThatNobodyReadsIsNotTheUsersLine(t *testing.T) {
	for name, files := range map[string]map[string]string{"emacs": nil, "vi": viKeys} {
		t.Run(name, func(t *testing.T) {
			eachShell(t, func(t *testing.T, program string) {
				r := newShellRig(t, program, rigOptions{files: files})
				for _, command := range []string{
					`printf '\033[c'`,
					`printf '\033[6n\033]11;?\007\033Z'; sleep 0.2`,
					`cat /bin/ls`,
					`sh -c 'stty -icanon -echo; printf "\033[c"; sleep 0.3; stty icanon echo'`, // it could have read it
				} {
					r.run(command)
					r.expect("echo next", "next", 0)
				}
				r.ready()
				r.keys(`printf 'do''ne\033[c\n'` + "\r")
				r.shows("\ndone")
				r.state(roster.Idle)
				r.expect("echo next", "next", 0)
			})
		})
	}
}

func TestTheModesOfADeadProgramArePutBack(t *testing.T) {
	const dies = `sh -c 'printf "\033[?1003h\033[?1006h\033[?1004h\033[?25l\033[?1049h\033(0\033[2;5r\033[?7l"; kill -9 $$'`
	eachShell(t, func(t *testing.T, program string) {
		r := newShellRig(t, program, rigOptions{})
		for _, run := range []func(){
			func() { r.run(dies) },
			func() {
				r.keys(dies + "\r")
				r.until("failed", func(t roster.Tab) bool { return t.Failure.Status != 0 })
			},
		} {
			run()
			r.ready()
			if m := r.tab.Screen().Modes(); m.Mouse != screen.MouseOff || m.Focus || m.HideCursor || m.AltScreen {
				r.fail("%+v", m)
			}
			r.tab.Report([]byte("\x1b[<35;10;5M")) // from a view that has yet to see that
			r.expect("echo next", "next", 0)
			if text := r.tab.Screen().Tail(100); strings.Contains(text, "35;10") {
				r.fail("the report was typed")
			}
			r.ready()
		}
	})
}

func TestReportsThatADeadProgramLeftUnreadAreDropped(t *testing.T) {
	eachShell(t, func(t *testing.T, program string) {
		r := newShellRig(t, program, rigOptions{})
		r.expect("mkfifo gate", "", 0)
		if err := r.try(t.Context(), job.Order{Text: `sh -c 'stty -icanon -echo; printf "\033[?1003h\033[?1006hup\n"; cat gate; kill -9 $$'`}); err != nil {
			t.Fatal(err)
		}
		r.shows("\nup")
		r.tab.Report([]byte("\x1b[<35;10;5M\x1b[<35;11;5M"))
		r.sync()
		r.write("gate", "")
		r.next(job.Ended)
		r.expect("echo next", "next", 0)
	})
}

// A Ctrl+C may land anywhere in the shell's hooks.
func TestCtrlCAtAnyMomentLeavesTheTabUsable(t *testing.T) {
	eachShell(t, func(t *testing.T, program string) {
		r := newShellRig(t, program, rigOptions{})
		for i := range 24 {
			r.ready()
			r.send("sleep 0.005")
			time.Sleep(time.Duration(i) * 700 * time.Microsecond)
			r.keys("\x03")
			r.sync()
			r.next(job.Ended)
			r.until("free", func(t roster.Tab) bool { return t.State == roster.Idle && t.OwnPrompt })
			r.expect("true", "", 0)
		}
		r.ready()
		r.keys("echo \"[$GIT_PAGER$EDITOR]\"\r")
		r.shows("\n[]")
	})
}
