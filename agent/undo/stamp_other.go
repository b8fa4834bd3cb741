//go:build !linux && !darwin

package undo

import "io/fs"

const openFlags = 0

// A listing on Windows has neither a change time nor a file's number.
func stampOf(info fs.FileInfo) stamp {
	modified := info.ModTime().UnixNano()
	return stamp{Size: info.Size(), Modified: modified, Changed: modified}
}
