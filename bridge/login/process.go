package login

import (
	"os"
	"sync/atomic"
)

// adopted is kept apart from the process's own environment, which the display's C
// libraries may be reading at the moment when the shell answers.
var adopted atomic.Pointer[Shell]

// Adopt makes Environ and Getenv wait for the shell, and give what it exports. nil undoes that.
func Adopt(s *Shell) { adopted.Store(s) }

// Environ is os.Environ as it would be had the app been started from a terminal.
func Environ() []string { return adopted.Load().Over(os.Environ()) }

// Getenv is one variable of Environ. It is not for the UI thread.
func Getenv(name string) string {
	if adopted.Load() == nil {
		return os.Getenv(name)
	}
	return lookup(Environ(), name)
}
