package agent

import (
	"os"
	"slices"
	"strings"
)

const (
	glanceRead  = 200 // entries, so that a huge folder costs no more than a small one
	glanceShown = 24
)

// glance names a folder's first few files, which tell a model what kind of
// project it is in. A program is written as a shell would have to run it.
func glance(dir string) (names []string) {
	folder, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	entries, _ := folder.ReadDir(glanceRead) // what could be read is enough
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.Name()[0] == '.' })
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	for _, entry := range entries[:min(len(entries), glanceShown)] {
		name := entry.Name()
		if entry.IsDir() {
			name += "/"
		} else if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && info.Mode()&0o100 != 0 {
			name = "./" + name
		}
		names = append(names, name)
	}
	if len(entries) > glanceShown {
		names = append(names, "…")
	}
	return names
}
