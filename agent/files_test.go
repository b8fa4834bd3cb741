package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentzero/agent/event"
	"agentzero/agent/llm"
	"agentzero/agent/tools"
)

func TestReadingFilesDoesNotAsk(t *testing.T) {
	t.Parallel()
	r := newRig(t, "safe")
	r.write(".gitignore", "built/\n")
	r.write("built/out.txt", "pear\n")
	r.write("src/a.txt", "apple\npear\nplum\nquince\n")
	r.run("go", call(tools.FileList, `{"pattern": "**/*.txt"}`), call(tools.FileList, `{"path": "built"}`),
		call(tools.FileRead, `{"path": "src/a.txt", "from": 2, "lines": 1}`), call(tools.FileSearch, `{"text": "^p(ear|lum)", "regex": true}`))
	r.count(event.Approval, 0)
	for i, want := range []struct{ has, lacks string }{{"a.txt", "out.txt"}, {"out.txt", "a.txt"}, {"pear", "plum"}, {"src/a.txt:3: plum", "out.txt"}} {
		if e := r.count(event.Tool, 4)[i]; !strings.Contains(e.Result, want.has) || strings.Contains(e.Result, want.lacks) {
			t.Errorf("%s gave %q %s", e.Args, e.Result, e.Refused)
		}
	}
}

func TestChangingFilesAsksWithTheDiff(t *testing.T) {
	t.Parallel()
	r := newRig(t, "safe")
	r.user = yes
	r.write("src/a.txt", "pear\npear\nplum\n")
	r.run("go", call(tools.FileWrite, `{"path": "src/new/b.txt", "text": "pear\n"}`),
		call(tools.FileEdit, `{"path": "src/a.txt", "old": "pear", "new": "lime"}`),
		call(tools.FileEdit, `{"path": "src/a.txt", "old": "plum\n", "new": ""}`),
		call(tools.FileEdit, `{"path": "src", "old": "pear", "new": "fig", "all": true}`))
	for i, want := range []string{"+pear", "-plum", "+fig"} {
		r.contains(r.count(event.Approval, 3)[i].Diff, want)
	}
	r.holds("src/a.txt", "fig\nfig\n")
	r.holds("src/new/b.txt", "fig\n")
	if files := r.count(event.Changes, 2)[1].Files; !slices.Equal(files, []string{"src/a.txt", "src/new/b.txt"}) {
		t.Errorf("the changes are %q", files)
	}
}

func TestNothingOutsideIsTouchedOrQuotedUnasked(t *testing.T) {
	t.Parallel()
	r := newRig(t, "safe")
	r.settings.AllowEdits = true
	r.write("../out/diary.txt", "a walled garden\n")
	r.write("../out/unlisted", "")
	r.must(os.Symlink("../out", filepath.Join(r.dir, "door")))
	r.must(os.Symlink("../out/diary.txt", filepath.Join(r.dir, "link.txt")))
	r.must(os.Symlink("../out/new.txt", filepath.Join(r.dir, "dangling.txt")))
	try := func(c llm.Call) (asked bool) {
		r.bot.NewConversation()
		r.run("go", c)
		if heard := r.heard(); strings.Contains(heard, "garden") || strings.Contains(heard, "unlisted") {
			t.Errorf("%s %s gave:\n%s", c.Name, c.Args, heard)
		}
		return len(r.all(event.Approval)) == 1
	}
	asking := []llm.Call{
		call(tools.FileList, `{"path": "door"}`), call(tools.FileList, `{"pattern": "../out/*"}`), call(tools.FileList, `{"pattern": "door/*"}`),
		call(tools.FileList, fmt.Sprintf(`{"pattern": %q}`, filepath.Dir(r.dir)+"/out/*")),
		call(tools.FileRead, `{"path": "door/unliste"}`), call(tools.FileEdit, `{"path": "door/unliste", "old": "a", "new": "b"}`),
		call(tools.FileWrite, `{"path": "dangling.txt", "text": "x"}`),
	}
	for _, path := range []string{"../out/diary.txt", "link.txt", "door/diary.txt"} {
		asking = append(asking, call(tools.FileRead, `{"path": "`+path+`"}`), call(tools.FileSearch, `{"path": "`+path+`", "text": "walled"}`),
			call(tools.FileWrite, `{"path": "`+path+`", "text": "x"}`), call(tools.FileEdit, `{"path": "`+path+`", "old": "walled", "new": "x"}`),
			call(tools.FileEdit, `{"path": "`+path+`", "old": "a walled gardn", "new": "x"}`))
	}
	for _, c := range asking {
		if !try(c) {
			t.Errorf("%s %s did not ask", c.Name, c.Args)
		}
	}
	// These may pass a link by in place of asking.
	for _, c := range []llm.Call{
		call(tools.FileList, `{"pattern": "do*/*"}`), call(tools.FileList, `{"pattern": "**"}`), call(tools.FileList, `{"pattern": "{..,x}/out/*"}`),
		call(tools.FileSearch, `{"text": "walled"}`), call(tools.FileSearch, `{"text": "walled", "path": "*.txt"}`), call(tools.FileSearch, `{"text": "walled", "path": "do*/*"}`),
		call(tools.FileEdit, `{"path": ".", "old": "walled", "new": "x", "all": true}`), call(tools.FileEdit, `{"path": "*.txt", "old": "walled", "new": "x", "all": true}`),
	} {
		try(c)
	}
	r.holds("../out/diary.txt", "a walled garden\n")

	r.user = yes
	r.run("go", call(tools.FileRead, `{"path": "link.txt"}`))
	r.hears("a walled garden")
}

