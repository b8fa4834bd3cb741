//go:build unix

package child

import (
	"os/exec"
	"syscall"
)

func kinship() map[int]kin {
	all := map[int]kin{}
	for _, p := range processes() {
		all[p.pid] = kin{p.parent, p.session}
	}
	return all
}

func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
