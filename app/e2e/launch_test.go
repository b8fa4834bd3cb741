//go:build unix

package e2e

import (
	"bufio"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"agentzero/app"
	"agentzero/app/e2e/script"
	"agentzero/bridge/roster"
	"agentzero/ui/prefs"
)

func TestASecondLaunchDropsNoFlag(t *testing.T) {
	u := newUser(t)
	u.write("other/file", "")
	first := u.mustLaunch(u.model(thenEcho()), u.dir)
	set := func(change func(*prefs.Settings)) app.Options { return app.Options{Override: change} }
	build := []roster.TabSpec{{Name: "build"}}
	for i, c := range []struct {
		app.Options
		refusal string
	}{
		{app.Options{Dir: filepath.Join(u.home, "other"), Override: func(s *prefs.Settings) { s.Agent.Approve = "ask" }}, "open with --approve all"},
		{set(func(s *prefs.Settings) { s.Agent.MaxRounds = 3 }), "--max-rounds"},
		{set(func(s *prefs.Settings) { s.Agent.WaitTimeout *= 2 }), "--wait-timeout"},
		{set(func(s *prefs.Settings) { s.Agent.ReAct = false }), "--no-react"},
		{set(func(s *prefs.Settings) { s.Providers[0].Model = "another" }), "--model"},
		{app.Options{Sized: true}, "--size"},
		{set(func(s *prefs.Settings) { s.Agent.Approve = "all" }), ""},
		{app.Options{Tabs: build}, ""},
		{app.Options{Tabs: build}, ""},
		{app.Options{Tabs: []roster.TabSpec{{Name: "build", Command: "cat"}}}, "already a tab"},
	} {
		c.Window = true
		_, err := app.Start(c.Options)
		refused := errors.As(err, new(app.UsageError)) && strings.Contains(err.Error(), c.refusal)
		if c.refusal == "" && !errors.Is(err, app.ErrRunning) || c.refusal != "" && !refused {
			t.Errorf("launch %d gave %v, want %q", i, err, c.refusal)
		}
	}
	if open := first.Stage.Workspaces(); len(open) != 1 || len(open[0].Tabs) != 2 {
		t.Errorf("the window has %+v", open)
	}
}

func TestAReaderThatLeavesCostsNoSocket(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	model := u.model(script.InOrder(script.Say("Hello.")))
	reader, pipe, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	_ = reader.Close()
	for _, flags := range [][]string{{"--json"}, nil} {
		o := u.command(slices.Concat([]string{"run"}, flags, model.Flags(), []string{"hi"})...)
		if o.cmd.Stdout = pipe; flags == nil {
			o.cmd.Stderr = pipe
		}
		o.start().exits(141)
	}
	err = filepath.WalkDir(u.home, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.Type() == os.ModeSocket {
			t.Errorf("%s was left", path)
		}
		return err
	})
	equal(t, "the walk's error", err, nil)
}

func TestPipedInputReachesTheModelAndTheTerminalIsStillAsked(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	keyboard, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer keyboard.Close()
	defer tty.Close()
	model := u.model(thenEcho(script.Do(script.Raw("file_write", `{"path":"fix.h","text":"int x;\n"}`))))
	o := u.command(slices.Concat([]string{"run"}, model.Flags(), []string{"mend this"})...)
	o.cmd.Stdin, o.cmd.Stderr = strings.NewReader("main.c:3: fix.h is missing\n"), tty
	o.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 2}
	o.start()
	screen, shown := bufio.NewReader(keyboard), ""
	for !strings.HasSuffix(shown, "Run it?") {
		more, err := screen.ReadString('?')
		if shown += more; err != nil {
			t.Fatal(err, shown)
		}
	}
	_, _ = keyboard.WriteString("y\n")
	go func() { _, _ = screen.ReadString(0) }() // a terminal that nobody reads would stall the program
	o.exits(0)
	contains(t, shown, "\x1b[32m+int x;\x1b[0m")
	contains(t, model.Requests()[0].Text(), "main.c:3: fix.h is missing")
	equal(t, "fix.h is there", u.has("fix.h"), true)
}

func TestAllowSparesTheQuestion(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	run := func(flags ...string) *outcome {
		model := u.model(script.InOrder(script.Do(script.Raw("file_write", `{"path":"a.txt","text":"a"}`)), script.Say("That is all.")))
		return u.start(slices.Concat([]string{"run"}, flags, model.Flags(), []string{"write a.txt"})...)
	}
	contains(t, run("--allow", "bash").exits(2).err.String(), "bash")
	o := run().exits(3)
	contains(t, o.out.String(), "That is all.")
	contains(t, o.err.String(), "--allow", "no file changed")
	contains(t, run("--allow", "go test", "--allow", "edits").exits(0).err.String(), "1 file changed: a.txt", "agentzero undo ")
}
