//go:build unix

package term

import (
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"agentzero/bridge/peer/peertest"
	"agentzero/bridge/roster"
	"agentzero/bridge/stage"
	"agentzero/bridge/testkit"
)

// opener returns what opens a View of a real tab: a bash, or a command.
func opener(t *testing.T, dir string) func(command string) *rig {
	t.Helper()
	run, err := os.MkdirTemp("", "az") // short enough for a socket
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(run) })
	s, err := stage.New(stage.Config{
		Shell: testkit.Program(t, "bash"), Cols: 80, Rows: 24, Scrollback: 1000, DataDir: run, RunDir: run, Exe: "true",
		Env: []string{"HOME=" + run, "PATH=/usr/bin:/bin", "LANG=C.UTF-8"},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	space, err := s.OpenWorkspace("test", dir)
	if err != nil {
		t.Fatal(err)
	}
	return func(command string) *rig {
		tab, err := s.OpenTab(roster.TabSpec{Workspace: space, Command: command})
		if err != nil {
			t.Fatal(err)
		}
		return show(t, tab, "raster", 80, 24)
	}
}

func (r *rig) write(text string) {
	for _, c := range text {
		r.TypedRune(c)
	}
}

func (r *rig) run(command string) {
	r.write(command)
	r.key(fyne.KeyReturn, 0)
}

func (r *rig) shows(pattern string) {
	r.t.Helper()
	want := regexp.MustCompile("(?m)" + pattern)
	r.until(pattern, func() bool { return want.MatchString(r.screen.Text()) })
}

func TestAHiddenTabAnswersQueries(t *testing.T) {
	r := opener(t, t.TempDir())("")
	r.run(`stty -echo; echo rea''dy; read; printf '\e[H\e[6n\e[c'; read -rd c got; echo "${got//$'\e'/^}c" >got`)
	r.shows("^ready$")
	r.SetActive(false)
	r.OnActivity = func() { r.SetActive(true) }
	r.session.Input([]byte("\r"))
	r.until("the next prompt", func() bool { return r.active })
	r.run("cat got")
	r.shows(`\^\[1;1R\^\[\?62;22c`)
}

func TestAFloodLeavesKeysAndMemoryAlone(t *testing.T) {
	open := opener(t, t.TempDir())
	flooded, other := open(""), open("")
	heapAfter := func(lines int) int {
		flooded.until("the flood", func() bool { return flooded.screen.Mark().Line > lines })
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return int(m.HeapAlloc)
	}
	flooded.run("yes " + strings.Repeat("y", 60))
	before := heapAfter(20_000)
	if grown := heapAfter(300_000) - before; grown > 4<<20 {
		t.Errorf("17 MB of output took %d MB", grown>>20)
	}
	other.run("echo ali''ve")
	other.shows("alive$")
	flooded.key(fyne.KeyC, ctrl)
	flooded.shows(`[$#]\z`)
	flooded.run("echo status $?")
	flooded.shows("^status 130$")
}

func TestShiftEnterInAShell(t *testing.T) {
	r := opener(t, t.TempDir())("")
	r.write("echo one''two")
	r.key(fyne.KeyReturn, shift)
	r.shows(`echo one''two\nonetwo\n.*[$#]\z`)
}

func TestShiftEnterInTheAICLIs(t *testing.T) {
	for name, ready := range map[string]string{"claude": "for shortcuts", "codex": "mock default"} {
		t.Run(name, func(t *testing.T) {
			cli := peertest.New(t, name)
			r := opener(t, cli.Dir)(cli.Command(name))
			r.shows(ready)
			r.write("첫째")
			r.shows("첫째")
			r.key(fyne.KeyReturn, shift)
			r.write("둘째")
			r.shows(`첫째\n +둘째$`)
			equal(t, "prompts sent", len(cli.Prompts()), 0)
		})
	}
}

func TestEnterFollowsTheLastSyllable(t *testing.T) {
	r := opener(t, t.TempDir())("")
	r.run("stty raw -echo; echo rea''dy; head -c 7 | od -An -tx1")
	r.shows("^ready$")
	r.Commit("삭제")
	r.key(fyne.KeyReturn, 0)
	r.shows("ec +82 +ad +ec +a0 +9c +0d")
}
