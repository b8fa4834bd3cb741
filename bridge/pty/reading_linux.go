package pty

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// maxWatched is more descriptors than a program that waits for a person has in one call.
const maxWatched = 1024

// wait is what a thread is waiting for, as a set.
type wait int

const (
	readsKeys   wait = 1 << iota
	watchesKeys      // in poll or its like
	works            // it runs, sleeps for a time, or awaits something from outside
	unknown
)

// Reading asks the kernel what each thread in front is waiting for.
// only is set if the keyboard is all that could move them on.
func (t *Terminal) Reading() (r Reading, only bool) {
	front, all, seen := t.Front(), wait(0), false
	procs, _ := filepath.Glob("/proc/[0-9]*")
	for _, proc := range procs {
		pid, _ := strconv.Atoi(filepath.Base(proc))
		if group, err := unix.Getpgid(pid); err != nil || group != front {
			continue
		}
		threads, _ := filepath.Glob(proc + "/task/*")
		for _, dir := range threads {
			all, seen = all|thread{dir, t.name}.wait(), true
		}
	}
	only = all != 0 && all&(works|unknown) == 0
	switch {
	case all&readsKeys != 0:
		return IsReading, only
	case all&(watchesKeys|unknown) != 0 || !seen:
		return MaybeReading, only
	}
	return NotReading, false
}

// thread is one by its folder in /proc, on a terminal by its path.
type thread struct{ dir, tty string }

func (t thread) wait() wait {
	text, err := os.ReadFile(t.dir + "/syscall")
	if err != nil {
		return unknown // sudo and its like are closed to us
	}
	var call int
	var first, second uint64
	if _, err := fmt.Sscanf(string(text), "%d %v %v", &call, &first, &second); err != nil {
		return works // it says "running"
	}
	if modern, old := oldCalls[call]; old {
		call = modern
	}
	switch call {
	case -1: // it has exited, and has yet to be waited for
		return 0
	case unix.SYS_READ, unix.SYS_READV, unix.SYS_SPLICE:
		if file := t.file(int(first)); t.isKeyboard(file) {
			return readsKeys
		} else if !strings.HasPrefix(file, "pipe:") && !strings.HasPrefix(file, "anon_inode:") {
			return works
		}
		return 0
	case unix.SYS_WAIT4, unix.SYS_WAITID, unix.SYS_RT_SIGSUSPEND, unix.SYS_RT_SIGTIMEDWAIT, unix.SYS_FUTEX:
		return 0 // for another, which answers for itself
	case unix.SYS_NANOSLEEP, unix.SYS_CLOCK_NANOSLEEP, unix.SYS_WRITE, unix.SYS_RECVFROM, unix.SYS_RECVMSG, unix.SYS_ACCEPT4:
		return works
	case unix.SYS_PPOLL:
		return t.watching(t.polled(first, second))
	case unix.SYS_PSELECT6:
		return t.watching(t.selected(first, second))
	case unix.SYS_EPOLL_PWAIT, unix.SYS_EPOLL_PWAIT2:
		return t.watching(t.epolled(first))
	}
	return unknown
}

// watching tells a program that waits for a person from one, such as ssh, that only passes keys on.
func (t thread) watching(fds []int, err error) (w wait) {
	if err != nil {
		return unknown
	}
	var pipes []string
	for _, fd := range fds {
		switch file := t.file(fd); {
		case t.isKeyboard(file):
			w |= watchesKeys
		case strings.HasPrefix(file, "socket:") || strings.HasSuffix(file, "/ptmx"):
			w |= works
		case strings.HasPrefix(file, "pipe:"):
			pipes = append(pipes, file)
		case file == "anon_inode:[eventpoll]":
			w |= unknown
		}
	}
	if w == watchesKeys && slices.ContainsFunc(pipes, t.leadsOut) {
		w |= works
	}
	return w
}

// leadsOut tells a pipe from another process from one by which a program wakes itself.
func (t thread) leadsOut(pipe string) bool {
	fds, _ := filepath.Glob(t.dir + "/fd/*")
	return !slices.ContainsFunc(fds, func(fd string) bool {
		file, _ := os.Readlink(fd)
		if file != pipe {
			return false
		}
		info, err := os.Lstat(fd)
		return err == nil && info.Mode()&0o200 != 0
	})
}

func (t thread) file(fd int) string {
	file, _ := os.Readlink(fmt.Sprint(t.dir, "/fd/", fd))
	return file
}

func (t thread) isKeyboard(file string) bool { return file == t.tty || file == "/dev/tty" }

func (t thread) polled(address, count uint64) (fds []int, err error) {
	list := make([]unix.PollFd, min(count, maxWatched))
	err = t.peek(address, list)
	for _, p := range list {
		if p.Events&unix.POLLIN != 0 {
			fds = append(fds, int(p.Fd))
		}
	}
	return fds, err
}

func (t thread) selected(count, address uint64) (fds []int, err error) {
	if address == 0 {
		return nil, nil
	}
	count = min(count, maxWatched)
	bits := make([]byte, (count+7)/8)
	err = t.peek(address, bits)
	for fd := range int(count) {
		if bits[fd/8]>>(fd%8)&1 != 0 {
			fds = append(fds, fd)
		}
	}
	return fds, err
}

var epollEntry = regexp.MustCompile(`(?m)^tfd: +(\d+) events: +([0-9a-f]+)`)

func (t thread) epolled(epoll uint64) (fds []int, err error) {
	text, err := os.ReadFile(fmt.Sprint(t.dir, "/fdinfo/", epoll))
	for _, m := range epollEntry.FindAllStringSubmatch(string(text), maxWatched) {
		if events, _ := strconv.ParseUint(m[2], 16, 32); events&unix.EPOLLIN != 0 {
			fd, _ := strconv.Atoi(m[1])
			fds = append(fds, fd)
		}
	}
	return fds, err
}

// peek reads a call's argument from the thread's memory.
func (t thread) peek(address uint64, into any) error {
	memory, err := os.Open(t.dir + "/mem")
	if err != nil {
		return err
	}
	defer memory.Close()
	if _, err := memory.Seek(int64(address), 0); err != nil {
		return err
	}
	return binary.Read(memory, binary.NativeEndian, into)
}
