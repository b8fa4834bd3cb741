//go:build linux

package desktop

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"agentzero/agent/event"
	"agentzero/app/e2e/script"
	"agentzero/bridge/testkit"
)

var (
	goal     = event.Event{Type: event.Goal}
	approval = event.Event{Type: event.Approval}
	runEnd   = event.Event{Type: event.End}
	jobEnd   = event.Event{Type: event.Job, State: event.Ended}
)

func send(command string) script.Reply { return script.Do(script.Send("", command)) }

func TestMainJob(t *testing.T) {
	u := sit(t, send("read -r < gate; echo 2 failed; (exit 3)"), script.Say("Two tests failed.")).launch("--approve", "all")
	u.run("mkfifo", "gate")
	u.write("run the tests")
	u.press("shift+Return")
	u.say("and tell me what failed")
	if got := u.await(goal).Text; got != "run the tests\nand tell me what failed" {
		t.Errorf("the goal is %q", got)
	}
	for _, phase := range []event.Phase{event.PhaseThinking, event.PhaseActing, event.PhaseWaiting} {
		u.await(in(phase))
	}
	u.run("sh", "-c", "echo > gate")
	u.ends(event.Complete)
	if requests := u.model.Requests(); len(requests) != 2 || !strings.Contains(requests[1].News(), "status 3") {
		t.Errorf("the model got %d requests, the last with %q", len(requests), requests[len(requests)-1].News())
	}

	// The cards take the keyboard, and show what was said.
	u.press("ctrl+shift+k", "End", "Up", "ctrl+c", "Tab", "ctrl+v", "Return")
	if got := u.await(goal).Text; got != "Two tests failed." {
		t.Errorf("the answer's card holds %q", got)
	}
}

func TestEscStopsInEveryState(t *testing.T) {
	u := sit(t, script.Reply{Hang: true}, send("touch never"), send("sleep 600"), script.Reply{Hang: true}).launch()

	u.say("think")
	request := receive(u, u.model.Arrived, "the model's call")
	u.press("Escape")
	u.ends(event.Cancelled)
	receive(u, request.Gone, "the connection to close")

	u.say("act")
	u.await(approval)
	u.press("Escape")
	u.ends(event.Cancelled)

	u.say("wait")
	u.await(in(event.PhaseWaiting))
	u.press("Escape")
	u.ends(event.Cancelled)
	if tabs := u.run(testkit.Binary(t), "tabs"); !strings.Contains(tabs, "working") {
		t.Errorf("the command should go on, but the tabs are: %s", tabs)
	}
	// The stop card lists the job, and then has Interrupt.
	u.insist(jobEnd, "ctrl+shift+k", "End", "Right", "Right", "Return")
	if _, err := os.Stat(filepath.Join(u.dir, "never")); err == nil {
		t.Error("a command ran after its run was stopped")
	}

	// Shift+Esc also works from a field of Settings, and under a dialog.
	u.press("ctrl+shift+l")
	u.say("think again")
	u.await(in(event.PhaseThinking))
	u.press("ctrl+comma", "ctrl+shift+o", "shift+Escape")
	u.ends(event.Cancelled)
}

// tellKeys is a program that reports each of its next keys in hexadecimal.
const tellKeys = `stty raw; echo ready >> $TELL; for i in 1 2 3 4; do head -c1 | od -An -tx1 | tr -d ' ' >> $TELL; done; stty sane`

func TestModes(t *testing.T) {
	u := sit(t, script.Reply{Hang: true}).launch()
	u.say("think")
	u.await(in(event.PhaseThinking))

	u.press("shift+Tab")
	u.say(tellKeys)
	u.hears("ready")

	// In Key mode Esc is the program's, since its tab holds no job of the run.
	u.press("shift+Tab", "Escape", "Tab", "ctrl+c", "A")
	for _, code := range []string{"1b", "09", "03", "41"} {
		u.hears(code)
	}
	u.press("shift+Tab")
	u.say("still there")
	if e := receive(u, u.events, "the line"); e.Type != event.Goal || e.Text != "still there" {
		t.Fatalf("the run should have gone on and heard the line, but got %+v", e)
	}
	u.press("shift+Tab", "shift+Tab", "shift+Escape")
	u.ends(event.Cancelled)
}

