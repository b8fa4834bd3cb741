package child

import (
	"os"
	"os/exec"
)

// Launch starts a command that outlives this process, and its terminal or desktop session.
func Launch(cmd *exec.Cmd) error {
	detach(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }()
	return nil
}

// kin is a process's parent, and the leader of its session where the system has sessions.
type kin struct{ parent, leader int }

// Descends reports whether this process started that one, at any remove. One that has been
// orphaned still counts while it is in the session of one that does.
func Descends(pid int) bool {
	family, seen := kinship(), map[int]bool{}
	var from func(int) bool
	from = func(pid int) bool {
		k, alive := family[pid]
		if !alive || seen[pid] || pid == os.Getpid() {
			return false
		}
		seen[pid] = true
		return k.parent == os.Getpid() || from(k.parent) || from(k.leader)
	}
	return from(pid)
}
