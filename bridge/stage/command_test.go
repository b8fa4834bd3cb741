package stage

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentzero/bridge/job"
	"agentzero/bridge/roster"
	"agentzero/bridge/testkit"
)

func isFish(program string) bool { return program == "fish" }

func TestCommandArrivesAsWritten(t *testing.T) {
	eachShell(t, func(t *testing.T, program string) {
		r := newShellRig(t, program, rigOptions{env: []string{"LANG=C", "LC_ALL=C"}})
		for _, text := range []string{
			"!! !$ a!b ^x^y", "a\tb\t", "\x01\x03\x04\x15\x1a\x1b[201~\x1e\x7f\r", "한글 삭제", "one\n\ntwo\n", `"$HOME" %s {a,b} * #`,
			strings.Repeat("x", 5000), strings.Repeat("long line ", 50000),
		} {
			r.expect("printf %s '"+text+"' >out", "", 0)
			if got := r.read("out"); got != text {
				t.Errorf("got %.60q, want %.60q", got, text)
			}
		}
		r.expect(`echo "hi!there" # it's a comment`, "hi!there", 0)
		r.expect("echo one\necho two\nsh -c 'exit 7'\n", "one\ntwo", 7)
		r.expect("printf 'no newline'", "no newline", 0)
		r.expect("echo 한글", "한글", 0)
		for _, broken := range []string{`echo 'open`, `echo "open`, "if true", "echo a |", "echo (", "-x"} {
			if s := r.run(broken); s.Source != job.SourceShell || !s.Failed {
				r.fail("%q: %+v", broken, s)
			}
		}
		if s := r.run("sleep 100 &"); s.Source != job.SourceShell {
			r.fail("%+v", s)
		}
		if !isFish(program) {
			r.expect("cat <<'END'\n\t!x $y\nEND", "        !x $y", 0)
		}
		r.refused("echo a\x00b", "NUL")
		r.refused(strings.Repeat("x", job.MaxCommand+1), "limit")
		r.refused(" \n", "empty")
	})
}

func TestCommandRunsAtTheTopLevelAndIsShown(t *testing.T) {
	eachShell(t, func(t *testing.T, program string) {
		r := newShellRig(t, program, rigOptions{})
		set, status := "declare kept=yes", "echo $?"
		if isFish(program) {
			set, status = "set kept yes", "echo $status"
		}
		r.expect(set, "", 0)
		r.expect("echo $kept", "yes", 0)
		r.expect("sh -c 'exit 3'", "", 3)
		r.expect(status, "3", 0)
		s := r.run("echo shown")
		r.ready()
		at, ok := r.tab.JobStart(s.Job)
		if text := r.tab.Screen().TextFrom(at); !ok || !strings.HasPrefix(text, "echo shown\nshown\n") {
			r.fail("from the job's start: %q", text)
		}
		if text := r.tab.Screen().Text(); strings.Contains(text, "__az") || strings.Contains(r.tab.Info().Title, "__az") {
			r.fail("our own line shows")
		}
	})
}

func TestAJobEndsWhateverItLeavesBehind(t *testing.T) {
	eachShell(t, func(t *testing.T, program string) {
		r := newShellRig(t, program, rigOptions{})
		for _, open := range []string{`\033]0;title`, `\033Pdata`, `\033_data`, `\033[1;`, `\033`, `\355\225`, `\033[?1049h`, `\033c`} {
			if s := r.run("printf '" + open + "'"); s.Source != job.SourceShell || s.Failed {
				r.fail("%s: %+v", open, s)
			}
		}
		if isFish(program) {
			return
		}
		r.expect("PS1='new> '; unset PROMPT_COMMAND precmd_functions; set -eu", "", 0)
		r.ready()
		r.keys("set -x\r")
		r.shows("new> set -x\n")
		r.state(roster.Idle)
		if s := r.run("echo traced"); !strings.HasSuffix(s.Summary, "\ntraced") || strings.Contains(s.Summary, "__az") {
			r.fail("%+v", s)
		}
	})
}

func TestMarksCannotBeForged(t *testing.T) {
	eachShell(t, func(t *testing.T, program string) {
		r := newShellRig(t, program, rigOptions{})
		r.expect(`printf '\033]133;D;0\007\033]133;D;0;\007\033]133;A;;x\007\033]133;B;;\007'; echo after; false`, "after", 1)
		nonce := r.run("echo $__az_nonce").Summary
		if len(nonce) < 20 {
			t.Fatalf("the nonce is %q", nonce)
		}
		found := r.run("env; sh -c 'cat /proc/$PPID/environ /proc/$PPID/cmdline'; grep -r '' " + r.stage.config.Load().RunDir)
		if strings.Contains(found.Summary, nonce) {
			t.Errorf("a child can find the nonce:\n%s", found.Summary)
		}
	})
}

