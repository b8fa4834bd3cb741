package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agentzero/agent/event"
	"agentzero/app/e2e/script"
	"agentzero/bridge/testkit"
)

// patience is far above what anything takes. It only turns a hang into a failure.
const patience = 4 * time.Minute

// stamp is a command's last act. It takes the time with a builtin, so that no process is left to exit.
const stamp = `sleep 0.05; echo "$EPOCHREALTIME" > ended`

// user has a new home and a project folder.
type user struct {
	testing.TB
	home, dir string
	env       []string
}

func newUser(t testing.TB) *user {
	home, err := os.MkdirTemp("", "e2e") // short, for sockets
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	u := &user{TB: t, home: home, dir: filepath.Join(home, "project")}
	u.env = []string{"HOME=" + home, "AGENTZERO_HOME=" + filepath.Join(home, "az"), "PATH=/usr/bin:/bin", "LANG=C.UTF-8", "SHELL=" + testkit.Program(t, "bash")}
	u.write("project/README", "a project\n")
	return u
}

func (u *user) write(name, text string) {
	path := filepath.Join(u.home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		u.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		u.Fatal(err)
	}
}

func (u *user) has(name string) bool {
	_, err := os.Stat(filepath.Join(u.dir, name))
	return err == nil
}

func (u *user) model(reply func(script.Request) script.Reply) *script.Server {
	server := script.Start(reply)
	u.Cleanup(server.Close)
	return server
}

// outcome is a command of the program, once it has been waited for.
type outcome struct {
	testing.TB
	cmd      *exec.Cmd
	out, err bytes.Buffer
}

func (u *user) command(args ...string) *outcome {
	binary := testkit.Binary(u)
	ctx, cancel := context.WithTimeout(u.Context(), patience)
	u.Cleanup(cancel)
	o := &outcome{TB: u, cmd: exec.CommandContext(ctx, binary, args...)}
	o.cmd.Dir, o.cmd.Env, o.cmd.Stdout, o.cmd.Stderr = u.dir, u.env, &o.out, &o.err
	return o
}

func (u *user) start(args ...string) *outcome { return u.command(args...).start() }

func (o *outcome) start() *outcome {
	if err := o.cmd.Start(); err != nil {
		o.Fatal(err)
	}
	return o
}

// run starts "agentzero run --json" with everything approved. Later flags win.
func (u *user) run(model *script.Server, goal string, flags ...string) *outcome {
	return u.start(slices.Concat([]string{"run", "--json", "--approve", "all"}, model.Flags(), flags, []string{goal})...)
}

func (o *outcome) exits(status int) *outcome {
	o.Helper()
	_ = o.cmd.Wait()
	if got := o.cmd.ProcessState.ExitCode(); got != status {
		o.Fatalf("exit status %d, want %d\n%s\n%.4000s", got, status, o.err.String(), o.out.String())
	}
	return o
}

func (o *outcome) events(types ...event.Type) (events []event.Event) {
	o.Helper()
	for line := range strings.Lines(o.out.String()) {
		var e event.Event
		if err := json.Unmarshal([]byte(line), &e); err != nil || e.Time.IsZero() || e.Type == "" {
			o.Fatalf("not an event: %q (%v)", line, err)
		}
		if types == nil || slices.Contains(types, e.Type) {
			events = append(events, e)
		}
	}
	return events
}

func (o *outcome) ended() []event.Event {
	return slices.DeleteFunc(o.events(event.Job), func(e event.Event) bool { return e.State != event.Ended })
}

func (o *outcome) answer() string {
	o.Helper()
	answers := o.events(event.Answer)
	if answers == nil {
		o.Fatalf("no answer\n%s", o.err.String())
	}
	return answers[len(answers)-1].Text
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%.3000s", part, text)
		}
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// thenEcho gives the replies in order, and then answers with what it has just been told.
func thenEcho(replies ...script.Reply) func(script.Request) script.Reply {
	return func(r script.Request) script.Reply {
		if r.N < len(replies) {
			return replies[r.N]
		}
		return script.Say("heard: " + r.News())
	}
}