func TestEscGoesToTheJobsProgramAndStops(t *testing.T) {
	u := sit(t, send(tellKeys)).launch("--approve", "all")
	u.say("go")
	u.hears("ready")
	u.press("shift+Tab", "shift+Tab")
	if e := u.insist(runEnd, "Escape"); e.Status != event.Cancelled {
		t.Errorf("the run ended as %s", e.Status)
	}
	u.hears("1b")
}

func TestTerminalKeepsItsKeys(t *testing.T) {
	u := sit(t, script.Say("hello")).launch()
	u.press("ctrl+shift+l")
	u.say(strings.Replace(tellKeys, "1 2 3 4", "{1..9}", 1))
	u.hears("ready")
	u.press("ctrl+w", "ctrl+t", "ctrl+p", "ctrl+l", "ctrl+z", "Escape", "Tab", "alt+f")
	for _, code := range []string{"17", "14", "10", "0c", "1a", "1b", "09", "1b", "66"} {
		u.hears(code)
	}
}

func TestApproval(t *testing.T) {
	tell := func(word string) script.Reply { return send("echo " + word + " >> $TELL") }
	u := sit(t, tell("denied"), tell("ran"), tell("typo"), tell("always"), tell("always"), script.Say("done")).launch()
	u.say("go")
	u.await(approval)

	// No Enter approves: not in the prompt box, the cards or the terminal.
	u.xdotool("key", "--delay", "250", "Return", "Return", "Return", "ctrl+Return", "y", "BackSpace")
	u.press("ctrl+shift+k", "Return", "space", "ctrl+shift+l", "ctrl+shift+l", "Return", "ctrl+shift+l")
	if e := u.insist(approval, "ctrl+shift+d"); e.Decision != event.Deny {
		t.Fatalf("the decision was %s", e.Decision)
	}

	u.await(approval)
	u.insist(approval, "ctrl+shift+y")
	u.hears("ran")

	u.await(approval)
	u.xdotool("sleep", "1", "key", "ctrl+shift+e", "ctrl+a")
	u.say("echo edited >> $TELL")
	u.await(approval)
	u.hears("edited")

	u.await(approval)
	u.insist(approval, "ctrl+shift+p", "a", "l", "w", "a", "y", "s", "Return")
	u.hears("always")
	u.hears("always")
	u.ends(event.Complete)
}

func TestSkipAndRetry(t *testing.T) {
	u := sit(t, send("sleep 600"), script.Reply{Status: 400, Text: "broken"}, script.Say("done")).launch()
	u.say("go")
	u.await(in(event.PhaseWaiting))
	u.press("ctrl+shift+s")
	u.ends(event.Failed)
	if e := u.insist(runEnd, "ctrl+shift+k", "End", "Up", "Right", "Return"); e.Status != event.Complete {
		t.Errorf("the retried run ended as %s", e.Status)
	}
}

func TestBusyTabAsksBeforeClosing(t *testing.T) {
	u := sit(t, script.Say("hello")).launch()
	u.press("ctrl+shift+t")
	u.say(`sh -c 'trap "echo closed >> $TELL; exit" HUP; sleep 1; echo busy >> $TELL; read -r x; echo $x >> $TELL; read -r x'`)
	u.hears("busy")
	u.press("ctrl+shift+w", "Escape")
	u.say("alive")
	u.hears("alive")
	u.press("ctrl+shift+w", "Return")
	u.hears("closed")
}

func TestAllComesBack(t *testing.T) {
	u := sit(t, script.Say("first answer"), script.Say("second answer")).launch()
	u.press("ctrl+shift+t", "ctrl+shift+r")
	u.say("build")
	u.say("MARK=gone; echo marked >> $TELL")
	u.hears("marked")
	u.xdotool("windowsize", "--sync", u.window, "1100", "600")
	u.press("ctrl+shift+l")
	u.say("first goal")
	u.ends(event.Complete)
	// The line in the terminal proves that the draft before it has been taken.
	u.write("a draft for @bu\t")
	u.press("ctrl+shift+l")
	u.say("mkdir sub; cd sub")
	u.say("echo moved >> $TELL")
	u.hears("moved")
	u.quit()

	u.launch()
	if got := u.xdotool("getwindowgeometry", u.window); !strings.Contains(got, "1100x600") {
		t.Errorf("the window came back as %s", got)
	}
	u.press("Return")
	if got := u.await(goal).Text; got != "a draft for build" {
		t.Errorf("the draft came back as %q", got)
	}
	u.ends(event.Complete)
	if got := u.model.Requests()[1].Text(); !strings.Contains(got, "first answer") {
		t.Errorf("the conversation came back as %q", got)
	}
	u.press("Up", "Up", "Return")
	if got := u.await(goal).Text; got != "first goal" {
		t.Errorf("the prompt's history has %q", got)
	}
	u.press("ctrl+shift+l")
	u.say("echo ${PWD##*/}$MARK >> $TELL")
	u.hears("sub")
}

