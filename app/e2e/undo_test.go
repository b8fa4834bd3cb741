//go:build unix

package e2e

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"agentzero/agent/event"
	"agentzero/app"
	"agentzero/app/e2e/script"
	"agentzero/app/home"
	"agentzero/bridge/pty"
)

// stepped runs commands in the project as one step of a run.
func (u *user) stepped(run, commands string) {
	u.Helper()
	step, err := app.OpenUndo(home.Dirs{Data: filepath.Join(u.home, "az")}).Begin(u.Context(), run, u.dir, nil)
	if err != nil {
		u.Fatal(err)
	}
	cmd := exec.Command("sh", "-ec", commands)
	cmd.Dir = u.dir
	equal(u, "the script's error", cmd.Run(), nil)
	_, err = step.End(u.Context())
	equal(u, "the step's error", err, nil)
}

func TestUndoActsOnceAndCanBeTakenBack(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	contains(t, u.start("undo").exits(0).out.String(), "Nothing to undo")
	contains(t, u.start("undo", "../none").exits(2).err.String(), "agentzero history")

	u.write("project/.git/HEAD", "0ld\n")
	u.stepped("one", `rm README; echo >"$(printf 'new\n\033[2J')"; echo n3w >.git/HEAD`)
	out := u.start("undo").exits(0).out.String()
	contains(t, out, "put back    README\n", `removed     new\n`, "It was at 0ld.", "does not cover", "agentzero undo one-undo1\n")
	contains(t, u.start("undo").exits(0).out.String(), "already as they were")
	equal(t, "README is there", u.has("README"), true)
	u.start("undo", "one-undo1").exits(0)
	equal(t, "README is there", u.has("README"), false)

	u.stepped("two", "touch mine other")
	u.write("project/mine", "edited since")
	contains(t, u.start("undo").exits(1).out.String(), "left alone  mine: it has changed since", "removed     other")
}

func TestUndoAsksOnATerminal(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.stepped("one", "rm README")
	for status, typed := range []string{"\n", "y\n"} {
		keys, terminal, err := pty.Open()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _, _ = keys.Close(), terminal.Close() })
		_, _ = keys.WriteString(typed)
		o := u.command("undo")
		o.cmd.Stdin = terminal
		contains(t, o.start().exits(1-status).err.String(), "put back    README\nUndo it?")
		equal(t, "README is there", u.has("README"), typed == "y\n")
	}
}

func TestUndoGoesWithItsRun(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	run := u.run(u.model(script.InOrder(script.Say("Hello."))), "hello").exits(0).events(event.Answer)[0].Run
	u.stepped(run, "rm README")
	u.start("history", "delete", run).exits(0)
	u.start("undo", run).exits(2)
	left, _ := filepath.Glob(filepath.Join(u.home, "az", "undo", "*", "*"))
	equal(t, "files left in the store", len(left), 0)
}

func TestTheModelHearsOfAnUndoOnce(t *testing.T) {
	u := newUser(t)
	model := u.model(script.InOrder(script.Do(script.Send("", "touch made.txt")), script.Say("There."), script.Say("Yes."), script.Say("Yes."), script.Say("Yes.")))
	u.write("az/config.toml", "[agent]\napprove = \"all\"\n")
	u.mustLaunch(model, u.dir)
	run := u.start("ask", "--json", "go").exits(0).events(event.Answer)[0].Run
	heard := func() string {
		u.start("ask", "and now?").exits(0)
		all := model.Requests()
		return all[len(all)-1].Text()
	}
	u.start("undo").exits(0)
	contains(t, heard(), "The user undid what you changed for an earlier goal. These are as they were before it: made.txt.")
	equal(t, "times told", strings.Count(heard(), "The user undid"), 1)
	u.start("undo", run+"-undo1").exits(0)
	contains(t, heard(), "in place again: made.txt.")
}
