//go:build unix

package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"agentzero/agent/event"
	"agentzero/app/config"
	"agentzero/app/control"
	"agentzero/app/e2e/script"
	"agentzero/app/remote"
	"agentzero/app/remote/remotetest"
	"agentzero/bridge/ipc"
	"agentzero/bridge/roster"
	"agentzero/bridge/screen"
	"agentzero/bridge/testkit"
	"agentzero/ui/engine"
	"agentzero/ui/prefs"
)

// engine runs "agentzero serve" until the test ends, and returns once it answers.
func (u *user) engine(flags ...string) *outcome {
	return u.engineOf(testkit.Binary(u), flags...)
}

func (u *user) engineOf(program string, flags ...string) *outcome {
	o := u.command(append([]string{"serve"}, flags...)...)
	o.cmd.Path, o.cmd.Stdout, o.cmd.Stderr = program, nil, nil
	o.cmd.Cancel = func() error { return o.cmd.Process.Signal(syscall.SIGTERM) }
	o.cmd.WaitDelay = time.Minute
	said, say, err := os.Pipe()
	if err != nil {
		u.Fatal(err)
	}
	defer said.Close()
	o.cmd.Stdout, o.cmd.Stderr = say, say
	o.start()
	_ = say.Close()
	u.Cleanup(func() { _ = o.cmd.Wait() })
	if line, _ := bufio.NewReader(said).ReadString('\n'); !strings.Contains(line, "is running") && line != remote.Ready+"\n" {
		u.Fatalf("serve said %q", line)
	}
	return o
}

func (u *user) control() control.Client { return control.Dial(filepath.Join(u.home, "az", "run")) }

func (u *user) window(hello remote.Hello) *remotetest.Window {
	return remotetest.Attach(u, remote.Options{Hello: hello, Dial: u.control().Connect})
}

func (u *user) parked() (waiting control.Approval) {
	for late := time.Now().Add(patience); time.Now().Before(late); time.Sleep(20 * time.Millisecond) {
		if json.Unmarshal(u.start("approvals", "--json").exits(0).out.Bytes(), &waiting) == nil {
			return waiting
		}
	}
	u.Fatal("no approval came")
	return waiting
}

func TestAnApprovalIsParkedUntilAPersonDecides(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	model := u.model(script.InOrder(script.Do(script.Send("shell", "touch made")), script.Do(script.Send("shell", "touch other")), script.Say("Over.")))
	served := u.engine(append(model.Flags(), "--tab", "shell", "--tab", "spare")...)
	contains(t, u.start("serve").exits(1).err.String(), "running already")
	equal(t, "a hang-up", served.cmd.Process.Signal(syscall.SIGHUP), nil)

	asking := u.start("ask", "make it")
	first := u.parked()
	equal(t, "approval", fmt.Sprintln(first.Workspace, first.Tab, first.Text), "project shell touch made\n")
	contains(t, u.start("approvals").exits(0).out.String(), "touch made")
	approve := testkit.Binary(t) + " approve " + strconv.FormatInt(first.Approval, 10)
	for _, line := range []string{
		approve,
		"env -i AGENTZERO_HOME=$AGENTZERO_HOME " + approve,
		"(env -i AGENTZERO_HOME=$AGENTZERO_HOME sh -c 'sleep 0.2; " + approve + "' &) 2>&1 | cat",
	} {
		sent := u.start("send", "--wait", "spare", "--", line)
		_ = sent.cmd.Wait()
		contains(t, sent.out.String(), "may not decide")
	}
	equal(t, "it ran unapproved", u.has("made"), false)
	contains(t, u.start("approve", "99").exits(1).err.String(), "no approval 99")
	u.start("approve", strconv.FormatInt(first.Approval, 10)).exits(0)
	u.start("deny", strconv.FormatInt(u.parked().Approval, 10)).exits(0)
	asking.exits(0)
	equal(t, "what ran", fmt.Sprint(u.has("made"), u.has("other")), "true false")

	u.write("둘째/file", "")
	for range 2 {
		equal(t, "opened", u.start("open", "../둘째").exits(0).out.String(), "둘째\n")
	}
	equal(t, "tabs", strings.Count(u.start("tabs").exits(0).out.String(), "\n"), 3)
	contains(t, u.start("open", "nowhere").exits(2).err.String(), "no folder")

	shell, _ := strconv.Atoi(strings.TrimSpace(u.start("send", "--wait", "shell", "echo $$").exits(0).out.String()))
	u.start("quit").exits(0)
	equal(t, "the shell after quit", syscall.Kill(shell, 0), error(syscall.ESRCH))
	served.exits(0)
	u.start("quit").exits(0)
}

func TestAnEngineStartsWhateverIsPrintedFirst(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.env = append(u.env, "GODEBUG=inittrace=1")
	defer func() { u.start("quit").exits(0) }()
	equal(t, "opened", u.start("open", ".").exits(0).out.String(), "project\n")
}

