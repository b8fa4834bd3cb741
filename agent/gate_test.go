package agent

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"agentzero/agent/event"
	"agentzero/agent/llm"
	"agentzero/agent/policy"
	"agentzero/agent/tools"
	"agentzero/bridge/roster"
	"agentzero/bridge/testkit"
)

func TestAnApprovalHoldsOnlyForItsPlace(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		before string
		move   func(*rig)
	}{
		"cd": {move: func(r *rig) {
			r.types("cd sub", func(t roster.Tab) bool { return t.OwnPrompt && filepath.Base(t.Dir) == "sub" })
		}},
		"a new tab of that name": {move: func(r *rig) {
			r.stage.CloseTab(r.tab.Info().ID)
			r.open("shell", "")
		}},
		"another prompt ends": {before: "PS1='remote$ ' sh", move: func(r *rig) {
			r.types("exit", func(t roster.Tab) bool { return t.OwnPrompt })
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, "safe")
			r.write("sub/file", "")
			r.user = func(e event.Event) Answer {
				if e.Text != c.before {
					c.move(r)
				}
				return yes(e)
			}
			if c.before != "" {
				r.willRun(c.before)
			}
			r.run("go", command("touch "+filepath.Join(r.dir, "x")))
			if r.hears("the place has changed"); r.made("x") {
				t.Error("the command ran")
			}
		})
	}
}

func TestAFileThatChangesDuringItsApprovalIsKept(t *testing.T) {
	t.Parallel()
	r := newRig(t, "safe")
	r.write("a.txt", "one\n")
	mine := "one\n"
	r.user = func(e event.Event) Answer {
		mine += "mine\n"
		r.write("a.txt", mine)
		return yes(e)
	}
	for _, c := range []llm.Call{call(tools.FileEdit, `{"path": "a.txt", "old": "one", "new": "two"}`), call(tools.FileWrite, `{"path": "a.txt", "text": "two"}`)} {
		r.run("go", c)
		r.contains(r.count(event.Tool, 1)[0].Refused, "a.txt has changed")
		r.holds("a.txt", mine)
	}
}

func TestAllThatReachesAMeetingIsShown(t *testing.T) {
	t.Parallel()
	r := newRig(t, "ask")
	r.write("peer.sh", `while printf '> ' && read -r line; do echo "$line" >> heard; echo agreed; done`)
	r.open("A", "sh peer.sh")
	r.user = func(e event.Event) Answer {
		if _, err := os.Stat(filepath.Join(r.dir, "heard")); err == nil {
			t.Error("the peer heard something before the approval")
		}
		return yes(e)
	}
	r.run("go", call(tools.MeetingCreate, `{"topic": "drop the old tables", "tabs": ["A"]}`), call(tools.MeetingSay, `{"text": "Agreed?"}`))
	card := r.count(event.Approval, 1)[0]
	r.contains(card.Text+card.Reason, "Agreed?", "drop the old tables", "other peers' replies")
	heard, _ := os.ReadFile(filepath.Join(r.dir, "heard"))
	r.contains(string(heard), "drop the old tables", "Agreed?")
}

func TestOpeningAPeerAsksAndAShellDoesNot(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"ask", "safe"} {
		r := newRig(t, mode)
		r.run("go", call(tools.StageOpen, `{"profile": "Claude"}`), call(tools.StageOpen, `{"profile": "shell"}`))
		r.contains(r.count(event.Approval, 1)[0].Text, "claude")
		if tabs := r.stage.Workspaces()[0].Tabs; len(tabs) != 2 || tabs[1].Peer {
			t.Errorf("under %s the tabs are %+v", mode, tabs)
		}
	}
}

func TestInterruptingTheUsersProgramAsks(t *testing.T) {
	t.Parallel()
	r := newRig(t, "safe")
	r.types("sleep 600", func(t roster.Tab) bool { return t.State == roster.Working })
	r.run("go", call(tools.TermSendKey, `{}`), call(tools.TermSendKey, `{"key": "ctrl+c"}`))
	r.hears("both missing", "denied")
	r.contains(r.count(event.Approval, 1)[0].Reason, "did not start")
	r.count(event.Keys, 0)
}

func TestALineTypedWhileTheModelWritesDropsItsCalls(t *testing.T) {
	t.Parallel()
	r := newRig(t, "all")
	r.replies <- func() llm.Reply {
		_ = r.bot.Submit("do not deploy") // the model would not hear it otherwise
		return llm.Reply{Calls: []llm.Call{command("touch deployed"), call(tools.FileWrite, `{"path": "deployed", "text": ""}`)}}
	}
	r.run("go")
	if r.hears("do not deploy", "the user spoke first"); r.made("deployed") {
		t.Error("a call ran")
	}
}

func TestALineTypedDuringAnApprovalDeniesIt(t *testing.T) {
	t.Parallel()
	r := newRig(t, "safe")
	r.user = func(e event.Event) Answer {
		r.must(r.bot.Submit("no, call it right.txt"))
		return yes(e) // too late
	}
	r.run("go", command("touch wrong.txt"))
	if r.hears("denied it, saying: no, call it right.txt"); r.made("wrong.txt") {
		t.Error("the command ran")
	}
}

func TestNineStepsTakeThreeApprovals(t *testing.T) {
	t.Parallel()
	for approvals, allowed := range map[int][]string{3: nil, 0: {"sh check.sh", "git add"}} {
		r := newRig(t, "safe")
		r.settings.AllowEdits = allowed != nil
		for _, text := range allowed {
			rule, err := policy.ParseAllow(text)
			r.must(err)
			r.must(r.Remember(rule))
		}
		r.write("sum.txt", "a b c\n")
		r.write("check.sh", "grep -q 'A B C' sum.txt\n")
		r.must(exec.Command(testkit.Program(t, "git"), "init", "-q", r.dir).Run())
		r.user = func(event.Event) Answer { return Answer{Run: true, Programs: true, Edits: true} }
		edit := func(old, text string) llm.Call {
			return call(tools.FileEdit, `{"path": "sum.txt", "old": "`+old+`", "new": "`+text+`"}`)
		}
		r.run("fix the tests", command("cat sum.txt"), edit("a", "A"), command("sh check.sh"), edit("b", "B"), command("sh check.sh -v"),
			edit("c", "C"), command("sh check.sh"), command("git add sum.txt"), command("git diff --cached"))
		r.count(event.Approval, approvals)
		r.hears("+A B C")

		r.user = func(event.Event) Answer { return Answer{} }
		r.run("one more", edit("A", "Z"))
		r.count(event.Approval, min(approvals, 1)) // the leave for edits ended with its run
	}
}
