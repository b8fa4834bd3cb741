//go:build unix

package stage

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentzero/bridge/job"
	"agentzero/bridge/roster"
	"agentzero/bridge/testkit"
)

// newFarRig is a stage whose ssh reaches a host with that login shell, and these files in its home.
func newFarRig(t *testing.T, near, shell string, files map[string]string) (*shellRig, *testkit.Far) {
	t.Parallel()
	far := testkit.SSHDWith(t, shell)
	_ = os.MkdirAll(far.Home+"/.local/share/fish/generated_completions", 0o700) // or fish reads every manual page
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(far.Home, name), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return newStageRig(t, near, rigOptions{adjust: func(c *Config) { c.Env[1] = "PATH=" + far.Bin + ":" + os.Getenv("PATH") }}), far
}

const farProfile = "export LANG=C.UTF-8 HISTFILE=~/history SAVEHIST=99 HISTSIZE=99; alias hello='echo from the profile'\n"

var farFiles = map[string]string{".bash_profile": farProfile, ".zshrc": farProfile, "bin/mktemp": "#!/bin/sh\nmkdir ~/temporary && echo ~/temporary\n"}

func TestJobsOverSSHEndExactly(t *testing.T) {
	for _, shell := range []string{"bash", "zsh"} {
		t.Run(shell, func(t *testing.T) {
			r, far := newFarRig(t, "bash", shell, farFiles)
			r.tab = r.open(roster.TabSpec{Profile: "shell", Command: "ssh far"})
			r.expect("hello", "from the profile", 0)
			r.expect("(exit 7)", "", 7)
			r.expect("printf 'me@far:~$ '; sleep 3; echo 한글; false", "me@far:~$ 한글", 1)
			r.expect("cat <<'END'\n!! a,b\\n\t%s $x \\c\nEND", "!! a,b\\n        %s $x \\c", 0)
			r.expect("echo "+strings.Repeat("long ", 4000)+"| wc -w", "4000", 0)
			r.expect("set -e; echo $PAGER; false; echo not", "cat", 1)
			r.expect("false || exit 3", "", 3)
			r.expect("mkdir 'a;b' && cd 'a;b'; env | grep -c '__az\\|AGENTZERO'", "0", 1)
			if info, facts := r.tab.Info(), r.tab.Facts(); info.OwnPrompt || info.Host != "far" || info.Running != "ssh far" || facts.Shell != "" || facts.Dir != r.home || facts.HostDir != far.Home+"/a?b" {
				r.fail("%+v", facts)
			}

			r.send(`sh -c 'printf "up%s\n" 1; exec sleep 600'`)
			r.shows("up1")
			r.tab.Interrupt()
			if s := r.next(job.Ended); s.ExitCode == nil || *s.ExitCode != 130 {
				r.fail("%+v", s)
			}
			r.send(`sh -c 'printf "Go on? [y/N] "; read a; echo "$a"'`)
			r.next(job.Blocked)
			r.press("enter", "y")
			r.next(job.Resumed)
			r.ends(job.SourceShell, "y")

			r.ready()
			r.keys("echo mine; (exit 4)\r")
			r.until("failed", func(info roster.Tab) bool { return info.Failure.Status == 4 })
			if text := r.tab.Screen().Tail(1000); strings.Contains(text, "__az_begin") {
				r.fail("our line is shown")
			}
			if s := r.run("exit 5"); s.Source != job.SourceExit || *s.ExitCode != 5 {
				r.fail("%+v", s)
			}
			entries, _ := os.ReadDir(far.Home)
			for _, e := range entries {
				if !slices.Contains([]string{".bash_profile", ".zshrc", "bin", "a;b", "history", ".zcompdump", ".local"}, e.Name()) {
					t.Errorf("%s was left on the host", e.Name())
				}
			}
			if history, _ := os.ReadFile(far.Home + "/history"); strings.Contains(string(history), "__az") || !strings.Contains(string(history), "echo mine") {
				t.Errorf("the history there holds %s", history)
			}
		})
	}
}

