package ipc

import (
	"os"

	"golang.org/x/sys/unix"
)

func callerOf(fd uintptr) (pid int, ours bool) {
	cred, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, false
	}
	return int(cred.Pid), int(cred.Uid) == os.Getuid()
}
