package child

import (
	"os"

	"golang.org/x/sys/unix"
)

const zombie = 5 // SZOMB in sys/proc.h

func executable() (string, error) { return os.Executable() }

// processes lists those that are alive, which a zombie is not.
func processes() []process {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	var table []process
	for _, p := range all {
		pid := int(p.Proc.P_pid)
		if session, err := unix.Getsid(pid); err == nil && pid > 0 && p.Proc.P_stat != zombie {
			table = append(table, process{pid, int(p.Eproc.Ppid), session})
		}
	}
	return table
}
