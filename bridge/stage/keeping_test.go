//go:build unix

package stage

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"agentzero/bridge/roster"
)

func TestTheModelsCommandsStayOutOfTheUsersHistory(t *testing.T) {
	eachShell(t, func(t *testing.T, program string) {
		const own = "echo u1\necho u2\necho u3\necho u4\necho u5\n"
		r := newShellRig(t, program, rigOptions{files: map[string]string{
			".bashrc": "HISTSIZE=5 HISTFILE=~/past\n", ".zshrc": "HISTSIZE=6 SAVEHIST=6 HISTFILE=~/past\n", "past": own,
		}})
		for i := range 7 {
			r.expect(fmt.Sprint("echo model", i), fmt.Sprint("model", i), 0)
		}
		r.ready()
		if !isFish(program) {
			r.keys("\x1b[A\r")
			r.shows("echo u5\nu5")
			r.until("its prompt", func(i roster.Tab) bool { return i.OwnPrompt && i.State != roster.Working })
		}
		r.keys("exit\r")
		r.state(roster.Exited)
		kept := r.read("past") + r.read(".local/share/fish/fish_history")
		if !strings.Contains(kept, "echo u3\necho u4\necho u5\n") || strings.Contains(kept, "model") || strings.Contains(kept, "__az") {
			t.Errorf("the history is:\n%s", kept)
		}
	})
}

func TestWhatWasDetachedOutlivesItsTab(t *testing.T) {
	eachShell(t, func(t *testing.T, program string) {
		r := newShellRig(t, program, rigOptions{
			files:  map[string]string{"job": "#!/bin/sh\ntouch $1.up; while [ -e job ] && [ ! -e closed ]; do sleep 0.05; done; touch $1.lived\n"},
			adjust: func(c *Config) { c.Outlive = true },
		})
		appears := func(name string) {
			for end := time.Now().Add(patience / 4); ; time.Sleep(10 * time.Millisecond) {
				if _, err := os.Stat(filepath.Join(r.home, name)); err == nil {
					return
				} else if time.Now().After(end) {
					t.Fatal(err)
				}
			}
		}
		if r.ready(); r.tab.Background() != nil {
			t.Errorf("an idle shell has %v", r.tab.Background())
		}
		r.run("./job plain &")
		r.run("nohup ./job nohup >log 2>&1 &")
		r.run("./job disowned >log 2>&1 & disown")
		for _, name := range []string{"plain", "nohup", "disowned"} {
			appears(name + ".up")
		}
		if !slices.Contains(r.tab.Background(), "job") {
			t.Errorf("in the background: %v", r.tab.Background())
		}
		r.stage.Close()
		r.write("closed", "")
		if appears("nohup.lived"); runtime.GOOS == "linux" {
			appears("disowned.lived")
		}
		if _, err := os.Stat(filepath.Join(r.home, "plain.lived")); err == nil {
			t.Error("a plain job outlived its tab")
		}
	})
}

func TestScrollbackAppliesToOpenTabs(t *testing.T) {
	r := newShellRig(t, "bash", rigOptions{})
	r.run("seq -f row%g 100")
	r.stage.Configure(Config{Scrollback: NoScrollback})
	if text := r.tab.Screen().Text(); strings.Contains(text, "row1\n") || !strings.Contains(text, "row100") {
		t.Error(text)
	}
	if s := r.run("seq -f new%g 100"); !strings.HasPrefix(s.Summary, "new1\n") || strings.Contains(r.tab.Screen().Text(), "new1\n") {
		t.Errorf("a job gave %q", s.Summary)
	}
}
