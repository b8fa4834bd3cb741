// Package pty runs a program on a pseudo-terminal, which on Windows is ConPTY.
// It knows nothing of what the bytes mean.
package pty

import "time"

// lastWords is how long output may go on after the program has exited.
const lastWords = 300 * time.Millisecond

// Spec is a program to run.
type Spec struct {
	Path       string
	Argv, Env  []string
	Dir        string
	Cols, Rows int
	Shell      bool // see child.StartShell
}

// Line is how the terminal treats input at one moment. Windows cannot tell, and
// gives the zero value: a program that reads keys by itself.
type Line struct {
	// Cooked means that the kernel gathers lines, and cuts them at MaxLine bytes.
	Cooked bool
	// Secret means that it gathers them without showing them, as for a password.
	Secret bool
}

// Reading says whether the program in front is waiting for the keyboard.
type Reading int

// Only Linux gives an answer other than MaybeReading.
const (
	MaybeReading Reading = iota
	IsReading
	NotReading
)
