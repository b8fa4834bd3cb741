package prefs

import (
	"path/filepath"
	"strings"

	"agentzero/bridge/phrase"
)

// Worktree says how a new checkout of one workspace is made ready. Only the user writes these, in the file.
type Worktree struct {
	Dir   string `toml:"dir"`
	Setup string `toml:"setup"`
}

// SetUp is the command for a workspace's new worktree, or "".
func (s Settings) SetUp(workspace string) string {
	for _, w := range s.Worktrees {
		if filepath.Clean(strings.TrimSpace(w.Dir)) == filepath.Clean(workspace) {
			return w.Setup
		}
	}
	return ""
}

func (s *Settings) checkWorktrees() *Mistake {
	for i, w := range s.Worktrees {
		if !filepath.IsAbs(strings.TrimSpace(w.Dir)) {
			return &Mistake{Key: "worktrees.dir", Index: i, Err: phrase.Errorf("settings.must_full_path_folder", "must be the full path of a folder")}
		}
	}
	return nil
}
