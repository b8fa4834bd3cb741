package cli

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"agentzero/assets/skill"
	"agentzero/bridge/peer"
)

type skillCmd struct {
	Install skillInstallCmd `cmd:"" help:"Put the skill in a project's .claude/skills and .agents/skills."`
	Show    skillShowCmd    `cmd:"" help:"Print SKILL.md."`
}

type skillShowCmd struct{}

func (*skillShowCmd) Run(c *console) error {
	_, err := c.out.Write(skill.Text)
	return err
}

type skillInstallCmd struct {
	Dir   string `type:"existingdir" xor:"where" help:"The project's folder. The default is the current one."`
	User  bool   `xor:"where" help:"Install it in your home folder, for every project."`
	Force bool   `help:"Replace a SKILL.md that differs from ours."`
}

func (s *skillInstallCmd) Run(c *console) (err error) {
	root := s.Dir
	if s.User {
		if root, err = os.UserHomeDir(); err != nil {
			return err
		}
	}
	files := []string{peer.SkillFile(filepath.Join(root, ".claude", "skills")), peer.SkillFile(filepath.Join(root, ".agents", "skills"))}
	for _, file := range files {
		was, err := os.ReadFile(file)
		if err == nil && !s.Force && !bytes.Equal(bytes.ReplaceAll(was, []byte("\r\n"), []byte("\n")), skill.Text) {
			return fmt.Errorf("%s differs from this version's skill, so nothing was written: add --force to replace it", file)
		}
	}
	for _, file := range files {
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(file, skill.Text, 0o644); err != nil {
			return err
		}
		_, _ = fmt.Fprintln(c.out, "Installed", file)
	}
	return nil
}
