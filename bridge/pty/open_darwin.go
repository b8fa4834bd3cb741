package pty

import (
	"os"

	"github.com/creack/pty"
)

// Open returns both ends of a new terminal.
func Open() (master, tty *os.File, err error) { return pty.Open() }
