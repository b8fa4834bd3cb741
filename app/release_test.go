//go:build unix && !nogui

package app

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentzero/agent/event"
	"agentzero/agent/policy"
	"agentzero/app/journal"
	"agentzero/bridge/phrase"
	"agentzero/bridge/testkit"
	"agentzero/ui/cards"
	"agentzero/ui/prefs"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// upgraded starts a window's engine on the home that the last release left:
// two runs of one conversation, a shell and a peer, two rules, and a log with content.
func upgraded(t *testing.T) *Engine {
	home, err := os.MkdirTemp("", "az") // short, for sockets
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	must(t, os.CopyFS(home, os.DirFS("testdata/9057deb")))
	must(t, os.WriteFile(filepath.Join(home, "codex"), []byte("#!/bin/sh\nexec cat\n"), 0o700))
	t.Setenv("SHELL", testkit.Program(t, "bash"))
	t.Setenv("HOME", home)
	t.Setenv("AGENTZERO_HOME", home)
	t.Setenv("PATH", home+":/usr/bin:/bin")
	e, err := Start(Options{Lasting: true})
	must(t, err)
	t.Cleanup(e.Close)
	return e
}

func restored(e *Engine) []event.Event { return e.Restored[e.Bots.Workspace()] }

func TestWhatTheLastReleaseStoredOpensWhole(t *testing.T) {
	e := upgraded(t)
	if e.Problems != nil || e.Settings.Ignored() != nil {
		t.Fatal(e.Problems, e.Settings.Ignored())
	}
	rules := []prefs.Rule{{Dir: "/tmp", Kind: policy.Exact, Command: "npm test"}, {Dir: "/tmp", Kind: policy.Prompt, Command: "claude"}}
	// A command that is spelt as a peer's rule once was stays a command.
	alike := prefs.Rule{Dir: "/tmp", Kind: policy.Exact, Command: "# any prompt to codex"}
	must(t, e.Settings.Update(func(s *prefs.Settings) { s.Rules = append(s.Rules, alike) }))
	must(t, e.Settings.Reload())
	if s := e.Settings.Get(); s.Theme != "dark" || s.Agent.MaxRounds != 20 || s.Terminal.Scrollback != 500 || !slices.Equal(s.Rules, append(rules, alike)) {
		t.Errorf("settings: %+v", s)
	}
	var told []string
	for _, v := range restored(e) {
		if v.Type == event.Goal || v.Type == event.Answer || v.State == event.Ended {
			told = append(told, v.Summary+v.Text)
		}
	}
	if got := strings.Join(told, "|"); !strings.HasPrefix(got, "build the marmalade report|built 보고서") || !strings.HasSuffix(got, "|It is built.|thank you|You are welcome.") {
		t.Errorf("conversation: %s", got)
	}
	var kinds []cards.Kind
	for _, c := range cards.NewDeck(restored(e)...).Cards {
		kinds = append(kinds, c.Kind)
	}
	if want := []cards.Kind{
		cards.Goal, cards.Result, cards.Answer, cards.End, cards.Goal, cards.Answer, cards.End,
	}; !slices.Equal(kinds, want) {
		t.Errorf("cards: %v, want %v", kinds, want)
	}
	if found, err := e.Journal.Runs("보고서", 0); err != nil || len(found) != 1 {
		t.Errorf("search: %v, %v", found, err)
	}
	if tabs := e.Stage.Workspaces()[0].Tabs; len(tabs) != 2 || tabs[0].Name != "build" || tabs[1].Spec.Command != "codex --sandbox read-only" {
		t.Errorf("tabs: %+v", tabs)
	}
}

func TestAnErasedRunIsInNoFile(t *testing.T) {
	for name, erase := range map[string]func(*Engine, string){
		"by another process": func(e *Engine, run string) {
			j, err := journal.Open(e.Dirs.Journal)
			must(t, err)
			j.OnErase(func(runs []string) error { return EraseTraces(e.Dirs, runs) })
			must(t, j.Delete(run))
			must(t, j.Close())
		},
		"in the window": func(e *Engine, run string) { must(t, e.Journal.Delete(run)) },
	} {
		t.Run(name, func(t *testing.T) {
			e := upgraded(t)
			run := restored(e)[0].Run
			erase(e, run)
			e.Close()
			if files := holding(t, e, "marmalade"); files != nil {
				t.Errorf("the goal is still in %v", files)
			}
			if files := holding(t, e, "You are welcome."); len(files) != 2 {
				t.Errorf("the other run is only in %v", files)
			}
		})
	}
}

func holding(t *testing.T, e *Engine, text string) (files []string) {
	must(t, filepath.WalkDir(e.Dirs.Data, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() {
			if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(text)) {
				files = append(files, path)
			}
		}
		return err
	}))
	return files
}

func TestTheLogHasContentOnlyWhenAsked(t *testing.T) {
	for _, content := range []bool{false, true} {
		dir := t.TempDir()
		log := openLog(dir, func() bool { return content })
		log.record(event.Event{Run: "r1", Type: event.Job, Job: 7, State: event.Ended, Text: "plum", Summary: "plum", Files: []string{"plum"}}.
			With(event.Phrases{Reason: phrase.New("policy.writes", "It writes to %s.", "plum")}))
		log.close()
		data, err := os.ReadFile(filepath.Join(dir, "agentzero.log"))
		if err != nil || bytes.Contains(data, []byte("plum")) != content || !bytes.Contains(data, []byte(`"state":"ended"`)) || !bytes.Contains(data, []byte("policy.writes")) {
			t.Errorf("content %v: %s, %v", content, data, err)
		}
	}
}

func TestAPeerComesBackWithItsOptionsAndWithoutItsPrompt(t *testing.T) {
	for _, tt := range [][3]string{
		{"codex", `codex --sandbox read-only "fix it"`, "codex --sandbox read-only"},
		{"codex", `codex --full-auto deploy`, "codex --full-auto"},
		{"codex", `A=1 "/my tools/codex" go -c 'x="a b"'`, `A=1 "/my tools/codex" -c 'x="a b"'`},
		{"codex", `make && npx @openai/codex -s read-only -- -x`, "npx @openai/codex -s read-only"},
		{"claude", `claude --disallowedTools Edit "Bash(git *)" --permission-mode=plan go`, `claude --disallowedTools Edit "Bash(git *)" --permission-mode=plan`},
		{"claude", `claude --new-switch "fix it"`, "claude --new-switch"},
		{"gemini", `gemini -i "fix it" --sandbox`, "gemini --sandbox"},
	} {
		if got := withoutPrompt(tt[1], tt[0]); got != tt[2] {
			t.Errorf("%s came back as %s", tt[1], got)
		}
	}
}