func TestNoPagerHangsAJob(t *testing.T) {
	eachShell(t, func(t *testing.T, program string) {
		testkit.Program(t, "less")
		r := newShellRig(t, program, rigOptions{env: []string{"PAGER=less -S"}})
		r.expect("seq 500 >long; git init -q .; git add long; git config core.pager less", "", 0)
		for _, command := range []string{"git diff --cached", "less long", "seq 500 | less", "more long"} {
			if s := r.run(command); s.Source != job.SourceShell || !strings.Contains(s.Summary, "250\n") || !strings.Contains(s.Summary, "500") {
				r.fail("%s: %+v", command, s)
			}
		}
		r.ready()
		r.keys("echo \"[$PAGER][$GIT_PAGER][$LESS]\"\r")
		r.shows("[less -S][][]")
	})
}

func TestTheUsersLineIsNeverMixed(t *testing.T) {
	eachShell(t, func(t *testing.T, program string) {
		r := newShellRig(t, program, rigOptions{})
		r.ready()
		r.keys("ech")
		r.refused("true", "has not sent") // even before its echo
		r.shows("ech")
		r.keys("\x01") // the cursor goes back to the prompt
		r.refused("true", "has not sent")
		if err := r.tab.Press(t.Context(), "enter", ""); err == nil {
			t.Error("a tool sent the user's line")
		}
		r.keys("\x05\x7f\x7f\x7f")
		r.state(roster.Idle)
		r.expect("mkfifo gate", "", 0)

		r.send("echo waiting; cat gate")
		r.shows("\nwaiting")
		r.keys("echo ahead")
		r.write("gate", "")
		r.next(job.Ended)
		r.state(roster.Typing)
		r.refused("true", "has not sent")
		r.keys("; cat gate\r")
		r.shows("\nahead")
		r.refused("true", "busy")
		r.write("gate", "")
		r.state(roster.Idle)
		r.expect("echo mine", "mine", 0)
	})
}

// The shell has the last word, for a line that no key of the user's accounts for.
func TestTheShellRefusesWhenItHoldsALine(t *testing.T) {
	t.Parallel()
	r := newShellRig(t, "zsh", rigOptions{})
	r.expect("print -z 'echo pushed'", "", 0)
	if s := r.run("echo ours"); s.Source != job.SourceUnsent || !strings.Contains(s.Summary, "has not sent") {
		r.fail("%+v", s)
	}
	r.keys("\r")
	r.shows("\npushed")
}

func TestAnEnterThatRunsNothing(t *testing.T) {
	eachShell(t, func(t *testing.T, program string) {
		r := newShellRig(t, program, rigOptions{})
		for _, keys := range []string{"\r", "\x03"} {
			r.ready()
			r.tab.Settle(t.Context(), patience) // zsh holds back a Ctrl+C that comes while it starts its editor
			r.keys(keys)
			r.sync()
			r.state(roster.Idle)
			r.expect("echo next", "next", 0)
		}
		r.ready()
		r.keys("echo 'open\r")
		r.tab.Settle(t.Context(), patience)
		r.refused("true", "open another tab")
		r.keys("\x03")
		r.state(roster.Idle)
		r.expect("echo next", "next", 0)
	})
}

