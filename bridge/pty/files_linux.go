package pty

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// OpenFiles returns the files that the terminal's program and its descendants hold open, the last written first.
func (t *Terminal) OpenFiles() (paths []string) {
	written := map[string]time.Time{}
	for pids := []string{fmt.Sprint(t.PID())}; len(pids) > 0; pids = pids[1:] {
		lists, _ := filepath.Glob("/proc/" + pids[0] + "/task/*/children")
		for _, list := range lists {
			children, _ := os.ReadFile(list)
			pids = append(pids, strings.Fields(string(children))...)
		}
		fds, _ := filepath.Glob("/proc/" + pids[0] + "/fd/*")
		for _, fd := range fds {
			path, _ := os.Readlink(fd)
			if info, err := os.Stat(fd); err == nil && info.Mode().IsRegular() {
				paths, written[path] = append(paths, path), info.ModTime()
			}
		}
	}
	slices.SortFunc(paths, func(a, b string) int { return written[b].Compare(written[a]) })
	return paths
}
