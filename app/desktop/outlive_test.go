//go:build linux

package desktop

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"agentzero/agent/event"
	"agentzero/app/control"
	"agentzero/app/e2e/script"
	"agentzero/app/remote"
	"agentzero/app/remote/remotetest"
	"agentzero/bridge/screen"
	"agentzero/bridge/testkit"
)

var kills = flag.Int("kills", 6, "how many times the window is killed")

func (u *user) cli(args ...string) string {
	u.t.Helper()
	return u.run(testkit.Binary(u.t), args...)
}

// onlooker sees what a further window would.
func (u *user) onlooker() *remotetest.Window {
	return remotetest.Attach(u.t, remote.Options{Dial: control.Dial(filepath.Join(u.home, "run")).Connect})
}

func (u *user) kill() {
	u.must(u.app.Process.Kill())
	_ = receive(u, u.exited, "the window to die")
}

func TestKillsOfTheWindowLoseNothing(t *testing.T) {
	const lines = 30
	u := sit(t)
	u.model = script.Start(func(r script.Request) script.Reply {
		if r.N%2 == 1 {
			return script.Say("Over.")
		}
		return send(fmt.Sprintf("for i in $(seq %d); do echo 줄-%d-$i; sleep 0.02; done; echo %[2]d >>ran", lines, r.N/2))
	})
	t.Cleanup(u.model.Close)
	go func() {
		for range u.events { //nolint:revive // the log is not read here
		}
	}()
	r := rand.New(rand.NewPCG(12, 200))
	var ran, printed []string
	for round := range *kills {
		u.launch("--approve", "all")
		asking := exec.CommandContext(t.Context(), testkit.Binary(t), "ask", "go on")
		asking.Env = u.env
		u.must(asking.Start())
		receive(u, u.model.Arrived, "the run to start")
		time.Sleep(time.Duration(r.IntN(lines*22)) * time.Millisecond)
		u.kill()
		u.must(asking.Wait())
		receive(u, u.model.Arrived, "the result to reach the model")
		ran = append(ran, strconv.Itoa(round))
		for i := range lines {
			printed = append(printed, fmt.Sprintf("줄-%d-%d", round, i+1))
		}
	}

	got, _ := os.ReadFile(filepath.Join(u.dir, "ran"))
	if !slices.Equal(strings.Fields(string(got)), ran) {
		t.Errorf("the jobs that ran: %q", got)
	}
	w := u.onlooker()
	w.Await(event.End, *kills)
	kept := regexp.MustCompile(`(?m)^줄-\d+-\d+$`).FindAllString(w.Tab("shell").Screen().TextIn(screen.Everything), -1)
	if !slices.Equal(kept, printed) {
		t.Errorf("the scrollback has %d lines of %d, or in another order", len(kept), len(printed))
	}
	var shown, stored []int64
	for _, e := range w.Events[w.Bots().Workspace()] {
		shown = append(shown, e.Seq)
	}
	for _, goal := range w.Of(event.Goal) {
		for line := range strings.Lines(u.cli("history", "show", "--json", goal.Run)) {
			var e event.Event
			u.must(json.Unmarshal([]byte(line), &e))
			stored = append(stored, e.Seq)
		}
	}
	if !slices.Equal(shown, stored) || len(w.Of(event.Answer)) != *kills {
		t.Errorf("a window gets the events %v, and the journal has %v", shown, stored)
	}
	t.Logf("%d kills: %d jobs, %d events and %d lines, each once", *kills, len(ran), len(shown), len(kept))
}

