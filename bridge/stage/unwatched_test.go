package stage

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"agentzero/bridge/job"
	"agentzero/bridge/roster"
	"agentzero/bridge/testkit"
)

func TestAJobsEnvironmentIsForNobodyWatching(t *testing.T) {
	eachShell(t, func(t *testing.T, program string) {
		testkit.Program(t, "vim")
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
		}))
		defer server.Close()
		r := newShellRig(t, program, rigOptions{
			env:   []string{"EDITOR=vim", "GIT_CONFIG_PARAMETERS='user.name=Ann'"},
			files: map[string]string{"repo/보고서.md": "", ".gitconfig": "[user]\nemail=a@b.c\n[core]\neditor=vim\n[sequence]\neditor=vim"},
		})
		r.expect("cd repo; git init -q; git status --short", "?? 보고서.md", 0)
		r.expect("git add .; git commit -qm first; git commit -q --amend; git log --format='%an %s'", "Ann first", 0)
		for command, want := range map[string]string{
			"git rebase -i --root":        "Successfully",
			"git commit --allow-empty":    "empty commit message",
			"git ls-remote " + server.URL: "prompts disabled",
			"$EDITOR x || echo failed":    "failed",
		} {
			if s := r.run(command); s.Source != job.SourceShell || !strings.Contains(s.Summary, want) {
				r.fail("%s: %+v", command, s)
			}
		}
		r.ready()
		r.keys("echo \"[$EDITOR][$GIT_EDITOR][$GIT_CONFIG_PARAMETERS]\"\r")
		r.shows("[vim][]['user.name=Ann']")
	})
}

func TestOutputThatIsNotUTF8SaysSo(t *testing.T) {
	t.Parallel()
	r := newShellRig(t, "bash", rigOptions{files: map[string]string{
		"euc-kr": "\xba\xb8\xb0\xed\xbc\xad\n", "latin-1": "caf\xe9", "utf-16": "\xff\xfea\x00\n\x00", "utf-8": "보고서 \uFFFD\n",
	}})
	for _, name := range []string{"euc-kr", "latin-1", "utf-16"} {
		if s := r.run("cat " + name); !strings.Contains(s.Summary, "not UTF-8") || strings.Contains(s.Summary, "보고서") {
			r.fail("%s: %+v", name, s)
		}
	}
	r.expect("cat utf-8", "보고서 \uFFFD", 0)
}

const rawPython = "import os, select, sys, time, tty; tty.setcbreak(0); "

func TestAJobThatWaitsForTheKeyboardAsks(t *testing.T) {
	t.Parallel()
	const menu = `Pick one\n> red\n  blue\n`
	for name, c := range map[string]struct{ program, command, shows, keys string }{
		"a menu":               {"bash", `bash -c 'printf "\e[?25l` + menu + `"; read -rsn1'`, "> red\n  blue", "x"},
		"a menu in select":     {"python3", `python3 -c '` + rawPython + `print("` + menu + `"); select.select([0], [], []); os.read(0, 1)'`, "> red\n  blue", "x"},
		"a menu in poll":       {"python3", `python3 -c '` + rawPython + `print("` + menu + `"); p = select.poll(); p.register(0, 1); p.poll(); os.read(0, 1)'`, "> red\n  blue", "x"},
		"a menu in epoll":      {"node", `node -e 'console.log("` + menu + `"); process.stdin.setRawMode(true).on("data", () => process.exit())'`, "> red\n  blue", "x"},
		"a menu like a prompt": {"bash", `bash -c 'printf "\e[?25l\e[?2004h` + menu + `> "; read -rsn1'`, "> red\n  blue", "x"},
		"an editor":            {"vim", "vim -u NONE notes", "some notes", ":q\r"},
		"a pager":              {"less", "env LESS= less notes", "some notes", "q"},
		"one that redraws":     {"bash", `bash -c 'printf "\e[?1049h"; stty -icanon; until read -t 0.1; do printf "\e[Hload $SECONDS"; done'`, "load", "\r"},
		"nothing at all":       {"cat", "cat", "printed nothing", "\x04"},
		"later, in silence":    {"cat", "echo begun; sleep 1.5; cat | sort", "begun", "\x04"},
	} {
		t.Run(name, func(t *testing.T) {
			eachShell(t, func(t *testing.T, program string) {
				needsKernel(t)
				testkit.Program(t, c.program)
				r := newShellRig(t, program, rigOptions{files: map[string]string{"notes": "some notes\n"}})
				r.send(c.command)
				s := r.next(job.Blocked)
				for !strings.Contains(s.Summary, c.shows) { // on a slow machine it may have been drawn in part
					r.shows(c.shows)
					r.press("esc", "")
					r.next(job.Resumed)
					s = r.next(job.Blocked)
				}
				if s.ForUser {
					r.fail("%+v", s)
				}
				r.press("", c.keys)
				r.next(job.Resumed)
				if s := r.next(job.Ended); s.Source != job.SourceShell || s.Failed {
					r.fail("%+v", s)
				}
				r.expect("echo next", "next", 0)
			})
		})
	}
}

func TestAJobThatWorksInSilenceDoesNotAsk(t *testing.T) {
	t.Parallel()
	needsKernel(t)
	for name, command := range map[string]string{
		"a hidden cursor": `printf '\e[?25lworking\n'; sleep 2.5`,
		"a timer":         `node -e 'setTimeout(() => {}, 2500)'`,
		"raw and asleep":  `python3 -c '` + rawPython + `time.sleep(2.5)'`,
		"a relay":         `python3 -c '` + rawPython + `import socket; a, b = socket.socketpair(); select.select([0, a], [], [], 2.5)'`,
		"a relay by pipe": `sleep 2.5 | python3 -c 'import select; select.select([0, open("/dev/tty")], [], [])'`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testkit.Program(t, "node")
			r := newShellRig(t, "bash", rigOptions{})
			if s := r.run(command); s.Source != job.SourceShell || s.Failed {
				r.fail("%+v", s)
			}
		})
	}
}

func TestABackgroundJobThatNeverStartsEnds(t *testing.T) {
	t.Parallel()
	r := newShellRig(t, "bash", rigOptions{files: map[string]string{".bashrc": "mkfifo gate; cat gate"}})
	if err := r.try(t.Context(), job.Order{Text: "touch ran", Background: true}); err != nil {
		t.Fatal(err)
	}
	if s := r.next(job.Ended); s.Source != job.SourceUnsent {
		r.fail("%+v", s)
	}
	r.write("gate", "")
	r.state(roster.Idle)
	r.expect("test -e ran", "", 1)
}