func TestSSHThatIsTypedNests(t *testing.T) {
	for _, near := range []string{"bash", "zsh", "fish"} {
		t.Run(near, func(t *testing.T) {
			r, far := newFarRig(t, near, "bash", farFiles)
			r.tab = r.open(roster.TabSpec{})
			r.expect("ssh far -q 'echo $HOME; exit 9'", far.Home, 9)
			if slices.Contains(r.tab.Facts().Functions, "ssh") {
				r.fail("the policy would take our ssh for a function of the user's")
			}
			r.ready()
			r.keys("ssh -q far -o Compression=no\r")
			r.until("on the host", func(info roster.Tab) bool { return info.Host == "far" && info.State == roster.Idle })
			r.expect(`echo "$HOME"; (exit 2)`, far.Home, 2)
			r.ready()
			if err := r.try(r.Context(), job.Order{Text: "ls", OwnPrompt: true}); err == nil {
				r.fail("a command that was judged for this machine went to the other")
			}
			if s := r.run("exit 6"); s.Source != job.SourceShell || *s.ExitCode != 6 {
				r.fail("%+v", s)
			}
			r.expect(`echo "$HOME"`, r.home, 0)

			if s := r.run("ssh far"); s.ExitCode != nil || !strings.Contains(s.Summary, "now a shell on far") {
				r.fail("%+v", s)
			}
			r.send("printf 'up%s\\n' 1; sleep 600")
			r.shows("up1")
			far.Drop()
			if s := r.next(job.Ended); *s.ExitCode != 255 {
				r.fail("%+v", s)
			}
			if r.expect(`echo "$HOME"`, r.home, 0); r.tab.Facts().Shell != near || r.tab.Info().Host != "" {
				r.fail("%+v", r.tab.Facts())
			}
		})
	}
}

func TestOtherHostsFallBackToTheGuess(t *testing.T) {
	for name, c := range map[string]struct {
		shell string
		files map[string]string
	}{
		"dash":      {"dash", nil},
		"fish":      {"fish", nil},
		"no gzip":   {"bash", map[string]string{"bin/gzip": "#!/bin/sh\nexit 127\n"}},
		"no mktemp": {"bash", map[string]string{"bin/mktemp": "#!/bin/sh\nexit 1\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			r, far := newFarRig(t, "bash", c.shell, c.files)
			r.tab = r.open(roster.TabSpec{Profile: "shell", Command: "ssh far"})
			r.send(`echo "$HOME"`)
			if r.ends(job.SourceQuiet, far.Home); r.read("data/ssh-plain") != "" {
				r.fail("the host was put on the list")
			}
		})
	}
}

func TestAHostWithNoShIsConnectedToAgainPlainly(t *testing.T) {
	router := filepath.Join(t.TempDir(), "router")
	if err := os.WriteFile(router, []byte(`#!/bin/sh
[ "$1" != -c ] || { echo "'${2%% *}' is not recognized as an internal or external command"; exit 1; }
while printf 'router# ' && read -r line; do echo "ok $line"; done
`), 0o700); err != nil {
		t.Fatal(err)
	}
	r, _ := newFarRig(t, "bash", router, nil)
	r.tab = r.open(roster.TabSpec{Profile: "shell", Command: "ssh far"})
	r.shows("router#")
	r.send("show version")
	if r.ends(job.SourceQuiet, "ok show version"); r.read("data/ssh-plain") != "far\n" {
		r.fail("the list holds %q", r.read("data/ssh-plain"))
	}
}

func TestAPromptInsideAJobOverSSHIsStillGuessed(t *testing.T) {
	r, _ := newFarRig(t, "bash", "bash", farFiles)
	r.tab = r.open(roster.TabSpec{Profile: "shell", Command: "ssh far"})
	r.send("python3 -q")
	r.ends(job.SourceQuiet, ">>>")
	r.send("print(6 * 7)")
	r.ends(job.SourceQuiet, "42")
	if s := r.run("exit(3)"); s.Source != job.SourceShell || *s.ExitCode != 3 {
		r.fail("%+v", s)
	}
	r.expect("echo back", "back", 0)
}
