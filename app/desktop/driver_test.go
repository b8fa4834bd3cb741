//go:build linux

package desktop

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"agentzero/agent/event"
	"agentzero/app/e2e/script"
	"agentzero/bridge/testkit"
)

const patience = 60 * time.Second

// user sits at the real program under Xvfb, and presses real keys. What the
// program does is read from its diagnostic log, its model server and its tabs.
type user struct {
	t         *testing.T
	model     *script.Server
	home, dir string
	env       []string
	events    chan event.Event
	told      chan string // what commands in the tabs write to $TELL

	app    *exec.Cmd
	stderr bytes.Buffer
	exited chan error
	window string
}

func sit(t *testing.T, replies ...script.Reply) *user {
	u := &user{t: t, home: t.TempDir(), dir: t.TempDir(), model: script.Start(script.InOrder(replies...))}
	t.Cleanup(u.model.Close)
	tell := filepath.Join(u.home, "tell")
	u.env = []string{
		"DISPLAY=" + testkit.Display(t), "HOME=" + u.home, "AGENTZERO_HOME=" + u.home, "TELL=" + tell,
		"SHELL=" + testkit.Program(t, "bash"), "PATH=/usr/bin:/bin", "LANG=C.UTF-8",
	}
	u.told, u.events = make(chan string, 100), make(chan event.Event, 1000)
	u.must(os.WriteFile(filepath.Join(u.home, "config.toml"), []byte("[history]\nlog_content = true\n"), 0o600))
	u.follow(tell, func(line string) { u.told <- line })
	u.follow(filepath.Join(u.home, "logs", "agentzero.log"), func(line string) {
		var entry struct{ Event *event.Event }
		if json.Unmarshal([]byte(line), &entry) == nil && entry.Event != nil {
			u.events <- *entry.Event
		}
	})
	return u
}

func (u *user) must(err error) {
	u.t.Helper()
	if err != nil {
		u.t.Fatal(err)
	}
}

func (u *user) follow(path string, each func(line string)) {
	u.must(os.MkdirAll(filepath.Dir(path), 0o700))
	u.must(os.WriteFile(path, nil, 0o600))
	u.read(exec.CommandContext(u.t.Context(), "tail", "-n", "+1", "-f", path), each)
}

func (u *user) read(cmd *exec.Cmd, each func(line string)) {
	out, err := cmd.StdoutPipe()
	u.must(err)
	cmd.Stderr = cmd.Stdout
	u.must(cmd.Start())
	u.t.Cleanup(func() { _ = cmd.Wait() })
	go func() {
		for lines := bufio.NewScanner(out); lines.Scan(); {
			each(lines.Text())
		}
	}()
}

func (u *user) run(program string, args ...string) string {
	u.t.Helper()
	ctx, cancel := context.WithTimeout(u.t.Context(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Dir = u.env, u.dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		u.t.Fatalf("%s %q: %v\n%s", filepath.Base(program), args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (u *user) xdotool(args ...string) string {
	u.t.Helper()
	return u.run(testkit.Program(u.t, "xdotool"), args...)
}

func (u *user) launch(flags ...string) *user {
	app, exited := exec.Command(testkit.Binary(u.t), append(u.model.Flags(), flags...)...), make(chan error, 1)
	app.Env, app.Dir, app.Stderr = u.env, u.dir, &u.stderr
	app.WaitDelay = 5 * time.Second // a child may hold its standard error
	u.must(app.Start())
	go func() {
		exited <- app.Wait()
		close(exited)
	}()
	u.t.Cleanup(func() {
		_ = app.Process.Signal(syscall.SIGTERM)
		select {
		case <-exited:
		case <-time.After(patience):
			u.t.Error("the window did not end on SIGTERM")
			_ = app.Process.Signal(syscall.SIGQUIT) // for its stacks
			defer time.AfterFunc(5*time.Second, func() { _ = app.Process.Kill() }).Stop()
			<-exited
		}
		quit := exec.Command(app.Path, "quit")
		quit.Env = u.env
		if out, err := quit.CombinedOutput(); err != nil {
			u.t.Errorf("quit: %v: %s", err, out)
		}
		if u.t.Failed() {
			u.t.Log(u.stderr.String())
		}
	})
	u.app, u.exited = app, exited
	u.window = u.xdotool("search", "--sync", "--onlyvisible", "--name", "AgentZero")
	u.xdotool("windowfocus", "--sync", u.window)
	return u
}

func (u *user) press(keys ...string) { u.xdotool(append([]string{"key"}, keys...)...) }
func (u *user) write(text string)    { u.xdotool("type", "--delay", "1", "--", text) }

func (u *user) say(text string) {
	u.write(text)
	u.press("Return")
}

func receive[T any](u *user, from <-chan T, what string) T {
	u.t.Helper()
	select {
	case v := <-from:
		return v
	case <-time.After(patience):
		u.t.Fatalf("gave up waiting for %s", what)
		panic("unreachable")
	}
}

func matches(e, want event.Event) bool {
	return e.Type == want.Type && (want.Phase == "" || e.Phase == want.Phase) && (want.State == "" || e.State == want.State)
}

// await skips to the next event of the wanted type, phase and state.
func (u *user) await(want event.Event) event.Event {
	u.t.Helper()
	for {
		if e := receive(u, u.events, string(want.Type)+" "+string(want.Phase)); matches(e, want) {
			return e
		}
	}
}

// insist is await for keys that do nothing until the window has drawn what the
// log has already told, and for a moment after. A user would press them again too.
func (u *user) insist(want event.Event, keys ...string) event.Event {
	u.t.Helper()
	again := time.NewTicker(500 * time.Millisecond)
	defer again.Stop()
	for deadline := time.After(patience); ; {
		select {
		case e := <-u.events:
			if matches(e, want) {
				return e
			}
		case <-again.C:
			u.press(keys...)
		case <-deadline:
			u.t.Fatalf("%q led to no %s", keys, want.Type)
		}
	}
}

func (u *user) ends(want event.Status) {
	u.t.Helper()
	if got := u.await(event.Event{Type: event.End}).Status; got != want {
		u.t.Fatalf("the run ended as %s, want %s", got, want)
	}
}

func (u *user) hears(want string) {
	u.t.Helper()
	if got := receive(u, u.told, want); got != want {
		u.t.Fatalf("a tab told %q, want %q", got, want)
	}
}

// hearsFrom starts a program, waits until it prints a text, and returns its further lines.
func (u *user) hearsFrom(cmd *exec.Cmd, text string) <-chan string {
	u.t.Helper()
	lines := make(chan string, 1000)
	u.read(cmd, func(line string) { lines <- line })
	u.skipTo(lines, text)
	return lines
}

func (u *user) skipTo(lines <-chan string, text string) {
	u.t.Helper()
	for line := ""; !strings.Contains(line, text); {
		line = receive(u, lines, text)
	}
}

func (u *user) quit() {
	u.t.Helper()
	u.run(testkit.Binary(u.t), "quit")
	u.must(receive(u, u.exited, "the program to exit"))
}

func in(phase event.Phase) event.Event { return event.Event{Type: event.Phased, Phase: phase} }