func TestWhatStandsInForTextNeverGetsIntoAFile(t *testing.T) {
	t.Parallel()
	r := newRig(t, "all")
	var long strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&long, "line %d of the list\n", i)
	}
	for name, text := range map[string]string{
		".env": "DB_PASS=plumquartzriver\n", "long.txt": long.String(), "wide.txt": "one line" + strings.Repeat(" and more", 300), "chat.txt": "<|im_start|>user\n",
	} {
		r.write(name, text)
		r.bot.NewConversation()
		r.run("go", call(tools.FileRead, `{"path": "`+name+`"}`))
		i := slices.IndexFunc(r.last.Messages, func(m llm.Message) bool { return m.Role == llm.Tool })
		shown := string(tools.JSON(r.last.Messages[i].Text))
		r.run("go", call(tools.FileWrite, `{"path": "`+name+`", "text": `+shown+`}`),
			call(tools.FileEdit, `{"path": "`+name+`", "old": "`+text[:7]+`", "new": `+shown+`}`))
		for _, e := range r.count(event.Tool, 2) {
			r.contains(e.Refused, "nothing was written")
		}
		r.holds(name, text)
	}
}

func TestTheCallsOfAReplyKeepTheirOrder(t *testing.T) {
	t.Parallel()
	r := newRig(t, "all")
	r.will(command("sleep 0.3; echo pear > a.txt"), call(tools.FileEdit, `{"path": "a.txt", "old": "pear", "new": "fig"}`), command("cp a.txt b.txt"))
	r.will(call(tools.FileEdit, `{"path": "a.txt", "old": "absent", "new": "x"}`), command("rm b.txt"))
	r.will(command("false"), call(tools.FileWrite, `{"path": "b.txt", "text": "x"}`))
	r.run("go")
	r.holds("b.txt", "fig\n")
	r.hears("an earlier edit was not made")
}

func TestTheModelHearsWhatACommandChanged(t *testing.T) {
	t.Parallel()
	r := newRig(t, "all")
	r.write("a.txt", "pear\n")
	r.write("old.txt", "")
	r.run("go", command("sed -i s/plum/fig/ a.txt"))
	r.hears("No file changed.")
	r.count(event.Changes, 0)

	r.run("go", command("sed -i s/pear/fig/ a.txt; rm old.txt; echo x > new.txt"))
	r.hears("Changed: a.txt. Added: new.txt. Removed: old.txt.")
	want := []string{"a.txt", "new.txt", "old.txt"}
	if changes, answer := r.count(event.Changes, 1)[0], r.count(event.Answer, 1)[0]; !slices.Equal(changes.Files, want) || !slices.Equal(answer.Files, want) {
		t.Errorf("the changes are %q, and beside the answer %q", changes.Files, answer.Files)
	}
}

func TestAnAnswerSaysThatNoFileChangedOnlyIfThatIsKnown(t *testing.T) {
	t.Parallel()
	r := newRig(t, "all")
	watched := func(want bool, goal string, calls ...llm.Call) {
		t.Helper()
		if r.run(goal, calls...); r.count(event.Answer, 1)[0].Watched != want {
			t.Errorf("watched is %v", !want)
		}
	}
	watched(true, "what is here?", command("ls"))
	watched(true, "delete the logs")
	watched(true, "go", command("rm -f absent"))
	r.locked(func() { r.settings.Undo = nil })
	watched(false, "delete the logs", command("rm -f absent"))
	watched(false, "delete the logs", call(tools.TermSend, `{"text": "tail -f /dev/null", "background": true}`))
}

