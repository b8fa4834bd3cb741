//go:build linux

package desktop

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"agentzero/agent/event"
	"agentzero/agent/tools"
	"agentzero/app/e2e/script"
	"agentzero/bridge/testkit"
)

// place is a shell that has the keyboard, as it tells of itself.
type place struct {
	dir        string
	rows, cols int
}

func (u *user) where() (p place) {
	u.t.Helper()
	u.say("echo ${PWD##*/} $(stty size) >> $TELL")
	_, err := fmt.Sscan(receive(u, u.told, "a shell"), &p.dir, &p.rows, &p.cols)
	u.must(err)
	return p
}

// moveInto takes the shell that has the keyboard to a new folder, by which it is known from then on.
func (u *user) moveInto(dir string) place {
	u.t.Helper()
	u.must(os.Mkdir(filepath.Join(u.dir, dir), 0o700))
	u.say("cd " + filepath.Join(u.dir, dir))
	u.catchUp()
	return u.where()
}

func (u *user) isIn(dir string, keys ...string) place {
	u.t.Helper()
	u.press(keys...)
	p := u.where()
	if p.dir != dir {
		u.t.Fatalf("after %q the keyboard is in %s, want %s", keys, p.dir, dir)
	}
	return p
}

// mouse runs xdotool's commands, in which "to X Y" goes to a point of the window. It pauses there, as a hand does.
func (u *user) mouse(commands string) {
	var args []string
	for words := strings.Fields(commands); len(words) > 0; words = words[1:] {
		if words[0] == "to" {
			args, words = append(args, "mousemove", "--window", u.window, words[1], words[2], "sleep", "0.2"), words[2:]
		} else {
			args = append(args, words[0])
		}
	}
	u.xdotool(args...)
}

func (u *user) drag(x, y, toX, toY int) {
	u.mouse(fmt.Sprintf("to %d %d mousedown 1 to %d %d to %d %d mouseup 1", x, y, toX-1, toY, toX, toY))
}

// selection returns "" while nobody owns it.
func (u *user) selection(name string) string {
	cmd := exec.Command("timeout", "10", testkit.Program(u.t, "xclip"), "-o", "-selection", name)
	cmd.Env = u.env
	out, _ := cmd.Output()
	return string(out)
}

func (u *user) titled(text string) {
	u.t.Helper()
	u.eventually("the title "+text, func() bool { return strings.HasPrefix(u.xdotool("getwindowname", u.window), text) })
}

// catchUp returns once the window has heard of all that a shell has done so far.
func (u *user) catchUp() {
	u.t.Helper()
	u.say(`printf '\033]2;here\a'`)
	u.titled("here")
	u.say(`printf '\033]2;\a'`)
	u.titled(filepath.Base(u.dir))
}

func TestSplitsByKeyComeBack(t *testing.T) {
	u := sit(t).launch()
	u.press("ctrl+shift+l")
	beside := u.moveInto("a")
	whole := u.isIn("a", "ctrl+shift+j")
	u.press("ctrl+shift+backslash")
	b := u.moveInto("b")
	u.press("ctrl+shift+apostrophe")
	c := u.moveInto("c")
	if whole.cols < beside.cols+40 || b.cols > whole.cols/2 || b.rows < whole.rows-2 || c.cols != b.cols || c.rows > b.rows/2 {
		t.Fatalf("beside the cards %v, alone %v, then %v and %v", beside, whole, b, c)
	}
	u.isIn("b", "ctrl+shift+Up")
	if zoomed := u.isIn("a", "ctrl+shift+Left", "ctrl+shift+Return"); zoomed.cols != whole.cols {
		t.Errorf("zoomed, it is %v", zoomed)
	}
	if moved := u.isIn("c", "ctrl+shift+Return", "ctrl+shift+3", "ctrl+alt+shift+Left"); moved.rows != b.rows {
		t.Errorf("moved to the left, it is %v", moved)
	}
	wider := u.isIn("c", "alt+shift+Right", "alt+shift+Right")
	if wider.cols < c.cols+4 {
		t.Errorf("widened, it is %v", wider)
	}
	u.quit()

	u.launch()
	if got := u.where(); got != wider {
		t.Errorf("it came back as %v, want %v", got, wider)
	}
	u.isIn("a", "ctrl+shift+9")
	// Its neighbour takes the room of a pane that closes, and the keyboard.
	u.say(`printf '\033]2;leaving\a'`)
	u.titled("leaving")
	u.say("exit")
	u.titled(filepath.Base(u.dir))
	if got := u.where(); got.dir != "b" || got.rows != b.rows {
		t.Errorf("the keyboard went to %v", got)
	}
}

func TestTabsAndSeamsAreDragged(t *testing.T) {
	u := sit(t).launch()
	u.press("ctrl+shift+j")
	whole := u.moveInto("a")
	u.isIn("a", "ctrl+shift+t")
	u.moveInto("b")
	const first, second = 215, 310
	becomes := func(what string, ok func(place) bool, act func()) {
		t.Helper()
		u.eventually(what, func() bool { act(); return ok(u.where()) })
	}
	becomes("the tab to be first", func(p place) bool { return p.dir == "b" }, func() {
		u.drag(second, 20, first, 20)
		u.press("ctrl+shift+1")
	})
	becomes("a split", func(p place) bool { return p.dir == "a" && p.cols < whole.cols/2+1 }, func() { u.drag(second, 20, 1200, 360) })
	becomes("the seam to move", func(p place) bool { return p.cols < whole.cols/3 }, func() { u.drag(726, 300, 1000, 300) })
	becomes("the pane to leave", func(p place) bool { return p.cols == whole.cols }, func() { u.drag(1100, 52, 700, 20) })
}

