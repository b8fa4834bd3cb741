package ignore

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/gcfg/v2"
)

const (
	maxFileSize = 4 << 20
	maxIncludes = 4 // deep, which also ends a config that includes itself
)

// read returns nothing for a file that is missing or huge, or that would block, as a FIFO does.
func read(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return nil
	}
	data, _ := os.ReadFile(path)
	return bytes.TrimPrefix(data, []byte("\ufeff"))
}

// gitDir returns the folder with the config and info/exclude of the repository at dir, or "".
// In a worktree or a submodule, .git is a file that points there.
func gitDir(dir string) string {
	git := filepath.Join(dir, ".git")
	if !exists(git) {
		return ""
	}
	if target, ok := strings.CutPrefix(string(read(git)), "gitdir:"); ok {
		git = resolve(dir, strings.TrimSpace(target))
	}
	if common := read(filepath.Join(git, "commondir")); len(common) > 0 {
		git = resolve(git, strings.TrimSpace(string(common)))
	}
	return git
}

// excludesFile returns core.excludesFile, or git's default for it.
func excludesFile(dir, git string) string {
	xdg := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home(), ".config")), "git")
	configs := []string{filepath.Join(xdg, "config"), filepath.Join(home(), ".gitconfig")}
	if global := os.Getenv("GIT_CONFIG_GLOBAL"); global != "" {
		configs = []string{global}
	}
	if git != "" {
		configs = append(configs, filepath.Join(git, "config"))
	}
	file := filepath.Join(xdg, "ignore")
	for _, config := range configs {
		file = configured(config, file, maxIncludes)
	}
	return resolve(dir, file)
}

// configured returns what a config sets core.excludesFile to, or else file.
func configured(config, file string, depth int) string {
	// What stands before a line that cannot be parsed still counts.
	_ = gcfg.ReadWithCallback(bytes.NewReader(read(config)), func(section, _, key, value string, _ bool) error {
		switch name := strings.ToLower(section + "." + key); {
		case name == "core.excludesfile":
			file = value
		case name == "include.path" && depth > 0:
			file = configured(resolve(filepath.Dir(config), value), file, depth-1)
		}
		return nil
	})
	return file
}

func resolve(base, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(home(), rest)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(base, path)
}

// home prefers HOME on Windows too, as git does.
func home() string {
	dir, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("HOME"), dir)
}
