package files

import (
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

const (
	errOtherDisk = windows.ERROR_NOT_SAME_DEVICE
	readFlags    = os.O_RDONLY
)

// keepOwner has nothing to do: a new file takes its folder's access list.
func keepOwner(string, fs.FileInfo) {}
