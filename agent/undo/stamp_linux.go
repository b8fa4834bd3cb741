package undo

import (
	"io/fs"
	"syscall"
)

// openFlags keep a file that has just become a link or a pipe from being followed or waited for.
const openFlags = syscall.O_NOFOLLOW | syscall.O_NONBLOCK

func stampOf(info fs.FileInfo) stamp {
	sys := info.Sys().(*syscall.Stat_t)
	return stamp{info.Size(), info.ModTime().UnixNano(), sys.Ctim.Nano(), sys.Ino}
}
