package pty

import (
	"fmt"
	"os"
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
