package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentzero/agent/event"
	"agentzero/agent/tools"
	"agentzero/app/control"
	"agentzero/app/e2e/script"
	"agentzero/app/serve"
	"agentzero/bridge/testkit"
)

// sh runs a script of the user's own.
func (u *user) sh(dir, text string) string {
	u.Helper()
	cmd := exec.Command("sh", "-ec", text)
	cmd.Dir, cmd.Env = dir, u.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		u.Fatalf("%s: %v\n%s", text, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (u *user) commitAll() {
	testkit.Program(u, "git")
	u.write(".gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n")
	u.sh(u.dir, "git init -q -b main; git add .; git commit -qm Start")
}

func (u *user) works() (works []control.Work) {
	for line := range strings.Lines(u.start("work", "list", "--json").exits(0).out.String()) {
		var w control.Work
		if err := json.Unmarshal([]byte(line), &w); err != nil {
			u.Fatal(err)
		}
		works = append(works, w)
	}
	return works
}

func TestWorktreesFromTheCommandLine(t *testing.T) {
	u := newUser(t)
	u.write("az/config.toml", "[[worktrees]]\ndir = '"+u.dir+"'\nsetup = 'cp \"$AGENTZERO_MAIN/README\" ready'\n")
	u.write("project/.gitignore", "ready\n")
	engine := u.serve(u.model(script.InOrder()), u.dir)
	contains(t, u.start("work", "open").exits(1).err.String(), "git init")
	u.commitAll()
	equal(t, "tab", u.start("work", "open", "--name", "가지").exits(0).out.String(), "가지\n")
	contains(t, u.start("send", "--wait", "가지", "echo new > 새.txt; cat ready; echo $PORT").exits(0).out.String(), "a project\n21000")
	w := u.works()[0]
	equal(t, "work", w, control.Work{Tab: "가지", Branch: "agentzero/가지", Dir: w.Dir, Workspace: "project", Files: 1, Added: 1})
	changed, stop := engine.Stage.Watch()
	defer stop()
	for limit := time.After(patience); engine.Stage.Workspaces()[0].Tabs[1].Work.Added != 1; {
		select {
		case <-changed:
		case <-limit:
			t.Fatal("the tab does not show its change")
		}
	}
	contains(t, u.start("work", "diff", "가지").exits(0).out.String(), "+++ b/새.txt", "+new")
	contains(t, u.start("work", "diff", "shell").exits(1).err.String(), "no worktree", "가지")
	contains(t, u.start("work", "remove", "가지").exits(1).err.String(), "not merged", "--force")
	contains(t, u.start("work", "merge", "가지", "--check", "echo broken; exit 3").exits(1).err.String(), "exit status 3", "broken")
	equal(t, "merged early", u.has("새.txt"), false)
	contains(t, u.start("work", "merge", "가지", "--check", "test -f ready -a -f 새.txt", "-m", "Add it").exits(0).out.String(), "Merged 가지 into main (1 file, +1 -0)")
	equal(t, "log", u.sh(u.dir, "git log -1 --format=%s; git status --porcelain"), "Add it")
	contains(t, u.start("history").exits(0).out.String(), "complete", "failed")

	u.start("work", "open", "--name", "gone").exits(0)
	if err := os.RemoveAll(filepath.Join(w.Dir, "..", "gone")); err != nil {
		t.Fatal(err)
	}
	contains(t, u.start("work", "list").exits(0).out.String(), "missing")
	contains(t, u.start("work", "merge", "gone").exits(1).err.String(), "has been removed")

	// The next engine brings a tab back in its worktree, or not at all.
	engine.Close()
	engine, err := serve.Start(serve.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	contains(t, fmt.Sprint(engine.Problems), "has been removed")
	equal(t, "tabs of the worktrees", fmt.Sprint(u.works()[0].Tab, u.works()[1].Tab), "가지")
	u.start("work", "remove", "gone").exits(0)
	contains(t, u.start("work", "remove", "가지").exits(0).out.String(), "agentzero/가지 is kept")
	equal(t, "worktrees", len(u.works()), 0)
	equal(t, "tabs", len(engine.Stage.Workspaces()[0].Tabs), 1)
}

func TestAModelWithNativeCallsDrivesAWorktree(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.commitAll()
	merge := script.Do(script.Tool(tools.WorkMerge, tools.MergeArgs{Tab: "w", Check: "grep -q right README"}))
	model := u.model(script.InOrder(
		script.Do(script.Tool(tools.StageOpen, tools.OpenArgs{Profile: "shell", Name: "w", Worktree: true})),
		script.Do(script.Send("w", "echo wrong > README"), script.Tool(tools.WorkDiff, tools.Args{Tab: "w"})),
		merge, script.Say("I have merged it."), script.Do(script.Send("w", "echo right > README")), merge, script.Say("I have merged it."),
	))
	run := u.run(model, "make the README right").exits(0)
	requests := model.Requests()
	contains(t, requests[len(requests)-1].Text(), "Changed: README", "README (+1 -1)", "+wrong", "w was not merged: grep -q right README failed", "Merged w into main")
	contains(t, run.events(event.Guard)[0].Text, "does not say that the work of w was not merged")
	equal(t, "unverified", run.events(event.Answer)[0].Unverified, "")
	equal(t, "README", u.sh(u.dir, "cat README; git status --porcelain"), "right")
}
