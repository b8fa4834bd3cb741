// Package hush silences the standard log before Fyne is initialised, which it
// can because Go initialises packages in the order of their paths. Under LANG=C,
// Fyne would otherwise start every command's standard error with a complaint.
package hush

import (
	"io"
	"log"
)

func init() { log.SetOutput(io.Discard) }
