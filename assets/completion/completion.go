// Package completion holds a script for each shell. They only pass the line to
// "agentzero __complete", so they never fall behind the program.
package completion

import "embed"

// Scripts are named agentzero.SHELL.
//
//go:embed agentzero.*
var Scripts embed.FS