func TestStartUpFilesKeepWorking(t *testing.T) {
	files := map[string]string{
		".bashrc": `set -auo vi; set -o noclobber; alias hi='echo "it'\''s me"' eval=false; PATH=/usr/bin:/bin
			greet() { :; }; trap 'echo "$BASH_COMMAND" >>~/debug' DEBUG
			PROMPT_COMMAND='echo $? >>~/hook; PS1="mine> ";'`,
		".zshenv": "ZDOTDIR=~/z",
		"z/.zshrc": `bindkey -v; setopt nounset noclobber ksharrays; alias hi='echo "it'\''s me"'; PATH=/usr/bin:/bin
			greet() { echo $? >>|~/hook }; precmd_functions=(greet); PS1='mine> '; RPS1=right`,
		".config/fish/config.fish": `fish_vi_key_bindings; abbr -a hi2 ls; function hi; echo "it's me"; end; set PATH /usr/bin /bin
			function greet; end; function fish_prompt; echo $status >>~/hook; echo 'mine> '; end`,
	}
	eachShell(t, func(t *testing.T, program string) {
		r := newShellRig(t, program, rigOptions{files: files})
		r.expect("hi", "it's me", 0)
		r.expect("sh -c 'exit 5'", "", 5)
		r.ready()
		r.shows("mine> hi")
		if !strings.HasSuffix(r.read("hook"), "5\n") {
			t.Errorf("the user's hook saw %q", r.read("hook"))
		}
		r.keys("echo x\x1b")
		r.shows("echo x")
		if isFish(program) {
			r.shows("[N]")
		}
		r.keys("dd") // an empty line, in command mode
		r.state(roster.Idle)
		r.expect("mkdir 폴더; cd 폴더; export GIT_DIR=x", "", 0)

		facts := r.tab.Facts()
		if facts.Shell != filepath.Base(program) || facts.Dir != filepath.Join(r.home, "폴더") || facts.Path != "/usr/bin:/bin:"+r.home+"/data/bin" ||
			!slices.Contains(facts.Functions, "greet") || !slices.Contains(facts.Env, "GIT_DIR") || slices.Contains(facts.Env, "GIT_PAGER") {
			t.Errorf("facts: %+v", facts)
		}
		switch facts.Shell {
		case "fish":
			if !slices.Equal(facts.Globals, []string{"hi2"}) || slices.Contains(facts.Functions, "ls") {
				t.Errorf("facts: %+v", facts)
			}
			return
		case "bash":
			if !strings.Contains(r.read("debug"), "mkdir 폴더") {
				t.Error("the DEBUG trap did not see the command")
			}
			r.expect("source ~/.bashrc", "", 0)
		case "zsh":
			r.expect("source $ZDOTDIR/.zshrc", "", 0)
		}
		if facts.Aliases["hi"] != `echo "it's me"` {
			t.Errorf("aliases: %q", facts.Aliases)
		}
		r.expect("hi", "it's me", 0)
	})
}

func TestAShellWithNoLineEditor(t *testing.T) {
	t.Parallel()
	for program, off := range map[string]string{"bash": "set +o emacs", "zsh": "unsetopt zle"} {
		r := newShellRig(t, program, rigOptions{})
		r.expect(off, "", 0)
		r.expect("echo still", "still", 0)
	}
}

func TestInterrupt(t *testing.T) {
	eachShell(t, func(t *testing.T, program string) {
		r := newShellRig(t, program, rigOptions{})
		r.send("sh -c 'echo st''arted; exec sleep 100'")
		r.shows("started")
		r.refused("true", "busy")
		r.tab.Interrupt()
		if s := r.next(job.Ended); s.Source != job.SourceShell || *s.ExitCode != 130 {
			r.fail("%+v", s)
		}
	})
}

func TestCancelWithdrawsAQueuedCommand(t *testing.T) {
	t.Parallel()
	r := newShellRig(t, "bash", rigOptions{files: map[string]string{".bashrc": "mkfifo gate; echo held; cat gate"}})
	ctx, cancel := context.WithCancel(t.Context())
	if err := r.try(ctx, job.Order{Text: "touch typed"}); err != nil {
		t.Fatal(err)
	}
	cancel()
	if s := r.next(job.Ended); s.Source != job.SourceUnsent {
		t.Errorf("%+v", s)
	}
	if err := r.try(ctx, job.Order{Text: "touch typed"}); err == nil {
		t.Error("a cancelled order was accepted")
	}
	r.shows("held")
	r.write("gate", "")
	r.expect("test -e typed", "", 1)
}

func TestLongOutputKeepsHeadAndTail(t *testing.T) {
	t.Parallel()
	r := newShellRig(t, "bash", rigOptions{})
	s := r.run("seq 300000")
	if len(s.Summary) > job.MaxOutput+200 || !strings.HasPrefix(s.Summary, "1\n2\n") || !strings.HasSuffix(s.Summary, "\n300000") {
		t.Errorf("%d bytes: %.20q … %q", len(s.Summary), s.Summary, s.Summary[len(s.Summary)-20:])
	}
}

func TestManyJobsEachEndOnce(t *testing.T) {
	eachShell(t, func(t *testing.T, program string) {
		r := newShellRig(t, program, rigOptions{})
		for i := range 100 {
			r.expect(fmt.Sprint("echo ", i), fmt.Sprint(i), 0)
		}
	})
}
