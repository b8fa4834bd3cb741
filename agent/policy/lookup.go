package policy

import (
	"os"
	"path/filepath"
	"strings"
)

// builtins need no look-up: each of the three shells has them.
var builtins = []string{"echo", "pwd", "true", "false", "test", "["}

// started are programs that the known ones start by name: egrep is a script
// around grep, git has a pager, and fish wraps ls.
var started = []string{"grep", "cat", "less", "sh", "git", "git-lfs", "dircolors", "gdircolors", "colorls"}

// find returns the file that a program's name means on the tab's PATH. A file of
// that name in the workspace asks wherever it stands on PATH, since the shell may
// remember an earlier look-up.
func (c *checker) find(name, dir string) (string, doubt) {
	var found string
	for entry := range strings.SplitSeq(c.Path, ":") {
		if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(entry, "~/") {
			entry = filepath.Join(home, entry[2:]) // as bash does
		}
		folder, ok := resolve(under(dir, entry))
		if !ok || within(c.root, folder) {
			for _, other := range append([]string{name}, started...) {
				if _, err := os.Lstat(filepath.Join(under(dir, entry), other)); err == nil {
					return "", doubtf("policy.path_from_workspace", "PATH has a %s from the workspace.", other)
				}
			}
			continue
		}
		path := filepath.Join(folder, name)
		if info, err := os.Stat(path); err != nil || info.IsDir() || info.Mode()&0o111 == 0 {
			continue
		}
		if target, _ := resolve(path); within(c.root, target) {
			return "", doubtf("policy.path_from_workspace", "PATH has a %s from the workspace.", name)
		}
		if found == "" {
			found = path
		}
	}
	if found == "" {
		// The shell would call its handler for unknown commands, which may install one.
		return "", doubtf("policy.not_tab_path", "%s is not on this tab's PATH.", name)
	}
	return found, nil
}
