package ipc

import (
	"context"
	"net"
)

type callerKey struct{}

// Caller is the id of the process that made a request, or 0 where the system does not tell.
func Caller(ctx context.Context) int {
	pid, _ := ctx.Value(callerKey{}).(int)
	return pid
}

// admit hangs up on another user, whom the folder's permissions should have stopped already.
func admit(ctx context.Context, conn net.Conn) context.Context {
	pid, ours := 0, false
	switch conn := conn.(type) {
	case *net.UnixConn:
		if raw, err := conn.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { pid, ours = callerOf(fd) })
		}
	case interface{ Fd() uintptr }: // a named pipe
		pid, ours = callerOf(conn.Fd())
	}
	if !ours {
		_ = conn.Close()
	}
	return context.WithValue(ctx, callerKey{}, pid)
}