func TestAFailedCommandGoesToTheModerator(t *testing.T) {
	u := sit(t, send("touch x"), script.Say("It is missing.")).launch()
	u.must(os.WriteFile(filepath.Join(u.dir, ".env"), []byte("DB_PASS=plumquartzriver\n# 없는 파일\n"), 0o600))
	u.press("ctrl+shift+j")
	// Keys that are typed ahead are echoed into the output, so they wait for it.
	u.say(`seq 3; printf '\033]2;counted\a'`)
	u.titled("counted")
	u.say("cat .env; (exit 7)")
	u.catchUp()
	const back = "ctrl+shift+bracketleft"
	u.press(back, back, back, back, back, "ctrl+shift+c")
	u.eventually("the first command's output", func() bool { return strings.HasPrefix(u.selection("clipboard"), "1\n2\n3") })
	u.press("ctrl+shift+bracketright", "ctrl+shift+x")
	u.await(approval)
	got := u.model.Requests()[0].Text()
	for _, want := range []string{"Why did this fail?", "exit status 7", "$ cat .env; (exit 7)", "\n# 없는 파일"} {
		if !strings.Contains(got, want) || strings.Contains(got, "plumquartzriver") {
			t.Errorf("want %q and no secret in %q", want, got)
		}
	}
	// The cards cannot be hidden from an approval.
	u.press("ctrl+shift+j")
	u.insist(approval, "ctrl+shift+y")
	u.ends(event.Complete)
}

func TestAPeerOpensBesideTheShell(t *testing.T) {
	u := sit(t, script.Do(script.Tool(tools.StageOpen, map[string]string{"profile": "echoer"})))
	u.save("peers/echoer.toml", "command = \"cat\"\n")
	u.launch("--approve", "all")
	u.say("open a peer")
	u.press("ctrl+shift+l")
	u.await(event.Event{Type: event.Job, State: event.Open})
	u.eventually("the shell to share its room", func() bool { return u.where().rows < 20 })
}

func TestClicksInTheTerminal(t *testing.T) {
	u := sit(t)
	for _, name := range []string{"vi", "xdg-open"} {
		u.save("bin/"+name, "#!/bin/sh\necho "+name+" \"$@\" >> $TELL\n")
		u.must(os.Chmod(filepath.Join(u.home, "bin", name), 0o700))
	}
	u.run("sh", "-c", "mkdir pkg; touch pkg/tax.go a.pdf")
	u.env = append(u.env, "EDITOR=vi", "PATH="+filepath.Join(u.home, "bin")+":/usr/bin:/bin")
	u.launch().press("ctrl+shift+l")
	shown := 0
	show := func(text string) {
		shown++
		u.say(fmt.Sprintf(`printf '\033[H\033[2J%s\n\033]2;%d.\a'`, text, shown))
		u.titled(strconv.Itoa(shown) + ".")
	}
	const word = "to 195 55"

	// With nothing selected anywhere, a middle click does nothing.
	show("selected words")
	u.mouse(word + " click 2")
	u.eventually("our selection", func() bool {
		u.mouse(word + " click --repeat 2 --delay 30 1")
		return u.selection("primary") == "selected"
	})
	xclip := exec.Command(testkit.Program(t, "xclip"), "-quiet", "-selection", "primary")
	xclip.Stdin = strings.NewReader("echo theirs >> $TELL")
	u.daemon(xclip)
	u.eventually("their selection", func() bool { return strings.Contains(u.selection("primary"), "theirs") })
	u.mouse(word + " click 2 key Return")
	u.hears("theirs")

	// A click may come before the text is drawn, and a user would click again.
	follow := func(want string) {
		u.eventually(want, func() bool {
			u.mouse("keydown ctrl " + word + " click 1 keyup ctrl")
			select {
			case got := <-u.told:
				return got == want
			case <-time.After(2 * time.Second):
				return false
			}
		})
	}
	show(`\033]8;;file://` + u.dir + `/a.pdf\areport\033]8;;\a`)
	follow("xdg-open file://" + u.dir + "/a.pdf")
	show("tax.go:12: wrong")
	follow("vi +12 " + filepath.Join(u.dir, "pkg", "tax.go"))
}

func TestACodeBlockRuns(t *testing.T) {
	u := sit(t, script.Say("Try:\n\n```sh\necho ${MARK-new} >> $TELL\n```")).launch()
	u.say("what now?")
	u.ends(event.Complete)
	run := func() { u.press("ctrl+shift+k", "End", "Up", "Right", "Right", "Return", "Return") }
	u.press("ctrl+shift+l")
	u.say(`printf '\033]2;busy\a'; cat`)
	u.titled("busy")
	run()
	u.hears("new")
	u.say("MARK=same")
	u.catchUp()
	// Until the window knows that this shell is idle, it opens another.
	u.eventually("the idle shell to run it", func() bool {
		u.press("ctrl+shift+2")
		run()
		return receive(u, u.told, "the block") == "same"
	})
}
