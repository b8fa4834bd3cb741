//go:build unix

package ipc

import (
	"context"
	"net"
	"os"
)

func listen(path string) (net.Listener, error) { return net.Listen("unix", path) }

// Dial connects to the socket at path.
func Dial(ctx context.Context, path string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "unix", path)
}

func makePrivate(dir string) error { return os.Chmod(dir, 0o700) }
