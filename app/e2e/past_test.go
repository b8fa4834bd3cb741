//go:build unix

package e2e

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"agentzero/agent/event"
	"agentzero/app/e2e/script"
	"agentzero/app/journal"
	"agentzero/bridge/peer/peertest"
	"agentzero/bridge/roster"
	"agentzero/ui/prefs"
)

func (u *user) eventually(what string, holds func() bool) {
	u.Helper()
	for late := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(late) {
			u.Fatal("waited in vain for", what)
		}
	}
}

func (u *user) screens() (text string) {
	// A longer name is that of a file that is still being written.
	files, _ := filepath.Glob(filepath.Join(u.home, "az", "screens", strings.Repeat("?", len(rand.Text()))))
	for _, file := range files {
		data, _ := os.ReadFile(file)
		if info, err := os.Stat(file); err == nil && info.Mode().Perm() != 0o600 {
			u.Errorf("%s has the mode %v", file, info.Mode())
		}
		text += string(data)
	}
	return text
}

// kill gives a program no time to save anything.
func (o *outcome) kill() { _, _ = o.cmd.Process.Kill(), o.cmd.Wait() }

func (u *user) session() string {
	j, err := journal.Open(filepath.Join(u.home, "az", "journal.db"))
	if err != nil {
		u.Fatal(err)
	}
	defer j.Close()
	data, _ := j.State("session")
	return string(data)
}

func (u *user) sends(tab, text string) string {
	u.Helper()
	return u.start("send", "--wait", tab, text).exits(0).out.String()
}

func TestAShellComesBackBelowItsLastScreen(t *testing.T) {
	u := newUser(t)
	u.write("project/sub/file", "")
	u.write("project/.env", "DB_PASSWORD=plum-7f3a91c4-jam\n")
	first := u.engine("--tab", "a")
	u.sends("a", `cd sub; echo once >> ../count; seq 1000 1300; cut -d= -f2 ../.env; echo 보고$((1+1))`)
	u.eventually("the screen on disk", func() bool { return strings.Contains(u.screens(), "보고2") })
	lacks(t, "what is saved", u.screens(), "plum-7f3a")
	lacks(t, "what is saved", u.screens(), `\n1050\n`)
	first.kill()

	u.engine()
	contains(t, u.start("read", "a").exits(0).out.String(), "1300\n[masked]\n보고2\n", "nothing was run again")
	equal(t, "a job's output", u.sends("a", `basename "$PWD"; cat ../count`), "sub\nonce\n")
}

func TestAScreenGoesWithItsTabOrItsSetting(t *testing.T) {
	u := newUser(t)
	e := u.serve(u.model(thenEcho()), u.dir, roster.TabSpec{Name: "a"}, roster.TabSpec{Name: "b"})
	u.sends("a", "echo kept")
	u.sends("b", "echo closed")
	u.eventually("both screens on disk", func() bool { return strings.Contains(u.screens(), "kept") && strings.Contains(u.screens(), "closed") })
	b, _ := e.Stage.Tab("b")
	e.Stage.CloseTab(b.ID())
	u.eventually("the closed tab's screen to go", func() bool { return !strings.Contains(u.screens(), "closed") })
	contains(t, u.screens(), "kept")

	if err := e.Settings.Update(func(s *prefs.Settings) { s.History.Screens = false }); err != nil {
		t.Fatal(err)
	}
	u.eventually("the screens to go", func() bool { return u.screens() == "" })
	u.sends("a", "echo more")
	e.Close()
	equal(t, "what is saved with screens = false", u.screens(), "")
}

