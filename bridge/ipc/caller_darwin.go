package ipc

import (
	"os"

	"golang.org/x/sys/unix"
)

func callerOf(fd uintptr) (pid int, ours bool) {
	cred, err := unix.GetsockoptXucred(int(fd), unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	pid, _ = unix.GetsockoptInt(int(fd), unix.SOL_LOCAL, unix.LOCAL_PEERPID)
	return pid, err == nil && int(cred.Uid) == os.Getuid()
}
