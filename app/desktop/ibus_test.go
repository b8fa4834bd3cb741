//go:build linux

package desktop

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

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

func TestTypingOutlivesTheInputMethod(t *testing.T) {
	ibus, daemon := testkit.Program(t, "ibus"), testkit.Program(t, "ibus-daemon")
	u := sit(t)
	u.env = append(u.env, "XMODIFIERS=@im=ibus", "GSETTINGS_BACKEND=keyfile", "GIO_USE_VFS=local", "NO_AT_BRIDGE=1")
	settings := filepath.Join(u.home, ".config", "glib-2.0", "settings")
	u.must(os.MkdirAll(settings, 0o700))
	u.must(os.WriteFile(filepath.Join(settings, "keyfile"), []byte("[org/freedesktop/ibus/engine/hangul]\ninitial-input-mode='hangul'\n"), 0o600))
	u.ownBus()
	start := func() *child.Process {
		return u.daemon(exec.Command(daemon, "--xim", "--panel=disable", "--emoji-extension=disable"))
	}
	// types presses the keys of 한글 until a tab reads want: nothing tells when a server has been joined or left.
	types := func(want string) {
		t.Helper()
		u.eventually(want, func() bool {
			engine := exec.Command(ibus, "engine", "hangul")
			engine.Env = u.env
			_ = engine.Run()
			// A change of focus is what reached the freed context.
			u.xdotool("windowunmap", "--sync", u.window, "windowmap", "--sync", u.window, "windowfocus", "--sync", u.window)
			u.xdotool("mousemove", "--window", u.window, "500", "400", "click", "1")
			u.xdotool("type", "--delay", "30", "gksrmf ")
			u.press("Return")
			select {
			case got := <-u.told:
				return strings.TrimSpace(got) == want
			case <-time.After(2 * time.Second):
				return false
			}
		})
	}
	u.must(os.WriteFile(filepath.Join(u.home, ".bashrc"), []byte(`cat >>"$TELL"`), 0o600))

	running := start()
	u.launch()
	types("한글")
	running.Stop()
	types("gksrmf")
	running = start()
	types("한글")
	u.run(ibus, "restart")
	types("한글")
	// The server dies with a key in its hands.
	server := u.run(testkit.Program(t, "pgrep"), "-n", "-g", strconv.Itoa(running.PID()), "ibus-x11")
	u.run("kill", "-STOP", server)
	u.press("a")
	u.run("kill", "-KILL", server)
	types("gksrmf")
	u.quit()
}
