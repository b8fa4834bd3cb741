package ipc

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"agentzero/bridge/testkit"
)

func TestOnlyTheSameUserIsAnswered(t *testing.T) {
	dir, err := os.MkdirTemp("", "ipc")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "s")
	s, err := Listen(path, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = fmt.Fprint(w, "you are ", Caller(r.Context())) }))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	call := func(as *syscall.Credential) (said string, pid int) {
		cmd := exec.Command(testkit.Program(t, "curl"), "-qsS", "--noproxy", "*", "--unix-socket", path, "http://agentzero/")
		cmd.Dir, cmd.SysProcAttr = "/", &syscall.SysProcAttr{Credential: as}
		out, _ := cmd.CombinedOutput()
		if cmd.Process != nil {
			pid = cmd.Process.Pid
		}
		return string(out), pid
	}
	if said, pid := call(nil); said != fmt.Sprint("you are ", pid) {
		t.Errorf("process %d was told %q", pid, said)
	}
	if info, _ := os.Stat(dir); info.Mode().Perm() != 0o700 {
		t.Errorf("the folder's mode is %s", info.Mode())
	}
	if os.Getuid() != 0 {
		return // only root can be somebody else
	}
	_, _ = os.Chmod(dir, 0o777), os.Chmod(path, 0o777)
	if said, _ := call(&syscall.Credential{Uid: 65534, Gid: 65534}); strings.Contains(said, "you are") {
		t.Errorf("another user was told %q", said)
	}
}
