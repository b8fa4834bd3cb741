//go:build unix

package worktree

import (
	"os/exec"
	"syscall"
)

// detach keeps a signal to the app's process group from reaching git.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
