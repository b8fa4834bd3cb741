package peer

import (
	"os"
	"path/filepath"

	"agentzero/assets/skill"
)

// SkillFile is where a folder of skills holds ours.
func SkillFile(skills string) string { return filepath.Join(skills, skill.Name, "SKILL.md") }

// Prefix returns what invokes the skill in a CLI that starts now under one of
// the roots, or "" if it could not load it: Claude Code would drop the whole prompt.
func (p Profile) Prefix(roots ...string) string {
	if p.SkillAtLaunch {
		return p.SkillPrefix
	}
	for _, root := range roots {
		for _, dir := range p.SkillDirs {
			if _, err := os.Stat(SkillFile(filepath.Join(root, dir))); err == nil && root != "" {
				return p.SkillPrefix
			}
		}
	}
	return ""
}