func TestSecondLaunchRaisesTheFirst(t *testing.T) {
	u := sit(t, script.Say("hello")).launch()
	other := filepath.Join(u.dir, "other")
	u.must(os.Mkdir(other, 0o700))
	u.run(testkit.Binary(t), "--dir", other)
	if got := u.xdotool("search", "--sync", "--onlyvisible", "--name", "^other .* AgentZero"); got != u.window {
		t.Errorf("the folder opened in window %s, want %s", got, u.window)
	}
	u.press("ctrl+shift+q")
	u.must(receive(u, u.exited, "the program to exit"))
}

func TestProblemAtStartIsACard(t *testing.T) {
	u := sit(t, script.Say("hello"))
	u.must(os.WriteFile(filepath.Join(u.home, "config.toml"), []byte("theme = dark\n"), 0o600))
	u.launch().press("ctrl+shift+k", "Home", "ctrl+c", "Tab", "ctrl+v", "Return")
	// With a mistake in the settings, the log has no content.
	u.await(runEnd)
	if got := u.model.Requests()[len(u.model.Requests())-1].Text(); !strings.Contains(got, "config.toml") {
		t.Errorf("the first card holds %q", got)
	}
}

func TestLongPasteIsSentWhole(t *testing.T) {
	u := sit(t, script.Say("hello")).launch()
	log := strings.Repeat("테스트 line\r\n", 400)
	clip := exec.CommandContext(t.Context(), testkit.Program(t, "xclip"), "-quiet", "-selection", "clipboard")
	clip.Env, clip.Stdin = u.env, strings.NewReader(log)
	u.hearsFrom(clip, "Waiting")
	u.write("explain ")
	u.press("ctrl+v")
	u.say("please")
	if got, want := u.await(goal).Text, "explain "+strings.ReplaceAll(log, "\r", "")+"please"; got != want {
		t.Errorf("the goal has %d bytes, want %d", len(got), len(want))
	}
}

func TestPasswordPromptNotifiesInTheBackground(t *testing.T) {
	u := sit(t, send("read -rsp Password: x"), script.Say("done"))
	bus := "unix:path=" + filepath.Join(u.home, "bus")
	u.env = append(u.env, "DBUS_SESSION_BUS_ADDRESS="+bus)
	u.hearsFrom(exec.CommandContext(t.Context(), testkit.Program(t, "dbus-daemon"), "--session", "--print-address", "--address", bus), bus)
	monitor := u.hearsFrom(exec.CommandContext(t.Context(), testkit.Program(t, "dbus-monitor"), "--address", bus, "member=Notify"), "NameLost")

	u.launch("--approve", "all").xdotool("windowunmap", "--sync", u.window)
	asking := exec.CommandContext(t.Context(), testkit.Binary(t), "ask", "log in")
	asking.Env = u.env
	u.must(asking.Start())
	t.Cleanup(func() { _ = asking.Wait() })
	u.skipTo(monitor, `"shell needs you."`)
}

func TestNoDisplay(t *testing.T) {
	home := t.TempDir()
	app := exec.Command(testkit.Binary(t))
	app.Env = []string{"HOME=" + home, "AGENTZERO_HOME=" + home, "PATH=/usr/bin:/bin", "LANG=C"}
	out, _ := app.CombinedOutput()
	if want := "agentzero: " + errNoDisplay.Error() + "\n"; string(out) != want || app.ProcessState.ExitCode() != 1 {
		t.Errorf("got status %d and %q, want 1 and %q", app.ProcessState.ExitCode(), out, want)
	}
}
