package e2e

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"agentzero/agent/event"
	"agentzero/app"
	"agentzero/app/control"
	"agentzero/app/e2e/script"
	"agentzero/app/remote"
	"agentzero/app/serve"
	"agentzero/bridge/roster"
	"agentzero/bridge/testkit"
	"agentzero/ui/prefs"
)

// serve starts the engine that a window would, in this process.
func (u *user) serve(model *script.Server, dir string, tabs ...roster.TabSpec) *serve.Server {
	testkit.Binary(u) // before PATH loses the compiler
	for _, variable := range u.env {
		name, value, _ := strings.Cut(variable, "=")
		u.Setenv(name, value)
	}
	engine, err := serve.Start(serve.Options{Options: app.Options{Dir: dir, Tabs: tabs, Override: func(s *prefs.Settings) {
		s.Providers[0].URL, s.Providers[0].Model, s.Agent.Approve = model.URL, script.Model, "all"
	}}})
	if err == nil {
		u.Cleanup(engine.Close)
		err = errors.Join(engine.Problems...)
	}
	if err != nil {
		u.Fatal(err)
	}
	return engine
}

// launch attaches as a plain launch of the window does, with nothing drawn.
func (u *user) launch(engine *serve.Server, hello remote.Hello, sized bool) (*remote.Client, error) {
	hello.Alone, hello.Program = true, "true"
	window, err := remote.Launch(u.Context(), &remote.Local{Control: control.Dial(engine.Dirs.Run)}, remote.Options{Hello: hello, Near: engine.Settings}, sized)
	if err == nil {
		u.Cleanup(window.Close)
	}
	return window, err
}

// mustLaunch gives an engine with a window.
func (u *user) mustLaunch(model *script.Server, dir string, tabs ...roster.TabSpec) *serve.Server {
	engine := u.serve(model, dir, tabs...)
	if _, err := u.launch(engine, remote.Hello{}, false); err != nil {
		u.Fatal(err)
	}
	return engine
}

func TestScriptsDriveTheWindow(t *testing.T) {
	u := newUser(t)
	contains(t, u.start("tabs").exits(1).err.String(), "no AgentZero window answers")
	model := u.model(script.InOrder(script.Do(script.Send("", "echo from the model")), script.Say("All well."), script.Reply{Hang: true}))
	u.mustLaunch(model, u.dir)

	u.start("wait", "shell").exits(0)
	var tab control.Tab
	if err := json.Unmarshal(u.start("tabs", "--json").exits(0).out.Bytes(), &tab); err != nil {
		t.Fatal(err)
	}
	equal(t, "tab", tab, control.Tab{Name: "shell", Workspace: "project", Kind: "shell", State: "idle", Dir: u.dir})

	equal(t, "output", u.start("send", "--wait", "SHELL", "--", "echo", "-n", "안녕").exits(0).out.String(), "안녕\n")
	u.start("send", "shell", "read name; echo hello $name; false").exits(0)
	u.start("wait", "shell", "--timeout", "300ms").exits(3)
	contains(t, u.start("send", "shell", "ls").exits(1).err.String(), "busy")
	u.start("key", "shell", "enter", "--text", "world").exits(0)
	contains(t, u.start("wait", "--job", "2", "--json").exits(1).ended()[0].Summary, "hello world")
	contains(t, u.start("read", "shell").exits(0).out.String(), "안녕", "hello world")
	contains(t, u.start("read", "other").exits(1).err.String(), "shell")

	equal(t, "answer", u.start("ask", "check").exits(0).out.String(), "All well.\n")
	<-model.Arrived
	<-model.Arrived
	asking := u.start("ask", "--json", "and again")
	contains(t, (<-model.Arrived).Text(), "check", "from the model", "All well.", "and again")
	equal(t, "stop", u.start("stop", "--json").exits(0).out.String(), `{"stopped":true}`+"\n")
	equal(t, "status", asking.exits(130).events(event.End)[0].Status, event.Cancelled)
	u.start("wait").exits(130)
}

func TestSessionComesBackAndRunsNothing(t *testing.T) {
	u := newUser(t)
	u.write("project/sub/file", "")
	u.write("other/file", "")
	model := u.model(script.InOrder(script.Do(script.Send("빌드", "cd sub; echo once >> ../count")), script.Reply{Hang: true}, script.Say("Yes.")))
	first := u.mustLaunch(model, u.dir, roster.TabSpec{Name: "빌드"}, roster.TabSpec{Name: "tool", Command: "sh -c 'echo started >> starts; cat'"})
	if err := first.Bots.Active().Submit("count once"); err != nil {
		t.Fatal(err)
	}
	<-model.Arrived
	<-model.Arrived

	if _, err := u.launch(first, remote.Hello{Dir: filepath.Join(u.home, "other")}, false); !errors.Is(err, remote.ErrWindowOpen) {
		t.Fatalf("a second launch gave %v", err)
	}
	first.Close()

	second := u.mustLaunch(model, "")
	var tabs []string
	for _, w := range second.Stage.Workspaces() {
		for _, tab := range w.Tabs {
			tabs = append(tabs, w.Name+"/"+tab.Name+":"+filepath.Base(tab.Dir))
		}
		equal(t, w.Name+" is the present workspace", w.ID == second.Bots.Workspace(), w.Name == "other")
	}
	equal(t, "tabs", strings.Join(tabs, " "), "project/빌드:sub project/tool-shell:project other/shell:other")
	restored := second.Restored[second.Stage.Workspaces()[0].ID]
	equal(t, "conversations", len(second.Restored), 1)
	equal(t, "status", restored[len(restored)-1].Status, event.Interrupted)

	u.start("ask", "--workspace", "project", "did it run?").exits(0)
	contains(t, model.Requests()[2].Text(), "count once", "exit status 0", "did it run?")
	equal(t, "what ran", u.start("send", "--wait", "tool-shell", "cat count starts").exits(0).out.String(), "once\nstarted\n")
}
