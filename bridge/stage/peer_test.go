package stage

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentzero/bridge/ipc"
	"agentzero/bridge/job"
	"agentzero/bridge/peer"
	"agentzero/bridge/roster"
	"agentzero/bridge/tab"
)

// standIn opens a few lines of sh as a generic peer, which runs body for each prompt.
func (r *shellRig) standIn(name, body string) *tab.Tab {
	r.write(name+".sh", `echo "$AGENTZERO_TAB_ID" > `+name+`.id
while printf '> ' && read -r line; do `+body+"\ndone\n")
	r.tab = r.open(roster.TabSpec{Name: name, Command: "sh " + name + ".sh"})
	return r.tab
}

// report sends text as a program in the named stand-in would, or else from outside.
func (r *shellRig) report(sender, from, text string) error {
	return ipc.Report{Tab: strings.TrimSpace(r.read(sender + ".id")), From: from, Text: text}.Send(r.Context(), r.stage.peers.socket)
}

func TestAStandInEndsInItsOwnWay(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		body    string
		source  job.Source
		summary string
	}{
		"done":    {`sleep 6; bot-chat 'DONE(fixed a, b)'`, job.SourceDone, "fixed a, b"},
		"forgets": {`echo it is fine`, job.SourceQuiet, "it is fine"},
		"spins":   {`for i in 1 2 3 4 5 6; do printf '\r/'; sleep .4; printf '\r-'; sleep .4; done; echo at last`, job.SourceQuiet, "at last"},
		"tells":   {`printf '\033]7501;state=working\a'; echo told; printf '\033]7501;state=done\a'`, job.SourceTurn, "told"},
		"dies":    {`echo out of credit; exit 3`, job.SourceExit, "out of credit"},
		"ignores": {`exec cat >/dev/null`, job.SourceUnsent, "not submitted"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newPeerRig(t, rigOptions{})
			r.standIn("Claude1", c.body)
			r.prompt("review")
			if s := r.ends(c.source, c.summary); c.source == job.SourceDone && s.Summary != c.summary {
				r.fail("got %+v", s)
			}
		})
	}
}

func TestTheSenderDecidesWhoseDoneItIs(t *testing.T) {
	t.Parallel()
	r := newPeerRig(t, rigOptions{})
	idle := r.standIn("B", ":")
	r.shows(">")
	r.standIn("A", `printf '\033]7501;state=working\a'; echo busy`)
	r.prompt("review")
	r.shows("busy")
	want := func(err error, kind job.SignalKind, tab, summary string) {
		t.Helper()
		if s := r.next(kind); err != nil || s.Tab != tab || s.Summary != summary {
			r.fail("got %+v, %v", s, err)
		}
	}
	want(r.report("B", "A", "DONE(A, not mine to end)"), job.StrayDone, "B", "not mine to end")
	want(r.report("A", "", "halfway"), job.Message, "A", "halfway")
	want(r.report("", "b", "DONE(by flag)"), job.StrayDone, "B", "by flag")
	want(r.report("", "", "DONE(a, by name)"), job.Ended, "A", "by name")

	r.stage.CloseTab(idle.ID())
	for why, err := range map[string]error{
		"--from TAB":     r.report("", "", "DONE(whose?)"),
		"the tabs are A": r.report("", "C", "DONE(x)"),
		"gave out":       ipc.Report{Tab: "1-0123", From: "A", Text: "DONE(A, forged)"}.Send(r.Context(), r.stage.peers.socket),
		"been closed":    r.report("B", "A", "DONE(A, too late)"),
	} {
		if err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("got %v, want %q", err, why)
		}
	}
}

func TestACommandEndsByItsDone(t *testing.T) {
	t.Parallel()
	r := newPeerRig(t, rigOptions{})
	r.tab = r.open(roster.TabSpec{})
	r.send(`echo built; bot-chat "DONE(it's up)"; sleep 600`)
	r.ends(job.SourceDone, "it's up")
}

func TestAToolCannotTypeIntoAPeer(t *testing.T) {
	t.Parallel()
	r := newPeerRig(t, rigOptions{})
	r.standIn("A", `echo "$line" >> got; printf 'Do you want to proceed?\n1. Yes\n'; read -r line; echo "$line" >> answered`)
	r.ready()
	r.refused("ls", "stage_send")
	for _, keys := range [][2]string{{"enter", "!rm x"}, {"", "/"}, {"up", ""}, {"shift+tab", ""}, {"enter", ""}} {
		if r.tab.Press(r.Context(), keys[0], keys[1]) == nil {
			r.fail("%q was typed", keys)
		}
	}
	r.prompt("review")
	r.next(job.Blocked)
	if r.try(r.Context(), job.Order{Kind: job.Prompt, Text: "status?"}) == nil || r.tab.Press(r.Context(), "ctrl+c", "") == nil {
		r.fail("something was typed into the dialog")
	}
	r.keys("1\r")
	r.next(job.Resumed)
	r.next(job.Ended)
	if got := r.read("answered"); got != "1\n" || strings.Count(r.read("got"), "\n") != 1 {
		r.fail("the dialog got %q", got)
	}
}

