//go:build linux

package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// bare returns the seconds that the kernel alone takes to pass a flood through a PTY: no terminal can be quicker.
func bare(kind string, megabytes int) float64 {
	master := os.NewFile(uintptr(must(unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY, 0))), "master")
	defer func() { _ = master.Close() }()
	check(unix.IoctlSetPointerInt(int(master.Fd()), unix.TIOCSPTLCK, 0))
	name := fmt.Sprint("/dev/pts/", must(unix.IoctlGetInt(int(master.Fd()), unix.TIOCGPTN)))
	program := os.NewFile(uintptr(must(unix.Open(name, unix.O_RDWR|unix.O_NOCTTY, 0))), name)
	text, start := output(kind), time.Now()
	go func() {
		for range megabytes {
			must(program.Write(text))
		}
		check(program.Close())
	}()
	_, _ = io.Copy(io.Discard, master) // it ends with an error, once the other side is closed
	return time.Since(start).Seconds()
}
