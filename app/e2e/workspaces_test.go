package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentzero/agent/event"
	"agentzero/app/e2e/script"
	"agentzero/app/remote"
	"agentzero/app/serve"
	"agentzero/bridge/roster"
	"agentzero/bridge/testkit"
	view "agentzero/ui/engine"
)

// twoWorkspaces opens "project" and then "other", which is the one in view.
func (u *user) twoWorkspaces(model *script.Server) *serve.Server {
	u.write("other/file", "")
	engine := u.mustLaunch(model, u.dir, roster.TabSpec{Name: "near"})
	if _, err := u.launch(engine, remote.Hello{Dir: filepath.Join(u.home, "other"), Tabs: []roster.TabSpec{{Name: "far"}}}, false); !errors.Is(err, remote.ErrWindowOpen) {
		u.Fatal(err)
	}
	return engine
}

func TestScriptsDriveEachWorkspacesModerator(t *testing.T) {
	u := newUser(t)
	model := u.model(func(r script.Request) script.Reply {
		if strings.Contains(r.News(), "hang") {
			return script.Do(script.Raw("stage_open", `{"profile":"shell","name":"busy"}`), script.Send("busy", "sleep 600"))
		}
		return script.Say("Here.")
	})
	u.twoWorkspaces(model)
	hanging := u.start("ask", "--json", "--workspace", "PROJECT", "hang")
	<-model.Arrived

	var seq int64
	for _, e := range u.start("ask", "--json", "hello").exits(0).events() {
		if e.Workspace != "other" || e.Seq <= seq {
			t.Errorf("after number %d came %+v", seq, e)
		}
		seq = e.Seq
	}
	lacks(t, "the other's request", (<-model.Arrived).Text(), "hang")
	equal(t, "stop", u.start("stop", "--json").exits(0).out.String(), `{"stopped":false}`+"\n")
	u.start("wait", "--workspace", "other").exits(0)
	u.start("wait", "--workspace", u.dir, "--timeout", "50ms").exits(3)
	contains(t, u.start("stop", "--workspace", "nowhere").exits(1).err.String(), "project, other")
	u.start("wait", "--workspace", "other", "far").exits(2)

	// In a tab, a command means that tab's workspace, whichever is in view.
	contains(t, u.start("send", "--wait", "near", testkit.Binary(t)+" stop --json").exits(0).out.String(), `{"stopped":true}`)
	equal(t, "workspace", hanging.exits(130).events(event.End)[0].Workspace, "project")
	u.start("wait", "--workspace", "project").exits(130)
}

func TestAWorkspaceWhoseFolderIsAwayComesBackWithItsTabsAndConversation(t *testing.T) {
	u := newUser(t)
	model := u.model(script.InOrder(script.Say("Noted.")))
	engine := u.twoWorkspaces(model)
	u.start("ask", "remember marzipan").exits(0)
	u.start("ask", "--workspace", "project", "remember quince").exits(0)
	engine.Close()

	other, away := filepath.Join(u.home, "other"), filepath.Join(u.home, "away")
	relaunch := func(from, to string) {
		engine.Close()
		equal(t, "the error of moving", os.Rename(from, to), nil)
		engine = u.mustLaunch(model, "")
	}
	isBack := func() {
		t.Helper()
		equal(t, "missing", len(engine.Missing()), 0)
		contains(t, u.start("send", "--wait", "far", "pwd").exits(0).out.String(), "/other")
		u.start("ask", "--workspace", "other", "what was it?").exits(0)
		all := model.Requests()
		contains(t, all[len(all)-1].Text(), "marzipan")
		lacks(t, "the request", all[len(all)-1].Text(), "quince")
	}
	relaunch(other, away)
	if missing := engine.Missing(); len(missing) != 1 || missing[0].Dir != other || len(engine.Stage.Workspaces()) != 1 {
		t.Fatalf("missing: %+v", missing)
	}
	relaunch(away, other)
	isBack()

	relaunch(other, away)
	id, _ := engine.Enter(other, nil)
	equal(t, "reopened while it is away", id, 0)
	equal(t, "the error of moving", os.Rename(away, other), nil)
	id, err := engine.Enter(other, nil)
	news, _, _ := engine.News.Since(0)
	equal(t, "it has cards", err == nil && slices.ContainsFunc(news.Talks, func(talk view.Talk) bool { return talk.Workspace == id && len(talk.Past) > 0 }), true)
	isBack()

	relaunch(other, away)
	engine.Drop(other)
	relaunch(away, other)
	equal(t, "workspaces", len(engine.Stage.Workspaces())+len(engine.Missing()), 1)
}
