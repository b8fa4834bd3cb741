package pty

import (
	"encoding/binary"
	"strings"

	"golang.org/x/sys/unix"
)

// MaxLine is the longest line that a cooked terminal keeps, without its end.
const MaxLine = 1023

const getModes, setModes = unix.TIOCGETA, unix.TIOCSETA

// Program returns the command line of the program in front, if it is known.
// Its folder cannot be had without cgo.
func (t *Terminal) Program() (argv []string, dir string) {
	raw, err := unix.SysctlRaw("kern.procargs2", t.Front())
	if err != nil || len(raw) < 4 {
		return nil, ""
	}
	// The count comes first, then the program's path with padding, then the words.
	_, rest, _ := strings.Cut(string(raw[4:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	return words[:min(len(words), int(binary.NativeEndian.Uint32(raw)))], ""
}

// Reading is not something that macOS tells.
func (t *Terminal) Reading() (r Reading, only bool) { return MaybeReading, false }
