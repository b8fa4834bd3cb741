package agent

import (
	"strings"
	"testing"

	"agentzero/agent/event"
	"agentzero/agent/tools"
	"agentzero/bridge/roster"
)

// neighbour opens a second workspace, with a shell named far.
func (r *rig) neighbour() *Bot {
	id, err := r.stage.OpenWorkspace("other", r.TempDir())
	r.must(err)
	r.tab, err = r.stage.OpenTab(roster.TabSpec{Workspace: id, Name: "far"})
	r.must(err)
	r.until(func(t roster.Tab) bool { return t.State == roster.Idle })
	return r.bots.Of(id)
}

func TestApprovalsAndEscBelongToTheirWorkspace(t *testing.T) {
	t.Parallel()
	r := newRig(t, "safe")
	other := r.neighbour()
	pending := func(bot *Bot, goal string) event.Event {
		r.willRun("touch made")
		r.must(bot.Submit(goal))
		return r.next(event.Approval)
	}
	here, there := pending(r.bot, "first goal"), pending(other, "second goal")
	if here.Workspace != "w" || there.Workspace != "other" || here.Run == there.Run || here.Approval == there.Approval || there.Tab != "far" || there.Seq <= here.Seq {
		t.Fatalf("the approvals are %+v and %+v", here, there)
	}
	if _, r.last = <-r.asked, <-r.asked; strings.Contains(r.heard(), "first goal") {
		t.Errorf("the other workspace's model heard:\n%s", r.heard())
	}

	other.Decide(here.Approval, Answer{Run: true})
	other.Cancel()
	if end := r.next(event.End); end.Run != there.Run || end.Status != event.Cancelled {
		t.Fatalf("the first end is %+v", end)
	}
	r.willSay("I have nothing to add.")
	r.bot.Decide(here.Approval, Answer{Run: true, Text: "echo edited > made"})
	r.ends(event.Complete)
	r.holds("made", "edited\n")
}

func TestNoDoneAndNoToolCrossesWorkspaces(t *testing.T) {
	t.Parallel()
	r := newRig(t, "all")
	r.neighbour()
	r.will(call(tools.TermSend, `{"tab": "far", "text": "ls"}`), call(tools.TermRead, `{"tab": "far"}`))
	r.willRun("until [ -e go ]; do sleep 0.05; done")
	r.willSay("Over.")
	r.must(r.bot.Submit("go"))
	r.next(event.Job)
	r.must(r.tab.ReportDone("marzipan"))
	if e := r.next(event.Message); e.Workspace != "other" || e.Run != "" {
		t.Errorf("the DONE came as %+v", e)
	}
	r.write("go", "")
	r.ends(event.Complete)
	for len(r.asked) > 0 {
		r.last = <-r.asked
	}
	if heard := r.heard(); strings.Count(heard, `there is no tab "far"`) != 2 || strings.Contains(heard, "marzipan") {
		t.Errorf("the model heard:\n%s", heard)
	}
}

func TestClosingAWorkspaceEndsItsRun(t *testing.T) {
	t.Parallel()
	r := newRig(t, "safe")
	other := r.neighbour()
	r.willRun("touch made")
	r.must(other.Submit("go"))
	r.next(event.Approval)
	r.stage.CloseWorkspace(other.Workspace())
	if end := r.next(event.End); end.Status != event.Cancelled || end.Workspace != "other" {
		t.Errorf("it ended as %+v", end)
	}
}
