package stage

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentzero/bridge/job"
	"agentzero/bridge/roster"
	"agentzero/bridge/screen"
)

func TestNames(t *testing.T) {
	t.Parallel()
	r := newShellRig(t, "sh", rigOptions{})
	second := r.open(roster.TabSpec{})
	if r.tab.Name() != "shell" || second.Name() != "shell2" {
		t.Errorf("%s, %s", r.tab.Name(), second.Name())
	}
	for _, name := range []string{"SHELL", "", "a\nb", strings.Repeat("x", 65)} {
		if r.stage.RenameTab(second.ID(), name) == nil {
			t.Errorf("renamed to %q", name)
		}
	}
	if err := r.stage.RenameTab(second.ID(), " 빌드 Log "); err != nil {
		t.Fatal(err)
	}
	if found, _ := r.stage.Tab("빌드 log"); found != second {
		t.Error("a name is not matched in any case")
	}
	if _, err := r.stage.Tab("nope"); err == nil || !strings.Contains(err.Error(), "shell, 빌드 Log") {
		t.Errorf("%v", err)
	}
	if err := r.stage.RenameWorkspace(r.space, "api"); err != nil {
		t.Fatal(err)
	}
	if all := r.stage.Workspaces(); len(all) != 1 || all[0].Name != "api" || len(all[0].Tabs) != 2 || all[0].Tabs[1].Spec.Name != "빌드 Log" {
		t.Errorf("%+v", all)
	}
}

func TestWhatCannotOpenSaysWhy(t *testing.T) {
	t.Parallel()
	r := newShellRig(t, "sh", rigOptions{files: map[string]string{"broken": "\x00"}})
	if _, err := r.stage.OpenWorkspace("", r.home+"/missing"); err == nil || !strings.Contains(err.Error(), "no folder") {
		t.Errorf("%v", err)
	}
	for why, spec := range map[string]roster.TabSpec{
		"no folder":       {Dir: "missing"},
		"already a tab":   {Name: "Shell"},
		"not installed":   {Profile: "shell", Command: "no-such-program x"},
		"could not start": {Profile: "shell", Command: "./broken"},
	} {
		spec.Workspace = r.space
		if _, err := r.stage.OpenTab(spec); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%+v: %v", spec, err)
		}
	}
	for range MaxTabs - 1 {
		r.open(roster.TabSpec{Profile: "shell", Command: "true"})
	}
	if _, err := r.stage.OpenTab(roster.TabSpec{Workspace: r.space}); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("%v", err)
	}
	r.stage.Close()
	if _, err := r.stage.OpenWorkspace("", r.home); !errors.Is(err, ErrClosed) {
		t.Errorf("%v", err)
	}
}

func TestATabOpensWithNowhereToWrite(t *testing.T) {
	t.Parallel()
	r := newStageRig(t, "bash", rigOptions{})
	if err := os.RemoveAll(r.stage.config.Load().RunDir); err != nil {
		t.Fatal(err)
	}
	r.tab = r.open(roster.TabSpec{})
	r.expectQuiet("echo works", "works")
}

func TestAFolderThatGoesAway(t *testing.T) {
	eachShell(t, func(t *testing.T, program string) {
		r := newShellRig(t, program, rigOptions{})
		r.expect("mkdir gone; cd gone; rmdir ../gone", "", 0)
		r.expect("echo here", "here", 0)
	})
}

