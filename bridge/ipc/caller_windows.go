package ipc

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// peerPID is SIO_AF_UNIX_GETPEERPID in afunix.h.
const peerPID = windows.IOC_OUT | windows.IOC_VENDOR | 256

// callerOf admits everyone, since Windows checks the access list at each connection.
func callerOf(fd uintptr) (pid int, ours bool) {
	var id, size uint32
	if windows.GetNamedPipeClientProcessId(windows.Handle(fd), &id) == nil {
		return int(id), true
	}
	_ = windows.WSAIoctl(windows.Handle(fd), peerPID, nil, 0, (*byte)(unsafe.Pointer(&id)), uint32(unsafe.Sizeof(id)), &size, nil, 0)
	return int(id), true
}