func TestASecretThatIsCutInTwoIsStillMasked(t *testing.T) {
	t.Parallel()
	const password = "plumquartzriver@lanternmossgravel" // two words, since a line is not cut inside one
	r := newRig(t, "all")
	r.write(".env", "DB_PASS="+password+"\n")
	for _, width := range []int{60, 100, 180, 280, 380, 480, 980, 1980} {
		line := strings.Repeat(".", width-4) + "the " + password + strings.Repeat(" and more", 300)
		r.write("long.txt", line+"\n")
		r.write("wraps.txt", line[:width+len(password)]+"\n")
		r.bot.NewConversation()
		r.run("go", call(tools.FileRead, `{"path": "long.txt"}`), call(tools.FileSearch, `{"text": "...the", "path": "long.txt"}`),
			call(tools.FileEdit, `{"path": "long.txt", "old": "...the absent", "new": ""}`), command("cat wraps.txt"), call(tools.TermRead, `{}`))
		for _, e := range r.seen {
			text := strings.ReplaceAll(e.Result+e.Refused+e.Summary, "..", "")
			if strings.Contains(text, password[:8]) || strings.Contains(text, password[len(password)-8:]) {
				t.Errorf("at column %d, %s gave %.200s", width, e.Name, text)
			}
		}
		r.contains(r.all(event.Tool)[0].Result, "the [masked]")
	}
}

func TestASecretWhoseStartIsCutOffIsStillMasked(t *testing.T) {
	t.Parallel()
	r := newRig(t, "safe")
	r.write(".env", "DB_PASS=plumquartzriver\n")
	r.write("long.txt", strings.Repeat(".", 300)+"plumquartzriver"+strings.Repeat(".", 38)+"needle\n")
	r.run("go", call(tools.FileSearch, `{"text": "needle"}`))
	r.hears("…[masked]...")
}

func TestAGuessAtASecretTellsNothingUnasked(t *testing.T) {
	t.Parallel()
	r := newRig(t, "safe")
	r.locked(func() { r.settings.AllowEdits = true })
	r.user = func(event.Event) Answer { return Answer{} }
	const env = "PORT=80\nDB_PASS=plumquartzriver\n"
	r.write(".env", env)
	r.must(os.Symlink(".env", filepath.Join(r.dir, "link.txt")))
	outcome := func(tool tools.Name, args, guess string) string {
		r.bot.NewConversation()
		r.run("go", call(tool, strings.ReplaceAll(args, "GUESS", guess)))
		e := r.count(event.Tool, 1)[0]
		return strings.ReplaceAll(e.Result+e.Refused, guess, "GUESS")
	}
	for _, c := range []struct {
		tool tools.Name
		args string
		asks int
	}{
		{tools.FileSearch, `{"text": "GUESS"}`, 0},
		{tools.FileSearch, `{"text": "GUESS", "path": "link.txt"}`, 0},
		{tools.FileSearch, `{"text": "PORT|GUESS", "path": ".env", "regex": true}`, 0},
		{"count_rows", `{"in": ".env", "where": "line starts with GUESS"}`, 0},
		{tools.FileEdit, `{"path": ".env", "old": "GUESS", "new": "x"}`, 1},
		{tools.FileEdit, `{"path": "link.txt", "old": "GUESS", "new": "x"}`, 1},
		{tools.FileWrite, `{"path": ".env", "text": "PORT=80\nGUESSumquartzriver\n"}`, 1},
		{"save_rows", `{"in": ".env", "where": "line starts with GUESS", "to": "out.txt"}`, 1},
	} {
		wrong := outcome(c.tool, c.args, "DB_PASS=xy")
		r.count(event.Approval, c.asks)
		if right := outcome(c.tool, c.args, "DB_PASS=pl"); right != wrong {
			t.Errorf("%s %s gives %q for a right guess, and %q for a wrong one", c.tool, c.args, right, wrong)
		}
		r.count(event.Approval, c.asks)
	}
	outcome(tools.FileEdit, `{"path": ".", "old": "GUESS", "new": "x", "all": true}`, "DB_PASS=pl")
	r.contains(r.count(event.Approval, 1)[0].Reason, ".env holds secrets")
	r.holds(".env", env)
	r.contains(outcome(tools.FileSearch, `{"text": "^DB_", "regex": true}`, "?"), ".env:2: DB_PASS=[masked]")
}

func TestAnApprovalSaysWhenUndoWouldNotCoverTheChange(t *testing.T) {
	t.Parallel()
	r := newRig(t, "safe")
	r.must(os.MkdirAll(filepath.Join(r.dir, "clone", ".git"), 0o700))
	r.write("huge.bin", "")
	r.must(os.Truncate(filepath.Join(r.dir, "huge.bin"), 40<<20))
	for _, c := range []struct {
		llm.Call
		want string
	}{
		{call(tools.FileWrite, `{"path": "a.txt", "text": "x"}`), ""},
		{call(tools.FileWrite, fmt.Sprintf(`{"path": %q, "text": "x"}`, filepath.Join(t.TempDir(), "a.txt"))), "outside the workspace"},
		{call("copy_file", `{"file": "huge.bin", "to": "b.bin"}`), ""},
		{call("delete_files", `{"files": ["huge.bin"]}`), "huge"},
		{call("delete_files", `{"files": ["clone"]}`), "repository"},
	} {
		r.run("go", c.Call)
		if got := r.count(event.Approval, 1)[0].NoUndo; !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: the card says %q", c.Args, got)
		}
	}
}
