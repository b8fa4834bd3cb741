package ipc

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// peerPID is SIO_AF_UNIX_GETPEERPID in afunix.h.
const peerPID = windows.IOC_OUT | windows.IOC_VENDOR | 256

// callerOf admits everyone, since Windows checks the socket file's access list at each connection.
func callerOf(fd uintptr) (pid int, ours bool) {
	var id, size uint32
	_ = windows.WSAIoctl(windows.Handle(fd), peerPID, nil, 0, (*byte)(unsafe.Pointer(&id)), uint32(unsafe.Sizeof(id)), &size, nil, 0)
	return int(id), true
}

// makePrivate gives the folder, and what is made in it, to the user alone, wherever AGENTZERO_HOME has put it.
func makePrivate(dir string) error {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return err
	}
	descriptor, err := windows.SecurityDescriptorFromString("D:P(A;OICI;FA;;;" + user.User.Sid.String() + ")")
	if err != nil {
		return err
	}
	list, _, err := descriptor.DACL()
	if err != nil {
		return err
	}
	return windows.SetNamedSecurityInfo(dir, windows.SE_FILE_OBJECT,
		windows.DACL_SECURITY_INFORMATION|windows.PROTECTED_DACL_SECURITY_INFORMATION, nil, nil, list, nil)
}
