package stage

import (
	"fmt"
	"strings"
	"testing"

	"agentzero/bridge/job"
	"agentzero/bridge/roster"
)

// ending is a command that would end or spoil a shell if it were typed.
type ending struct {
	command, output string
	status          int
}

func TestNoCommandOfTheModelsEndsTheShell(t *testing.T) {
	eachShell(t, func(t *testing.T, program string) {
		r := newShellRig(t, program, rigOptions{files: map[string]string{"strict.sh": "set -e\nfalse\necho on", "leave.sh": "exit 6\n"}})
		endings, pid := []ending{
			{"exit 3", "", 3},
			{"echo a; false || exit 4; echo on", "a", 4},
		}, "echo $fish_pid"
		if !isFish(program) {
			pid, endings = "echo $$", append(endings, []ending{
				{"set -euo pipefail; echo ok", "ok", 0},
				{"false; echo $unset; false | true", "", 0},
				{"set -e; sh -c 'exit 7'; echo on", "", 7},
				{"set -e\nf() { false; echo on; }\nf\necho on", "", 1},
				{"set -e; false || echo spared; (exit 2); echo on", "spared", 2},
				{"set -e; false && true", "", 1},
				{"(set -e; false; echo on); (exit 5); echo $? $(exit 1; echo on)", "5", 0},
				{"source ./strict.sh; echo on", "", 1},
				{"source ./leave.sh; echo on", "", 6},
				{"while read -r line; do false; exit; done <leave.sh", "", 1},
				{"true; logout", "", 0},
				{"exec >log 2>&1 </dev/null; echo hidden", "", 0},
				{"set -Cf; trap '' INT; trap 'echo trapped' ERR; stty raw -echo", "", 0},
				{"false; echo x >log; echo l*g; stty -a | grep -ow -- -icanon; trap >log; grep \"'' .*INT\" log", "log", 1},
			}...)
		}
		before := r.run(pid).Summary
		for _, e := range endings {
			r.expect(e.command, e.output, e.status)
			r.expect("echo one; echo two", "one\ntwo", 0)
		}
		if !isFish(program) {
			r.run("set -eux; false")
			for i, command := range []string{"set -e; sh -c 'echo go$0; exec sleep 100' 0", "sh -c 'echo go$0; exec sleep 100' 1", "echo go$((2)); while :; do :; done"} {
				r.send(command + "; echo on")
				r.shows(fmt.Sprint("go", i))
				r.tab.Interrupt()
				if s := r.next(job.Ended); *s.ExitCode != 130 || strings.HasSuffix(s.Summary, "on") {
					r.fail("%s: %+v", command, s)
				}
			}
		}
		r.expect(pid, before, 0)
		r.ready()
		r.keys("exit\r") // the user's own still does
		r.state(roster.Exited)
	})
}

func TestTheUsersOwnOptionsAndTrapsStay(t *testing.T) {
	t.Parallel()
	const rc = "set -o pipefail; trap 'echo mine >>~/trapped' ERR"
	for _, program := range []string{"bash", "zsh"} {
		r := newShellRig(t, program, rigOptions{files: map[string]string{".bashrc": rc, ".zshrc": rc}})
		r.expect("set +o pipefail; set -e; false", "", 1)
		r.ready()
		r.keys("stty intr ^T; : >trapped; false | true; echo \"[$? $(cat trapped)]\"\r")
		r.shows("[1 mine]")
		r.state(roster.Idle)
		r.expect("true", "", 0)
		r.expect("stty -a | grep -o 'intr = ^T'", "intr = ^T", 0)
		r.ready()
		r.keys("set -e; echo str''ict\r")
		r.shows("\nstrict")
		r.state(roster.Idle)
		r.expect("false; echo on", "", 1)
		r.expect("false && true", "", 1)
		r.expect("echo $- | grep -c e", "1", 0)
	}
}

func TestAShellThatEndsAllTheSameIsReplaced(t *testing.T) {
	eachShell(t, func(t *testing.T, program string) {
		r := newShellRig(t, program, rigOptions{})
		commands := []string{"exec sh -c 'exit 4'", `sh -c 'printf "\033[?1049h"; kill -9 $PPID'`}
		if !isFish(program) {
			commands = append(commands, "set -eu; echo $unset")
		}
		r.expect("mkdir sub; cd sub", "", 0)
		for _, command := range commands {
			if s := r.run(command); s.Source != job.SourceExit || !s.Failed || !strings.Contains(s.Summary, "starts a new one") {
				r.fail("%s: %+v", command, s)
			}
			r.expect("pwd", r.home+"/sub", 0)
		}
		r.run("rmdir $PWD; exec true")
		r.expect("pwd", r.home, 0)
		if isFish(program) { // it says that the command is over before it goes
			r.write("leave.fish", "function leave; exit 9; end")
			r.run("source leave.fish; leave")
			r.shows("status 9]")
			r.expect("echo next", "next", 0)
		}
	})
}

func TestAScriptsExitEndsTheTab(t *testing.T) {
	eachShell(t, func(t *testing.T, program string) {
		r := newShellRig(t, program, rigOptions{})
		if err := r.try(t.Context(), job.Order{Text: "exit 4"}); err != nil {
			t.Fatal(err)
		}
		if s := r.next(job.Ended); s.Source != job.SourceExit && !isFish(program) || *s.ExitCode != 4 || !s.Failed {
			r.fail("%+v", s)
		}
		r.state(roster.Exited)
		r.refused("true", "has exited")
	})
}