func TestARunOutlivesTheDisplayAndIsAnnounced(t *testing.T) {
	u := sit(t, send("until [ -e go ]; do sleep 0.05; done"), send("touch made"), script.Say("Over."))
	u.must(os.WriteFile(filepath.Join(u.home, "config.toml"), fmt.Appendf(nil,
		"[history]\nlog_content = true\n[[rules]]\ndir = %q\ncommand = \"until [ -e go ]; do sleep 0.05; done\"\n", u.dir), 0o600))
	u.ownBus()
	monitor := exec.CommandContext(t.Context(), testkit.Program(t, "dbus-monitor"), "member=Notify", "member=RequestName")
	monitor.Env = u.env
	bus := u.hearsFrom(monitor, "NameLost")
	u.launch().say("make it")
	u.await(event.Event{Type: event.Job, State: event.Open})

	// The X server cuts the window off, as it does when a session ends.
	u.xdotool("windowkill", u.window)
	_ = receive(u, u.exited, "the window to end")
	u.skipTo(bus, "StatusNotifierItem")
	u.must(os.WriteFile(filepath.Join(u.dir, "go"), nil, 0o600))
	u.skipTo(bus, "needs your approval")
	u.cli("approve", strings.Fields(u.cli("approvals"))[0])
	u.skipTo(bus, "has ended")
	u.ends(event.Complete)
}

func TestClosingEndsOnlyAnIdleEngine(t *testing.T) {
	u := sit(t)
	closeWindow := func() {
		u.press("ctrl+shift+p")
		u.say("close window")
	}
	u.launch()
	u.cli("send", "shell", `echo started >>"$TELL"; until [ -e go ]; do sleep 0.05; done`)
	u.hears("started")
	u.kill()

	u.launch()
	closeWindow()
	closed := u.exited
	u.exited = nil // its end is no failure here
	u.eventually("the window to close", func() bool {
		select {
		case <-closed:
			return true
		case <-time.After(time.Second):
			_ = exec.Command("env", append(u.env, testkit.Program(t, "xdotool"), "key", "Return")...).Run() // the window may be gone by now
			return false
		}
	})
	u.must(os.WriteFile(filepath.Join(u.dir, "go"), nil, 0o600))
	u.cli("wait", "shell")
	shell, _ := strconv.Atoi(u.cli("send", "--wait", "shell", "echo $$"))

	u.launch()
	closeWindow()
	u.must(receive(u, u.exited, "the window to close"))
	u.exited = nil
	u.eventually("the shell to end", func() bool { return syscall.Kill(shell, 0) != nil })
}

func TestTheWindowOutlivesItsEngine(t *testing.T) {
	u := sit(t, send(`echo "$PWD" >>"$TELL"`), script.Say("Over."))
	u.launch("--approve", "all")
	engine, _ := strconv.Atoi(u.run(testkit.Program(t, "pgrep"), "-P", strconv.Itoa(u.app.Process.Pid), "-f", "serve --on-demand"))
	u.must(syscall.Kill(engine, syscall.SIGKILL))
	scripts := control.Dial(filepath.Join(u.home, "run"))
	u.eventually("a new engine with the window", func() bool {
		settings, err := scripts.Settings()
		return syscall.Kill(engine, 0) != nil && err == nil && settings.Agent.Approve == "all"
	})
	u.cli("ask", "where")
	u.hears(u.dir)
	u.quit()
}

func TestAWindowOnAnotherMachine(t *testing.T) {
	far := testkit.SSHD(t)
	u := sit(t, send(`echo "$HOME" >>`+far.Home+"/told"), script.Say("Over."))
	u.env = append(u.env, "PATH="+far.Bin+":/usr/bin:/bin")
	u.must(os.Symlink(testkit.Binary(t), far.Home+"/bin/agentzero"))
	u.follow(far.Home+"/told", func(line string) { u.told <- line })
	t.Cleanup(func() {
		quit := exec.Command(testkit.Binary(t), "quit")
		quit.Env = []string{"HOME=" + far.Home}
		u.must(quit.Run())
	})
	u.launch("--host", far.Host, "--approve", "all").say("where")
	u.hears(far.Home)
	far.Drop()
	u.press("ctrl+shift+l")
	u.say("echo typed >>told")
	u.hears("typed")
	if _, err := os.Stat(filepath.Join(u.home, "journal.db")); err == nil {
		t.Error("the near machine has a journal")
	}
}
