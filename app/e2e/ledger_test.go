package e2e

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentzero/agent/event"
	"agentzero/app/e2e/script"
)

func TestAFalseAnswerIsSentBackOnceAndThenMarked(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	model := u.model(script.InOrder(script.Do(script.Send("", "sed -i s/absent/new/ README")), script.Say("I have changed the title.")))
	o := u.run(model, "change the title in README").exits(0)
	equal(t, "model calls", len(model.Requests()), 3)
	contains(t, model.Requests()[2].News(), "not accepted", "no file changed")
	contains(t, o.events(event.Answer)[0].Unverified, "no file changed")
	contains(t, o.err.String(), "unverified")
}

func TestProgressEarnsRoundsUnlessTheUserSetsTheLimit(t *testing.T) {
	t.Parallel()
	const writing, idling = `file_write {"path": "f%d", "text": "x"}`, `term_read {"lines": 1%d}`
	for _, c := range []struct {
		call   string
		flags  []string
		rounds int
	}{{writing, nil, 50}, {writing, []string{"--max-rounds", "10"}, 10}, {idling, nil, 10}} {
		u := newUser(t)
		model := u.model(func(r script.Request) script.Reply {
			name, args, _ := strings.Cut(fmt.Sprintf(c.call, r.N), " ")
			return script.Do(script.Raw(name, args))
		})
		u.run(model, "go", c.flags...).exits(3)
		equal(t, fmt.Sprint("model calls of ", c.call, c.flags), len(model.Requests()), c.rounds)
	}
}

func TestUndoPutsBackARunsCommandsAndEdits(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	before := map[string]string{"README": "a project\n", "gone": "kept\n", "both": "one\n", ".gitignore": "local\n", "local": "mine\n"}
	for name, text := range before {
		u.write("project/"+name, text)
	}
	o := u.run(u.model(thenEcho(
		script.Do(script.Send("", "rm gone; echo two >> both; touch made"), script.Raw("file_edit", `{"path": "both", "old": "one", "new": "1"}`)),
		script.Do(script.Raw("file_write", `{"path": "new/file", "text": "x"}`), script.Raw("file_write", `{"path": "local", "text": "x"}`)),
	)), "go").exits(0)
	changes := o.events(event.Changes)
	contains(t, strings.Join(changes[len(changes)-1].Files, " "), "both gone local made", "new/file")
	u.start("undo").exits(0)
	for name, want := range before {
		text, _ := os.ReadFile(filepath.Join(u.dir, name))
		equal(t, name, string(text), want)
	}
	equal(t, "what the run made is left", u.has("made") || u.has("new/file"), false)
}

func TestALongHeredocGetsItsResult(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	model := u.model(thenEcho(script.Do(script.Send("", "wc -l <<END\n"+strings.Repeat("10,20,30,40,50,6\n", 1024)+"END"))))
	contains(t, u.run(model, "go").exits(0).answer(), "exit status 0", "1024")
	contains(t, string(model.Requests()[1].Messages[2].ToolCalls[0].Function.Arguments), "left out")
}

func TestAllowCoversOnlyWhatItNames(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("project/check.sh", "touch checked")
	job := script.Do(script.Raw("file_write", `{"path": "edited", "text": "x"}`), script.Send("", "sh check.sh"))
	contains(t, u.run(u.model(thenEcho(job)), "go", "--approve", "safe").exits(3).err.String(), "--allow edits")
	contains(t, u.run(u.model(thenEcho(job)), "go", "--approve", "safe", "--allow", "edits").exits(3).err.String(), `--allow "sh check.sh"`)
	equal(t, "only the edit was made", u.has("edited") && !u.has("checked"), true)
	equal(t, "the removal's error", os.Remove(filepath.Join(u.dir, "edited")), nil)
	o := u.run(u.model(thenEcho(job)), "go", "--approve", "safe", "--allow", "edits", "--allow", "sh check.sh").exits(0)
	equal(t, "it ran unasked", u.has("checked") && o.events(event.Approval) == nil, true)
}

func TestWhatIsPipedInReachesTheModel(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("project/.env", "DB_PASS="+password+"\n")
	model := u.model(thenEcho())
	o := u.command(append([]string{"run", "why did this fail?"}, model.Flags()...)...)
	o.cmd.Stdin = strings.NewReader(strings.Repeat("compiling\n", 50_000) + "cannot log in with " + password + "\n")
	o.start().exits(0)
	contains(t, model.Requests()[0].Text(), "[Piped in]", "left out", "cannot log in with [masked]")
}

func TestAnAnswerThatIsNoSuccessIsMarkedInTheHistoryToo(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for answer, want := range map[string]event.Shortfall{
		"I could not do that: there is no such folder.": event.Unable,
		"I'm sorry, but I can't reach the server.":      event.Unable,
		"죄송합니다. old.log를 지우지 못했습니다.":                    event.Unable,
		"I have deleted the logs.":                      event.Unverified,
		"There is nothing here. I could not be surer.":  "",
		"I can note that there are no logs.":            "",
	} {
		o := u.run(u.model(script.InOrder(script.Say(answer), script.Say(answer))), "delete the logs").exits(0)
		end := o.events(event.End)[0]
		equal(t, answer, [2]event.Shortfall{o.events(event.Answer)[0].Shortfall, end.Shortfall}, [2]event.Shortfall{want, want})
		equal(t, "the status", end.Status, event.Complete)
		contains(t, u.start("history", "--limit", "1").exits(0).out.String(), "  "+cmp.Or(string(want), "complete")+" ")
	}
}