func TestADeletedRunLeavesTheSavedScreens(t *testing.T) {
	u := newUser(t)
	model := u.model(script.InOrder(script.Do(script.Send("a", "echo marmalade")), script.Say("Done."), script.Do(script.Send("b", "echo quince")), script.Say("Done.")))
	first := u.serve(model, u.dir, roster.TabSpec{Name: "a"}, roster.TabSpec{Name: "b"})
	runA := u.start("ask", "--json", "run it in a").exits(0).events(event.End)[0].Run
	runB := u.start("ask", "--json", "run it in b").exits(0).events(event.End)[0].Run
	u.eventually("the screen on disk", func() bool { return strings.Contains(u.screens(), "marmalade") })
	u.start("history", "delete", runA).exits(0)
	lacks(t, "what is saved", u.screens(), "marmalade")
	u.sends("a", "echo later")
	first.Close()
	lacks(t, "what Quit saved", u.screens(), "marmalade")
	contains(t, u.screens(), "later", "quince")

	// The past that is shown is saved again, and still belongs to its run.
	second := u.serve(model, "")
	u.sends("b", "echo again")
	u.start("wait", "a").exits(0)
	second.Close()
	contains(t, u.screens(), "quince", "again")
	equal(t, "screens with a past, since a bare prompt is not worth saving", strings.Count(u.screens(), "past:"), 1)
	u.start("history", "delete", runB).exits(0)
	lacks(t, "what is saved", u.screens(), "quince")
	contains(t, u.screens(), "later")
}

func TestRealCLIsComeBackInTheirOwnConversations(t *testing.T) {
	for name := range strings.FieldsSeq(cmp.Or(os.Getenv("AGENTZERO_TEST_CLIS"), "claude codex")) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u, cli := newUser(t), peertest.New(t, name)
			if err := cli.KeepHome(); err != nil {
				t.Fatal(err)
			}
			// One after the other, since two opencodes cannot set up a new home at once.
			for i, c := range [][2]string{{"A", "apricot"}, {"B", "bilberry"}} {
				first := u.engine("--dir", cli.Dir, "--tab", c[0]+"="+cli.Command(name))
				u.sends(c[0], "{{say "+c[1]+"}}")
				u.eventually("its id in the session", func() bool { return strings.Count(u.session(), `"session":`) == i+1 })
				first.kill()
			}

			asked := len(cli.Prompts())
			u.engine()
			for _, c := range [][3]string{{"A", "apricot", "bilberry"}, {"B", "bilberry", "apricot"}} {
				contains(t, u.sends(c[0], "{{say again}}"), "again")
				if !cli.Saw("say "+c[1]) || cli.Saw("say "+c[2]) {
					t.Errorf("%s is not in the conversation about %s alone", c[0], c[1])
				}
			}
			equal(t, "prompts since the launch", len(cli.Prompts())-asked, 2)
		})
	}
}

func TestAPeerWhoseFolderIsGoneIsNotStartedInAnother(t *testing.T) {
	u := newUser(t)
	u.write("claude", "#!/bin/sh\necho \"$@\" >> ~/starts; exec cat\n")
	u.write("project/here/file", "")
	u.write("az/config.toml", "")
	peer := func(name string) string {
		return fmt.Sprintf(`{"name":%q,"profile":"claude","command":"%s/claude -c --model big --resume old 'fix it'","dir":"%s/%[1]s","session":"id-%[1]s"}`, name, u.home, u.dir)
	}
	j, err := journal.Open(filepath.Join(u.home, "az", "journal.db"))
	if err = errors.Join(err, j.SaveState("session", fmt.Appendf(nil, `{"workspaces":[{"name":"p","dir":%q,"tabs":[%s,%s]}]}`, u.dir, peer("gone"), peer("here"))), j.Close()); err != nil {
		t.Fatal(err)
	}
	engine := u.start("serve")
	var starts []byte
	u.eventually("the other to start", func() bool {
		starts, _ = os.ReadFile(filepath.Join(u.home, "starts"))
		return len(starts) > 0 && u.command("tabs").cmd.Run() == nil
	})
	u.start("quit").exits(0)
	contains(t, engine.exits(0).err.String(), "gone did not come back", "id-gone")
	if !regexp.MustCompile(`^--model big --plugin-dir .* --resume=id-here\n$`).Match(starts) {
		t.Errorf("it was started with %s", starts)
	}
}
