//go:build unix

package e2e

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"agentzero/app/config"
	"agentzero/app/control"
	"agentzero/app/e2e/script"
	"agentzero/app/remote"
	"agentzero/bridge/pty"
	"agentzero/bridge/roster"
)

func TestASecondLaunchDropsNoFlag(t *testing.T) {
	u := newUser(t)
	u.write("other/file", "")
	first := u.mustLaunch(u.model(thenEcho()), u.dir)
	build := []roster.TabSpec{{Name: "build"}}
	for i, c := range []struct {
		remote.Hello
		refusal string
	}{
		{remote.Hello{Dir: filepath.Join(u.home, "other"), Flags: config.Flags{Approve: "ask"}}, "open with --approve all"},
		{remote.Hello{Flags: config.Flags{MaxRounds: new(3)}}, "--max-rounds"},
		{remote.Hello{Flags: config.Flags{WaitTimeout: new(time.Hour)}}, "--wait-timeout"},
		{remote.Hello{Flags: config.Flags{NoReact: true}}, "--no-react"},
		{remote.Hello{Flags: config.Flags{Model: "another"}}, "--model"},
		{remote.Hello{}, "--size"},
		{remote.Hello{Flags: config.Flags{Approve: "all"}}, ""},
		{remote.Hello{Tabs: build}, ""},
		{remote.Hello{Tabs: build}, ""},
		{remote.Hello{Tabs: []roster.TabSpec{{Name: "build", Command: "cat"}}}, "already a tab"},
	} {
		_, err := u.launch(first, c.Hello, c.refusal == "--size")
		refused := errors.Is(err, remote.ErrFlags) && strings.Contains(err.Error(), c.refusal)
		if c.refusal == "" && !errors.Is(err, remote.ErrWindowOpen) || c.refusal != "" && !refused {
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

func TestLaunchesInOneInstantGiveOneEngine(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for range 1000 {
		var claims sync.WaitGroup
		windows := make(chan *control.Server, 8)
		for range cap(windows) {
			claims.Go(func() {
				if window, err := control.Claim(u.home); err == nil {
					windows <- window
				} else if !errors.Is(err, control.ErrClaimed) {
					t.Error(err)
				}
			})
		}
		claims.Wait()
		equal(t, "windows", len(windows), 1)
		for len(windows) > 0 {
			(<-windows).Close()
		}
	}
}

func TestALaunchFromAnIconTakesWhatTheLoginProfileExports(t *testing.T) {
	u := newUser(t)
	keys := make(chan string, 99)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		keys <- r.Host + " " + r.Header.Get("Authorization")
		_, _ = io.WriteString(w, `{"data":[{"id":"big"}]}`)
	}))
	defer proxy.Close()
	ollama := u.model(thenEcho())
	u.env = append(u.env, "TERM=", "OLLAMA_HOST=127.0.0.1:0", "NO_PROXY=", "no_proxy=")
	u.write(".profile", fmt.Sprintf("export WORK_KEY=sesame OLLAMA_HOST=%s HTTP_PROXY=%s", strings.TrimPrefix(ollama.URL, "http://"), proxy.URL))
	u.write("az/config.toml", "offline = false\n[[providers]]\nname = 'work'\nkind = 'openai'\nurl = 'http://away.test/v1'\nmodel = 'big'\nkey_env = 'WORK_KEY'\n")
	const shows = `echo "[$WORK_KEY|$HTTP_PROXY]"`
	engine := u.mustLaunch(&script.Server{}, u.dir, roster.TabSpec{Name: "sh"}, roster.TabSpec{Name: "peer", Command: "sh -c '" + shows + "; cat'"})

	if _, err := engine.Models.Provider(t.Context()); err != nil {
		t.Errorf("the Ollama at OLLAMA_HOST: %v", err)
	}
	if err := engine.Models.Use(t.Context(), "work", "big"); err != nil {
		t.Fatal(err)
	}
	equal(t, "what the proxy saw", <-keys, "away.test Bearer sesame")
	for _, name := range []string{"sh", "peer"} {
		tab, err := engine.Stage.Tab(name)
		if err != nil {
			t.Fatal(err)
		}
		tab.Input([]byte(shows + "\r"))
		for late := time.Now().Add(patience); !strings.Contains(tab.Screen().Text(), "[|"+proxy.URL+"]"); time.Sleep(20 * time.Millisecond) {
			if time.Now().After(late) {
				t.Fatalf("tab %s should have the proxy and not the key:\n%s", name, tab.Screen().Text())
			}
		}
	}
}
