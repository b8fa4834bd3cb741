package agent

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentzero/agent/event"
	"agentzero/agent/llm"
	"agentzero/agent/tools"
	"agentzero/bridge/roster"
	"agentzero/bridge/stage"
	"agentzero/bridge/testkit"
)

func TestAFailureComesWithItsLesson(t *testing.T) {
	t.Parallel()
	r := newRig(t, "all")
	r.write("conf/settings.txt", "")
	r.write("deploy.sh", "")
	for text, lesson := range map[string]string{
		"deploy.sh":                   "Use bash deploy.sh.",
		"ag word":                     "ag is not installed. Use grep -r.",
		"cat setings.txt":             "nearest to setings.txt: conf/settings.txt",
		"wc --rows conf/settings.txt": "Usage: wc",
	} {
		r.run("go", command(text))
		r.hears(lesson)
	}
}

func TestAFailedCallWaitsForAChange(t *testing.T) {
	t.Parallel()
	r := newRig(t, "all")
	read := command("cat a.txt")
	r.run("go", read, read, command("ls"), read, call(tools.FileWrite, `{"path": "a.txt", "text": "there now"}`), read)
	r.count(event.Guard, 2)
	r.hears("nothing has changed since", ":\nthere now")
}

func TestAMendIsCheckedBeforeItsAnswer(t *testing.T) {
	t.Parallel()
	for value, status := range map[string]int{"right": 0, "worse": 1} {
		r := newRig(t, "safe")
		r.user = yes
		r.write("check.sh", "grep -q right value.txt\n")
		r.write("value.txt", "wrong\n")
		r.will(call(tools.FileWrite, `{"path": "value.txt", "text": "`+value+`"}`))
		for range 3 {
			r.willSay("The tests pass now.")
		}
		r.run("fix the failing tests")
		r.contains(r.count(event.Approval, 2)[1].Text, "check.sh")
		r.count(event.Guard, status)
		if e := r.count(event.Answer, 1)[0]; e.Check != "bash check.sh" || e.ExitCode == nil || *e.ExitCode != status || (e.Unverified == "") != (status == 0) {
			t.Errorf("with %q the answer is %+v", value, e)
		}
	}
}

func TestTheFocusedTabIsNamedAmongMany(t *testing.T) {
	t.Parallel()
	r := newRig(t, "safe")
	for i := range 9 {
		r.open(fmt.Sprint("t", i), "")
	}
	r.bot.SetFocus(r.tab.Info().ID)
	r.types("ls nowhere", func(t roster.Tab) bool { return t.OwnPrompt && t.Failure.Status != 0 })
	r.run("why did that fail?")
	r.hears("looking at tab t8 (bash)", "failed with exit status", "nowhere", "t8 (shell, idle)", "and 2 more")

	r.types("true", func(t roster.Tab) bool { return t.OwnPrompt && t.Failure.Status == 0 })
	r.bot.NewConversation()
	if r.run("and now?"); strings.Contains(r.heard(), "nowhere") {
		t.Errorf("an old failure is still told:\n%s", r.heard())
	}
}

func TestTheModelIsToldOfWindowsPowerShell(t *testing.T) {
	t.Parallel()
	r := newRig(t, "safe")
	// Only Windows has it, so PowerShell 7 stands in under its name.
	old := filepath.Join(t.TempDir(), "powershell")
	r.must(os.WriteFile(old, []byte("#!/bin/sh\nPOWERSHELL_TELEMETRY_OPTOUT=1 POWERSHELL_UPDATECHECK=Off exec "+testkit.Program(t, "pwsh")+` "$@"`), 0o700))
	r.stage.CloseTab(r.tab.ID())
	r.stage.Configure(stage.Config{Shell: old})
	r.open("old", "")
	r.until(func(t roster.Tab) bool { return t.OwnPrompt })
	r.run("go")
	r.hears("Windows PowerShell 5.1, which has no &&")
}

func TestADoneFromAnotherWorkspaceOnlyMakesACard(t *testing.T) {
	t.Parallel()
	r := newRig(t, "all")
	other, err := r.stage.OpenWorkspace("other", t.TempDir())
	r.must(err)
	far, err := r.stage.OpenTab(roster.TabSpec{Workspace: other, Name: "far"})
	r.must(err)
	carded := make(chan struct{}, 2)
	defer r.bot.bots.Subscribe(func(e event.Event) {
		if e.Type == event.Message {
			carded <- struct{}{}
		}
	})()
	r.replies <- func() llm.Reply {
		if err := errors.Join(far.ReportDone("from afar"), r.tab.ReportDone("from here")); err != nil {
			t.Error(err)
		} else {
			_, _ = <-carded, <-carded // each workspace's bot hears in its own time
		}
		return llm.Reply{Text: "Nothing yet."}
	}
	r.run("go")
	r.count(event.Message, 2)
	if r.hears("from here"); strings.Contains(r.heard(), "from afar") {
		t.Errorf("the model heard:\n%s", r.heard())
	}
}
