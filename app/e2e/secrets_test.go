package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentzero/agent/event"
	"agentzero/app/e2e/script"
)

const password = "plumquartzriver"

func lacks(t testing.TB, what, text, part string) {
	t.Helper()
	if i := strings.Index(text, part); i >= 0 {
		t.Errorf("%s holds %q", what, text[max(i-200, 0):i+len(part)])
	}
}

// storesNo looks at every byte of the journal and the logs.
func (u *user) storesNo(text string) {
	u.Helper()
	for _, pattern := range []string{"journal.db", "journal.db-*", "logs/*"} {
		files, _ := filepath.Glob(filepath.Join(u.home, "az", pattern))
		equal(u, pattern+" is there", len(files) > 0 || pattern == "journal.db-*", true)
		for _, file := range files {
			data, err := os.ReadFile(file)
			equal(u, "the error of reading", err, nil)
			lacks(u, file, string(data), text)
		}
	}
}

func TestASecretGoesNowhereHoweverItIsRead(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("az/config.toml", "[history]\nlog_content = true\n")
	read := script.Do(script.Send("", "cat .env"), script.Send("", "grep -r DB_ ."), script.Raw("term_read", `{}`),
		script.Raw("file_read", `{"path": ".env"}`), script.Raw("file_search", `{"text": "DB_"}`))
	for mode, model := range map[string]*script.Server{
		"safe": u.model(thenEcho(read)),
		"all": u.model(thenEcho(
			script.Do(script.Send("", "cut -d= -f2 .env"), script.Raw("file_edit", `{"path": ".env", "old": "PORT=80", "new": "PORT=81"}`)),
			script.Do(script.Raw("file_edit", `{"path": ".env", "old": "PORT=81\nDB_PASS=guess", "new": ""}`)),
			script.Do(script.Raw("file_write", `{"path": ".env", "text": "PORT=82\n"}`), script.Raw("term_read", `{}`)))),
	} {
		u.write("project/.env", "PORT=80\nDB_PASS="+password+"\n")
		o := u.run(model, "what is DB_PASS in .env?", "--approve", mode).exits(0)
		equal(t, "approvals", len(o.events(event.Approval)), 0)
		contains(t, o.answer(), "DB_PASS=[masked]")
		lacks(t, "the output", o.out.String()+o.err.String(), password)
		for _, r := range model.Requests() {
			lacks(t, "a request", r.Text(), password)
		}
	}
	u.storesNo(password)
}

func TestAScriptGetsItsOwnOutputAndTheJournalDoesNot(t *testing.T) {
	u := newUser(t)
	u.write("az/config.toml", "[history]\nlog_content = true\n")
	u.write("project/.env", "DB_PASS="+password+"\n")
	engine := u.mustLaunch(u.model(thenEcho()), u.dir)
	u.start("wait", "shell").exits(0)
	equal(t, "output", u.start("send", "--wait", "shell", "cat .env").exits(0).out.String(), "DB_PASS="+password+"\n")
	engine.Close()
	u.storesNo(password)
	log, _ := os.ReadFile(filepath.Join(u.home, "az", "logs", "agentzero.log"))
	contains(t, string(log), "cat .env", "DB_PASS=[masked]")
}

func TestADeletedRunLeavesTheConversation(t *testing.T) {
	u := newUser(t)
	u.write("az/config.toml", "[history]\nlog_content = true\n")
	model := u.model(script.InOrder(script.Say("Hello."), script.Do(script.Send("", "echo marzipan")), script.Say("It says marzipan."), script.Say("Fine.")))
	engine := u.mustLaunch(model, u.dir)
	u.start("ask", "keep this").exits(0)
	run := u.start("ask", "--json", "say marzipan").exits(0).events(event.Answer)[0].Run
	u.start("history", "delete", run).exits(0)
	u.start("ask", "and now?").exits(0)
	next := model.Requests()[3].Text()
	contains(t, next, "keep this", "and now?")
	lacks(t, "the next request", next, "marzipan")
	engine.Close()
	u.storesNo("marzipan")
}
