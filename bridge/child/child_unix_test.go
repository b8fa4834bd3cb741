//go:build unix

package child

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

// stubborn ignores the polite signals, and has children in other groups and, where
// there is a setsid, in another session. All of them hold standard output open.
const stubborn = `trap '' HUP TERM; setsid sleep 100 2>/dev/null & set -m; sleep 100 & (sleep 100 &); echo up; wait`

// family returns a pipe's writing end, and two waits: for a first line, and for every holder to have gone.
func family(t *testing.T) (out *os.File, up func() string, gone func()) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	_ = r.SetReadDeadline(time.Now().Add(40 * time.Second))
	lines := bufio.NewReader(r)
	return w, func() string {
			_ = w.Close()
			line, _ := lines.ReadString('\n')
			return line
		}, func() {
			if _, err := io.ReadAll(lines); err != nil {
				t.Errorf("a process is left: %v", err)
			}
		}
}

func TestStopEndsAStubbornFamily(t *testing.T) {
	t.Parallel()
	out, up, gone := family(t)
	cmd := exec.Command("bash", "-c", stubborn)
	cmd.Stdout = out
	p, err := Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	up()
	p.Stop()
	gone()
	if p.ExitCode() != 128+int(syscall.SIGKILL) {
		t.Errorf("status %d", p.ExitCode())
	}
}

func TestWhatOutlivesAChildEndsToo(t *testing.T) {
	t.Parallel()
	out, up, gone := family(t)
	cmd := exec.Command("sh", "-c", "sleep 100 & echo up; exit 3")
	cmd.Stdout = out
	p, err := Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	up()
	gone()
	if p.ExitCode() != 3 {
		t.Errorf("status %d", p.ExitCode())
	}
}

func TestAKilledAppLeavesNothing(t *testing.T) {
	if parent := os.Getenv("APP_FOLDER"); parent != "" {
		if _, _, err := TempDir(parent, "tab"); err != nil {
			t.Fatal(err)
		}
		out, up, _ := family(t)
		cmd := exec.Command("bash", "-c", stubborn)
		cmd.Stdout, cmd.ExtraFiles = out, []*os.File{os.Stdout}
		p, err := Start(cmd)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Print(up()) // Start has returned, so the warden has been told
		<-p.Done()
		return
	}
	t.Parallel()
	for _, sig := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		t.Run(sig.String(), func(t *testing.T) {
			t.Parallel()
			out, up, gone := family(t)
			folder := t.TempDir()
			app := exec.Command(os.Args[0], "-test.run=^TestAKilledAppLeavesNothing$")
			app.Env, app.Stdout = append(os.Environ(), "APP_FOLDER="+folder), out
			if err := app.Start(); err != nil {
				t.Fatal(err)
			}
			if line := up(); line != "up\n" {
				t.Errorf("the app said %q", line)
			}
			_ = app.Process.Signal(sig)
			_ = app.Wait()
			gone()
			if left, _ := os.ReadDir(folder); len(left) > 0 {
				t.Errorf("left behind: %v", left)
			}
		})
	}
}