func TestALaunchsFlagsAndEnvironmentAreItsOwn(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	model := u.model(func(r script.Request) script.Reply {
		if news := r.News(); strings.Contains(news, "goal-") && !strings.Contains(news, "exit status") {
			return script.Do(script.Send("shell", fmt.Sprint("sleep 0.3; touch f", r.N)))
		}
		return script.Say("Over.")
	})
	plainEnv := u.env
	u.env = append(slices.Clone(u.env), "OF_SERVE=kept", "DISPLAY=:stale")
	u.engine(model.Flags()...)
	bold := u.window(remote.Hello{Program: "true", Flags: config.Flags{Approve: "all"}})
	plain := u.window(remote.Hello{Program: "true"})
	equal(t, "modes", bold.Settings().Get().Agent.Approve+" "+plain.Settings().Get().Agent.Approve, "all safe")

	plain.Submit("goal-1")
	asked := bold.Await(event.Approval, 1)
	bold.Bot().Decide(asked.Approval, engine.Answer{})
	plain.Await(event.End, 1)

	bold.Submit("goal-2")
	bold.Close()
	plain.Await(event.End, 2)
	equal(t, "approvals after the second run", len(plain.Of(event.Approval)), 2)

	equal(t, "saving", plain.Settings().Update(func(s *prefs.Settings) { s.Agent.MaxRounds, s.Theme = 7, "light" }), nil)
	saved, _ := os.ReadFile(filepath.Join(u.home, "az", "config.toml"))
	if text := string(saved); !strings.Contains(text, "max_rounds = 7") || strings.Contains(text, "light") || strings.Contains(text, model.URL) {
		t.Errorf("the engine saved:\n%s", text)
	}
	equal(t, "the window's own theme", plain.Settings().Get().Theme, "light")
	plain.Close()
	u.start("ask", "goal-3")
	contains(t, u.parked().Text, "touch")

	u.env = slices.Concat(plainEnv, []string{"SSH_AUTH_SOCK=/new/agent"})
	u.start("open", ".").exits(0)
	later := u.window(remote.Hello{Tabs: []roster.TabSpec{{Name: "fresh"}}})
	later.Tab("fresh").Input([]byte("echo [$SSH_AUTH_SOCK,$DISPLAY,$OF_SERVE]\r"))
	later.Shows("fresh", "[/new/agent,,kept]")
}

func TestTheNextWindowHasEveryScreenAndCard(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	model := u.model(script.InOrder(script.Do(script.Send("shell", "seq 3000; until [ -e go ]; do sleep 0.05; done")), script.Say("Over.")))
	served := u.engine(append(model.Flags(), "--on-demand", "--approve", "all", "--tab", "shell", "--tab", "full")...)
	first := u.window(remote.Hello{})
	first.Tab("full").Input([]byte(`printf '\e[?1049h\e[5;9H\e[1;31m전체\e[m'; read -r; printf '\e[?1049l'` + "\r"))
	first.Submit("count")
	first.Shows("shell", "3000")
	first.Leave()
	first.Close()

	second := u.window(remote.Hello{})
	second.Until("the alternate screen", func() bool { return second.Shows("full", "전체").Modes.AltScreen })
	cell := second.Shows("full", "        전체").Rows[4].Cells[8]
	equal(t, "the cell", fmt.Sprint(string(cell.Rune), cell.Style), fmt.Sprint("전", screen.Style{Fg: screen.Indexed(1), Attr: screen.Bold}))
	shown := second.Tab("shell").Screen()
	contains(t, shown.TextIn(screen.Everything), "\n1\n2\n3\n", "\n2999\n3000")
	var frame screen.Frame
	shown.Snapshot(&frame, &shown.Find("1234")[0].From)
	equal(t, "the row scrolled to", frame.Rows[0].Cells[3].Rune, '4')

	u.write("project/go", "")
	second.Tab("full").Input([]byte("\r"))
	run := second.Await(event.End, 1).Run
	equal(t, "goals", len(second.Of(event.Goal)), 1)
	u.start("history", "delete", run).exits(0)
	second.Until("the erasure", func() bool { return slices.Equal(second.Erased, []string{run}) && second.Of(event.Goal) == nil })

	second.Until("idle shells", func() bool { return !second.Info("full").AtWork() && !second.Info("shell").AtWork() })
	second.Leave()
	second.Close()
	served.exits(0)
}

func TestATabFitsTheWindowThatIsTypedIn(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.engine()
	small, large := u.window(remote.Hello{}), u.window(remote.Hello{})
	fits := func(size string) {
		small.Until(size, func() bool { return u.start("send", "--wait", "shell", "stty size").exits(0).out.String() == size+"\n" })
	}
	small.Tab("shell").Resize(40, 10)
	fits("10 40")
	large.Tab("shell").Resize(100, 30)
	fits("30 100")
	u.start("send", "--wait", "shell", "seq 100; printf '%090d\\n' 7").exits(0)
	frame := small.Shows("shell", strings.Repeat("0", 40)+"\n")
	equal(t, "the small window's frame", fmt.Sprint(frame.Cols, len(frame.Rows)), "40 10")
	small.Tab("shell").Input([]byte("stty size\r"))
	large.Shows("shell", "\n10 40")
	small.Close()
	large.Until("its own size", func() bool { return large.Shows("shell", "").Cols == 100 })
}

func TestAProgramThatWritesBackTheOldSizeDoesNotUndoAResize(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.engine("--tab", "old=sh -c 'stty -echo; echo ready; read x; stty cols 120 rows 40; echo back; read x; stty size; cat'")
	w := u.window(remote.Hello{})
	w.Shows("old", "ready")
	w.Tab("old").Resize(66, 17)
	w.Tab("old").Input([]byte("\r"))
	w.Shows("old", "back")
	w.Tab("old").Input([]byte("\r"))
	w.Shows("old", "17 66")
}

func TestAMergeFromATabThatHidesItselfAsks(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.commitAll()
	u.engine()
	u.start("work", "open", "--name", "w").exits(0)
	u.start("send", "--wait", "w", "echo new > new.txt").exits(0)
	u.start("send", "shell", "--", "env -u "+ipc.EnvTab+" "+testkit.Binary(t)+" work merge w").exits(0)
	contains(t, u.parked().Diff, "+new")
	equal(t, "merged unasked", u.has("new.txt"), false)
}
