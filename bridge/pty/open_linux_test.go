package pty

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"testing"

	"golang.org/x/sys/unix"
)

//go:noinline
func below(frames int, f func()) {
	if frames == 0 {
		f()
	} else {
		below(frames-1, f)
	}
}

// The collector moves a stack that has room to spare, at times between taking an address and the call to the kernel.
func TestBothEndsAreOfOneTerminalWhereverTheStackMoves(t *testing.T) {
	open := func() {
		master, tty, err := Open()
		if err != nil {
			t.Error(err)
			return
		}
		defer master.Close()
		defer tty.Close()
		if n, err := unix.IoctlGetUint32(int(master.Fd()), unix.TIOCGPTN); err != nil || tty.Name() != fmt.Sprint("/dev/pts/", n) {
			t.Errorf("terminal %d has the end %s: %v", n, tty.Name(), err)
		}
	}
	first, tty, err := Open() // so that no other has the number 0
	if err != nil {
		t.Fatal(err)
	}
	defer first.Close()
	defer tty.Close()
	var collector sync.WaitGroup
	defer collector.Wait()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	collector.Go(func() {
		for ctx.Err() == nil {
			runtime.GC()
		}
	})
	for range 4000 {
		below(300, func() {})
		open()
	}
}
