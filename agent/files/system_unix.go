//go:build unix

package files

import (
	"io/fs"
	"os"
	"syscall"
)

const (
	errOtherDisk = syscall.EXDEV
	// readFlags do not wait for a writer if a file has become a FIFO.
	readFlags = os.O_RDONLY | syscall.O_NONBLOCK
)

// keepOwner gives a replaced file its owner and group again, as far as this user may.
func keepOwner(abs string, was fs.FileInfo) {
	if s, ok := was.Sys().(*syscall.Stat_t); ok && (int(s.Uid) != os.Geteuid() || int(s.Gid) != os.Getegid()) {
		_ = os.Lchown(abs, int(s.Uid), int(s.Gid))
	}
}
