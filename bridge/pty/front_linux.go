package pty

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// MaxLine is the longest line that a cooked terminal keeps, without its end.
const MaxLine = 4095

const getModes, setModes = unix.TCGETS, unix.TCSETS

// Program returns the command line and the folder of the program in front, if they are known.
func (t *Terminal) Program() (argv []string, dir string) {
	proc := fmt.Sprint("/proc/", t.Front())
	dir, _ = os.Readlink(proc + "/cwd")
	if line, _ := os.ReadFile(proc + "/cmdline"); len(line) > 0 {
		argv = strings.Split(strings.TrimRight(string(line), "\x00"), "\x00")
	}
	return argv, dir
}

// Reading asks the kernel what each thread in front is waiting for.
func (t *Terminal) Reading() Reading {
	front, answer, seen := t.Front(), NotReading, false
	procs, _ := filepath.Glob("/proc/[0-9]*")
	for _, proc := range procs {
		pid, _ := strconv.Atoi(filepath.Base(proc))
		if group, err := unix.Getpgid(pid); err != nil || group != front {
			continue
		}
		threads, _ := filepath.Glob(proc + "/task/*")
		for _, thread := range threads {
			seen = true
			switch t.threadReading(thread) {
			case IsReading:
				return IsReading
			case MaybeReading:
				answer = MaybeReading
			}
		}
	}
	if !seen {
		return MaybeReading
	}
	return answer
}

func (t *Terminal) threadReading(thread string) Reading {
	text, err := os.ReadFile(thread + "/syscall")
	if err != nil {
		return MaybeReading // sudo and its like are closed to us
	}
	var call, fd int
	if _, err := fmt.Sscanf(string(text), "%d %v", &call, &fd); err != nil {
		return NotReading // it says "running"
	}
	switch call {
	case unix.SYS_READ, unix.SYS_READV:
		if file, _ := os.Readlink(fmt.Sprint(thread, "/fd/", fd)); file == t.name || file == "/dev/tty" {
			return IsReading
		}
		return NotReading
	case unix.SYS_NANOSLEEP, unix.SYS_CLOCK_NANOSLEEP, unix.SYS_WAIT4, unix.SYS_WAITID,
		unix.SYS_RT_SIGSUSPEND, unix.SYS_FUTEX, unix.SYS_WRITE:
		return NotReading
	}
	return MaybeReading // poll and its like may be watching anything
}