func TestClosingEndsTheJob(t *testing.T) {
	t.Parallel()
	for name, closeIt := range map[string]func(*shellRig){
		"tab":       func(r *shellRig) { r.stage.CloseTab(r.tab.ID()) },
		"workspace": func(r *shellRig) { r.stage.CloseWorkspace(r.space) },
		"stage":     func(r *shellRig) { r.stage.Close() },
		"panic": func(r *shellRig) {
			r.tab.Screen().Watch(func() { panic("oh") })
			r.tab.Screen().Snapshot(&screen.Frame{}, nil)
			r.keys("x")
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newShellRig(t, "bash", rigOptions{})
			r.send("echo st''arted; sleep 100")
			r.shows("started")
			closeIt(r)
			if s := r.next(job.Ended); s.Source != job.SourceExit || !s.Failed || !strings.Contains(s.Summary, "closed") {
				t.Errorf("%+v", s)
			}
			r.refused("true", "no tab named")
			if err := r.tab.Press(t.Context(), "enter", ""); err == nil {
				t.Error("a closed tab took a key")
			}
			r.stage.Close()
			if left, _ := filepath.Glob(r.stage.config.Load().RunDir + "/tab*"); left != nil {
				t.Errorf("left behind: %v", left)
			}
		})
	}
}

func TestQueriesAreAnsweredWithNoView(t *testing.T) {
	t.Parallel()
	r := newShellRig(t, "bash", rigOptions{})
	s := r.run(`stty -echo; printf '\e[6n\e[c'; read -rd R at; read -rd c kind; stty echo; echo "${at:1} ${kind:1}"`)
	if !strings.HasPrefix(s.Summary, "[") || !strings.Contains(s.Summary, ";1 [?") {
		r.fail("%+v", s)
	}
}

func TestAFloodHoldsNothingUp(t *testing.T) {
	t.Parallel()
	// The second asks without end and never reads an answer.
	for _, flood := range []string{"yes", `yes $'\e[6n'`} {
		r := newShellRig(t, "bash", rigOptions{})
		flooded := r.tab
		r.send("echo st''arted >begun; " + flood)
		r.tab = r.open(roster.TabSpec{})
		r.expect("until test -s begun; do sleep 0.1; done; sleep 0.5; echo other", "other", 0)
		r.tab = flooded
		r.keys("\x03")
		if s := r.next(job.Ended); *s.ExitCode != 130 || len(s.Summary) > job.MaxOutput+200 {
			t.Errorf("status %d, %d bytes", *s.ExitCode, len(s.Summary))
		}
	}
}

func TestEnvironment(t *testing.T) {
	t.Parallel()
	r := newShellRig(t, "bash", rigOptions{
		env: []string{"API_KEY=secret", "TMUX=/outer", "MINE=kept"},
		adjust: func(c *Config) {
			c.HideEnv = []string{"API_KEY"}
			c.Confine = func(argv []string) []string { return append([]string{"env", "WRAPPED=yes"}, argv...) }
		},
	})
	r.expect(`echo "$API_KEY,$TMUX,$MINE,$WRAPPED,$TERM"`, ",,kept,yes,xterm-256color", 0)
	r.tab.Resize(77, 11)
	r.expect("stty size", "11 77", 0)
}

func TestPathOfTheLoginShell(t *testing.T) {
	for program, profile := range map[string]string{"bash": ".profile", "zsh": ".zprofile", "dash": ".profile"} {
		t.Run(program, func(t *testing.T) {
			r := newStageRig(t, program, rigOptions{
				files: map[string]string{
					profile: "echo noise; PATH=/usr/bin:/bin:$HOME/tools", ".zshrc": "",
					"tools/assistant": "#!/bin/sh\necho \"found $(command -v bot-chat)\"; exec sleep 100",
				},
				adjust: func(c *Config) {
					home := filepath.Dir(c.DataDir)
					for name, value := range map[string]string{"HOME": home, "ZDOTDIR": home, "PATH": "/usr/bin:/bin", "TERM": ""} {
						t.Setenv(name, value)
					}
					c.Env, c.Exe = nil, "/bin/echo"
				},
			})
			found := fmt.Sprintf("found %s/data/bin/bot-chat", r.home)
			r.tab = r.open(roster.TabSpec{Profile: "shell", Command: "assistant"})
			r.shows(found)
			r.tab = r.open(roster.TabSpec{})
			r.send("assistant")
			r.shows(found)
		})
	}
}