func TestAQueuedPromptEndsWithItsContext(t *testing.T) {
	t.Parallel()
	r := newPeerRig(t, rigOptions{})
	r.tab = r.open(roster.TabSpec{Command: `printf '\033]7501;state=working\a'; cat`})
	ctx, cancel := context.WithCancel(r.Context())
	if err := r.try(ctx, job.Order{Kind: job.Prompt, Text: "never"}); err != nil {
		t.Fatal(err)
	}
	cancel()
	r.ends(job.SourceUnsent, "cancelled")
}

func TestAParentCLIsVariablesStayOutOfTabs(t *testing.T) {
	t.Parallel()
	r := newPeerRig(t, rigOptions{env: []string{
		"CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID=s", "CODEX_THREAD_ID=t", "GEMINI_CLI=1", "OPENCODE=1",
		"CLAUDE_CODE_USE_BEDROCK=1", "CODEX_HOME=/mine",
	}})
	r.tab = r.open(roster.TabSpec{})
	r.expect("env | grep -E '^(CLAUDE|CODEX|GEMINI|OPENCODE)' | sort", "CLAUDE_CODE_USE_BEDROCK=1\nCODEX_HOME=/mine", 0)
}

func TestAPeerThatOnlyTheLoginProfileFinds(t *testing.T) {
	t.Parallel()
	mine, absent := peer.New("mine"), peer.New("no-such-cli")
	r := newPeerRig(t, rigOptions{
		files:  map[string]string{".profile": `PATH=$HOME/opt:$PATH`, "opt/mine": "#!/bin/sh\nprintf '> '; read -r line; bot-chat 'DONE(found)'; cat"},
		env:    []string{"PATH=/usr/bin:/bin"},
		adjust: func(c *Config) { c.Profiles = []peer.Profile{mine, absent, peer.New(peer.Generic)} },
	})
	if got := r.stage.Installed(); len(got) != 1 || got[0].Name != "mine" {
		t.Errorf("installed: %+v", got)
	}
	for profile, why := range map[string]string{"no-such-cli": "is not installed", "other": "shell, mine, no-such-cli"} {
		if _, err := r.stage.OpenTab(roster.TabSpec{Workspace: r.space, Profile: profile}); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%s: got %v", profile, err)
		}
	}
	r.open(roster.TabSpec{Profile: "mine"})
	if r.tab = r.open(roster.TabSpec{Profile: "Mine"}); r.tab.Name() != "mine2" {
		t.Errorf("the second tab is %s", r.tab.Name())
	}
	r.prompt("hello")
	r.ends(job.SourceDone, "found")
}

func TestOurArgumentsFollowTheUsersCommandLine(t *testing.T) {
	t.Parallel()
	r := newPeerRig(t, rigOptions{files: map[string]string{"fake/claude": "#!/bin/sh\nprintf '%s|' $MODE \"$@\"; echo end; cat"}})
	r.tab = r.open(roster.TabSpec{Command: "cd fake && MODE=fast ./claude --resume"})
	r.shows("fast|--resume|--plugin-dir|" + r.stage.peers.kit.Dir + "|--allowedTools=Bash(bot-chat *)|end")
	if entries, _ := os.ReadDir(r.home); slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), ".claude") }) {
		t.Error("the user's settings were touched")
	}
	if _, err := os.Stat(peer.SkillFile(filepath.Join(r.stage.peers.kit.Dir, "skills"))); err != nil {
		t.Error(err)
	}
}

func TestCodexGetsOnlyTheOptionThatEveryVersionHas(t *testing.T) {
	t.Parallel()
	const old = "#!/bin/sh\nwhile [ \"$1\" = -c ]; do shift 2; done; echo \"unknown: [$*]\"; cat"
	r := newPeerRig(t, rigOptions{files: map[string]string{"fake/codex": old}})
	r.tab = r.open(roster.TabSpec{Command: "fake/codex"})
	r.shows("unknown: []")
}

func TestOurPolicyYieldsToTheUsers(t *testing.T) {
	t.Parallel()
	r := newPeerRig(t, rigOptions{files: map[string]string{"fake/gemini": "#!/bin/sh\necho \"[$*]\"; cat"}})
	r.tab = r.open(roster.TabSpec{Command: "fake/gemini"})
	r.shows("[--admin-policy=")
	r.write(".gemini/settings.json", `{"adminPolicyPaths": ["strict"]}`)
	r.tab = r.open(roster.TabSpec{Command: "fake/gemini"})
	r.shows("[--session-id=")
}

func TestACLIThatTellsItsStateIsRecognised(t *testing.T) {
	t.Parallel()
	const cli = "#!/bin/sh\nprintf '\\033]7501;state=idle\\a'; read -r line; bot-chat 'DONE(by hand)'; read -r line"
	r := newPeerRig(t, rigOptions{files: map[string]string{"fake/claude": cli}})
	r.tab = r.open(roster.TabSpec{})
	r.send("fake/claude")
	r.ends(job.SourceQuiet, "stage_send")
	r.prompt("review")
	r.ends(job.SourceDone, "by hand")
	r.keys("\r")
	r.until("a shell", func(info roster.Tab) bool { return !info.Peer && info.OwnPrompt })
}

func TestACLIThatOnlyPrintsStaysACommand(t *testing.T) {
	t.Parallel()
	r := newPeerRig(t, rigOptions{files: map[string]string{"fake/claude": "#!/bin/sh\nsleep 1; echo the answer"}})
	r.tab = r.open(roster.TabSpec{})
	r.expect("fake/claude -p question", "the answer", 0)
}
