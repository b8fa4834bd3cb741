package child

import (
	"os"

	"golang.org/x/sys/unix"
)

const zombie = 5 // SZOMB in sys/proc.h

func executable() (string, error) { return os.Executable() }

// detached holds only under nohup, since another process's files cannot be seen without cgo.
func (p process) detached() bool { return p.ignoresHangUp }

// processes lists those that are alive, which a zombie is not.
func processes() []process {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	var table []process
	for _, p := range all {
		pid := int(p.Proc.P_pid)
		if session, err := unix.Getsid(pid); err == nil && pid > 0 && p.Proc.P_stat != zombie {
			table = append(table, process{
				pid: pid, parent: int(p.Eproc.Ppid), session: session, name: unix.ByteSliceToString(p.Proc.P_comm[:]),
				inFront: p.Eproc.Pgid == p.Eproc.Tpgid, ignoresHangUp: p.Proc.P_sigignore&1 != 0,
			})
		}
	}
	return table
}
