package models

import "golang.org/x/sys/unix"

func memory() int64 {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info)
	return int64(info.Totalram) * int64(info.Unit)
}
