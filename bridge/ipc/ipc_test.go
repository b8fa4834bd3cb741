package ipc

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// desk has one tab.
type desk struct {
	tab string
	got chan string
}

func (d desk) Hook(Hook) error { return nil }

func (d desk) Report(r Report) error {
	if r.From != d.tab {
		return fmt.Errorf("%w: there is only %s", ErrNoTab, d.tab)
	}
	if !r.Probe {
		d.got <- r.Text
	}
	return nil
}

func shortDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "ipc")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func serve(t *testing.T, dir, tab string) (desk, string) {
	d, path := desk{tab, make(chan string, 4)}, NewReportPath(dir)
	server, err := Listen(path, Reports(d))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return d, path
}

func TestASocketIsPrivateAndReplacesOnlyADeadOne(t *testing.T) {
	dir := shortDir(t)
	path := filepath.Join(dir, "r-killed.sock")
	killed, err := net.ListenUnix("unix", &net.UnixAddr{Name: path})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Listen(path, nil); !errors.Is(err, ErrInUse) {
		t.Fatalf("beside a live socket: got %v", err)
	}
	killed.SetUnlinkOnClose(false)
	if err := errors.Join(killed.Close(), os.Chmod(dir, 0o755)); err != nil {
		t.Fatal(err)
	}
	server, err := Listen(path, nil)
	if err != nil {
		t.Fatal(err)
	}
	server.Close()
	info, _ := os.Stat(dir)
	if left := reportPaths(dir); info.Mode().Perm() != 0o700 || len(left) > 0 {
		t.Errorf("the folder is %v and holds %q", info.Mode(), left)
	}
}

func TestTheSocketsOfKilledAppsAreSwept(t *testing.T) {
	dir := shortDir(t)
	_, live := serve(t, dir, "A")
	dead, old := filepath.Join(dir, "r-killed.sock"), time.Now().Add(-time.Hour)
	if err := errors.Join(os.WriteFile(dead, nil, 0o600), os.Chtimes(dead, old, old), os.Chtimes(live, old, old)); err != nil {
		t.Fatal(err)
	}
	NewReportPath(dir)
	if left := reportPaths(dir); len(left) != 1 || left[0] != live {
		t.Errorf("left %q", left)
	}
}

func TestAReportFromOutsideFindsTheOneAppWithItsTab(t *testing.T) {
	dir := shortDir(t)
	if err := (Report{From: "A"}).SendIn(t.Context(), dir); !errors.Is(err, ErrNoApp) {
		t.Errorf("with no app: got %v", err)
	}
	a, _ := serve(t, dir, "A")
	b, _ := serve(t, dir, "B")
	serve(t, dir, "B")
	if err := (Report{From: "A", Text: "hi"}).SendIn(t.Context(), dir); err != nil || <-a.got != "hi" {
		t.Errorf("got %v", err)
	}
	for from, want := range map[string]string{"B": "2 running copies", "C": "no such tab"} {
		if err := (Report{From: from}).SendIn(t.Context(), dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("from %s: got %v", from, err)
		}
	}
	if len(a.got)+len(b.got) > 0 {
		t.Error("a refused report was delivered")
	}
}

func TestTheSizeLimitIsOnTheTextAndHeldByTheServer(t *testing.T) {
	d, path := serve(t, shortDir(t), "A")
	most := strings.Repeat("\x01", MaxText)
	if err := (Report{From: "A", Text: most}).Send(t.Context(), path); err != nil || <-d.got != most {
		t.Errorf("at the limit: got %v", err)
	}
	if err := post(t.Context(), path, "/report", Report{From: "A", Text: most + "x"}); err == nil || err.Error() != ErrTooBig.Error() {
		t.Errorf("past it: got %v", err)
	}
}

func TestTheReportSocketServesNothingElse(t *testing.T) {
	_, path := serve(t, shortDir(t), "A")
	for _, name := range []string{"send", "key", "ask", "tabs"} {
		resp, err := Client(path).Post("http://agentzero/"+name, "application/json", strings.NewReader("{}"))
		if err != nil {
			t.Fatal(err)
		}
		if _ = resp.Body.Close(); resp.StatusCode != http.StatusNotFound {
			t.Errorf("/%s: got %s", name, resp.Status)
		}
	}
}

func TestABudgetTakesABurstAndRefusesAFlood(t *testing.T) {
	budget, taken := new(Budgets), 0
	for taken < 1e6 && budget.Spend(1, "DONE(x)") == nil {
		taken++
	}
	if taken < 4096 || taken == 1e6 || budget.Spend(2, "another tab") != nil {
		t.Errorf("took %d reports", taken)
	}
}

func TestASandboxIsNamed(t *testing.T) {
	for _, cause := range []error{syscall.EPERM, fs.ErrPermission} {
		if err := unreachable(&net.OpError{Op: "dial", Err: os.NewSyscallError("connect", cause)}); !strings.Contains(err.Error(), "sandbox") {
			t.Errorf("%v: got %v", cause, err)
		}
	}
}
