package pty

import "golang.org/x/sys/unix"

// oldCalls gives the modern call whose first arguments are the same.
var oldCalls = map[int]int{
	unix.SYS_POLL: unix.SYS_PPOLL, unix.SYS_SELECT: unix.SYS_PSELECT6, unix.SYS_EPOLL_WAIT: unix.SYS_EPOLL_PWAIT,
	unix.SYS_PAUSE: unix.SYS_RT_SIGSUSPEND,
}
