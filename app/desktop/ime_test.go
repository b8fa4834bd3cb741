//go:build linux

package desktop

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"agentzero/agent/event"
	"agentzero/app/e2e/script"
	"agentzero/bridge/child"
	"agentzero/bridge/testkit"
)

// daemon runs a program, and all that it starts, until the test ends or it is stopped.
func (u *user) daemon(cmd *exec.Cmd) *child.Process {
	cmd.Env = u.env
	process, err := child.Start(cmd)
	u.must(err)
	u.t.Cleanup(process.Stop)
	return process
}

// ownBus gives the user a session bus that starts no services.
func (u *user) ownBus() {
	config := filepath.Join(u.home, "bus.conf")
	u.must(os.WriteFile(config, []byte(`<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>
		<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`), 0o600))
	out, in, err := os.Pipe()
	u.must(err)
	defer out.Close()
	cmd := exec.Command(testkit.Program(u.t, "dbus-daemon"), "--config-file", config, "--print-address")
	cmd.Stdout = in
	u.daemon(cmd)
	u.must(in.Close())
	address, err := bufio.NewReader(out).ReadString('\n')
	u.must(err)
	u.env = append(u.env, "DBUS_SESSION_BUS_ADDRESS="+strings.TrimSpace(address))
}

func (u *user) eventually(what string, ok func() bool) {
	u.t.Helper()
	for late := time.Now().Add(patience); !ok(); time.Sleep(100 * time.Millisecond) {
		select {
		case err := <-u.exited:
			u.t.Fatalf("waiting for %s, the window ended: %v", what, err)
		default:
		}
		if time.Now().After(late) {
			u.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (u *user) save(path, text string) {
	path = filepath.Join(u.home, path)
	u.must(os.MkdirAll(filepath.Dir(path), 0o700))
	u.must(os.WriteFile(path, []byte(text), 0o600))
}

// method is a real input method that starts in Hangul.
type method struct {
	start  func() *child.Process
	choose func() // may have to be tried again while it starts
}

func (u *user) useIBus() method {
	ibus, daemon := testkit.Program(u.t, "ibus"), testkit.Program(u.t, "ibus-daemon")
	u.env = append(u.env, "XMODIFIERS=@im=ibus", "GSETTINGS_BACKEND=keyfile", "GIO_USE_VFS=local", "NO_AT_BRIDGE=1")
	u.save(".config/glib-2.0/settings/keyfile", "[org/freedesktop/ibus/engine/hangul]\ninitial-input-mode='hangul'\n")
	u.ownBus()
	return method{
		func() *child.Process {
			return u.daemon(exec.Command(daemon, "--panel=disable", "--emoji-extension=disable"))
		},
		func() { u.attempt(ibus, "engine", "hangul") },
	}
}

// useFcitx names it in XMODIFIERS. Under any name but its own it speaks only XIM.
func (u *user) useFcitx(name string) method {
	fcitx := testkit.Program(u.t, "fcitx5")
	u.env = append(u.env, "XMODIFIERS=@im="+name)
	u.save(".config/fcitx5/profile", "[Groups/0]\nName=Default\nDefault Layout=us\nDefaultIM=hangul\n"+
		"[Groups/0/Items/0]\nName=keyboard-us\n[Groups/0/Items/1]\nName=hangul\n[GroupOrder]\n0=Default\n")
	u.save(".config/fcitx5/config", "[Behavior]\nActiveByDefault=True\n")
	u.save(".config/fcitx5/conf/xim.conf", "UseOnTheSpot=True\n")
	u.ownBus()
	addons := "--enable=keyboard,hangul,xcb,dbus,ibusfrontend"
	if name != "fcitx" {
		addons = "--enable=keyboard,hangul,xcb,xim"
	}
	return method{func() *child.Process { return u.daemon(exec.Command(fcitx, "--disable=all", addons)) }, func() {}}
}

// attempt runs a program that may fail or hang.
func (u *user) attempt(program string, args ...string) {
	ctx, cancel := context.WithTimeout(u.t.Context(), patience/4)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = u.env
	_ = cmd.Run()
}

// atCat opens the window with the keyboard in a tab that tells each line.
func (u *user) atCat() {
	u.save(".bashrc", `echo ready >>"$TELL"; cat >>"$TELL"`)
	u.launch().hears("ready")
	u.press("ctrl+shift+l")
}

var attempts atomic.Int64

// comesTo presses the keys of 한글 until the tab reads want: nothing tells when an input method has started.
func (u *user) comesTo(m method, want string) {
	u.t.Helper()
	u.eventually(want, func() bool {
		m.choose()
		number := fmt.Sprint(" ", attempts.Add(1))
		u.say("gksrmf" + number)
		for {
			select {
			case line := <-u.told:
				if got, ours := strings.CutSuffix(line, number); ours {
					return got == want
				}
			case <-time.After(patience / 4):
				return false
			}
		}
	})
}

func TestComposing(t *testing.T) {
	for name, use := range map[string]func(*user) method{
		"ibus":   (*user).useIBus,
		"fcitx5": func(u *user) method { return u.useFcitx("fcitx") },
	} {
		t.Run(name, func(t *testing.T) {
			u := sit(t, script.Reply{Hang: true})
			m := use(u)
			m.start()
			u.atCat()
			u.comesTo(m, "한글")
			// keys are as xdotool names them, but for runs of letters.
			keys := func(keys string) {
				var all []string
				for key := range strings.FieldsSeq(keys) {
					if strings.Trim(key, "abcdefghijklmnopqrstuvwxyz") == "" {
						all = append(all, strings.Split(key, "")...)
					} else {
						all = append(all, key)
					}
				}
				u.press(all...)
			}
			sends := func(want string) {
				t.Helper()
				if got := u.await(goal).Text; got != want {
					t.Fatalf("the prompt box sent %q, want %q", got, want)
				}
			}
			clickTerminal := func() { u.xdotool("mousemove", "--window", u.window, "300", "300", "click", "1") }

			keys("gksrmf BackSpace Return")
			u.hears("한그")
			keys("gksrmf ctrl+shift+l gksrmf BackSpace Return ctrl+shift+l Return")
			u.hears("한글")
			sends("한그")
			keys("ctrl+shift+l gksrmf Left rk Return")
			sends("한가글")
			keys("gksrmf shift+Return enf Return")
			sends("한글\n둘")

			keys("gksrmf")
			clickTerminal()
			keys("rk Return ctrl+shift+l Return")
			u.hears("가")
			sends("한글")

			keys("ctrl+shift+r gksrmf Return")
			u.eventually("the tab's new name", func() bool { return strings.Contains(u.run(testkit.Binary(t), "tabs"), "한글") })

			// One Esc closes the Hanja list, and one ends the syllable. Had either stopped the run, this would start another.
			keys("gks F9 Escape gks Escape 1 Return")
			for e := (event.Event{}); e.Type != event.Goal; {
				if e = receive(u, u.events, "the line"); e.Type == event.End || e.Type == event.Goal && e.Text != "한한1" {
					t.Fatalf("after Esc came %+v", e)
				}
			}
			u.press("Escape")
			u.ends(event.Cancelled)
		})
	}
}

func TestTypingOutlivesTheInputMethod(t *testing.T) {
	for name, use := range map[string]func(*user) method{
		"ibus":   (*user).useIBus,
		"fcitx5": func(u *user) method { return u.useFcitx("fcitx") },
		"xim":    func(u *user) method { return u.useFcitx("other") },
	} {
		t.Run(name, func(t *testing.T) {
			u := sit(t)
			m := use(u)
			u.atCat()
			u.comesTo(m, "gksrmf")
			running := m.start()
			u.comesTo(m, "한글")
			if name == "ibus" {
				u.attempt(testkit.Program(t, "ibus"), "restart")
				u.comesTo(m, "한글")
			}
			// It hangs with a key in its hands, and then dies.
			u.must(syscall.Kill(running.PID(), syscall.SIGSTOP))
			u.comesTo(method{choose: func() {}}, "gksrmf")
			u.must(syscall.Kill(running.PID(), syscall.SIGKILL))
			running.Stop()
			u.xdotool("windowunmap", "--sync", u.window, "windowmap", "--sync", u.window, "windowfocus", "--sync", u.window)
			u.comesTo(m, "gksrmf")
			running = m.start()
			u.comesTo(m, "한글")
			u.must(syscall.Kill(running.PID(), syscall.SIGSTOP))
			defer func() { _ = syscall.Kill(running.PID(), syscall.SIGKILL) }()
			u.press("a")
			u.quit()
		})
	}
}

func TestLayouts(t *testing.T) {
	u := sit(t)
	u.atCat()
	u.run(testkit.Program(t, "setxkbmap"), "de", "-option", "compose:menu,caps:escape")
	const capsLock = "66"
	u.press("dead_acute", "e", "Multi_key", "o", "c", "at", "udiaeresis", capsLock, "Return")
	u.hears("é©@ü\x1b")
}
