package home

import "os"

func spareBases() []string { return []string{os.TempDir()} }

// private relies on the access list that a user's profile hands down.
func private(dir string) error { return os.MkdirAll(dir, 0o700) }
