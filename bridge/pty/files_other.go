//go:build !linux

package pty

// OpenFiles returns none, since only Linux tells them cheaply.
func (t *Terminal) OpenFiles() []string { return nil }
