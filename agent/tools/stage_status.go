package tools

import (
	"fmt"
	"strings"
)

// StageStatus lists the tabs.
const StageStatus Name = "stage_status"

var _ = Define(Spec{Name: StageStatus, About: "List the tabs.", Forms: func(Facts) []Form { return One() }}, func(w *World, _ struct{}) (Intent, error) {
	return unguarded(func() (Result, error) {
		var lines []string
		for _, t := range w.Workspace().Tabs {
			line := fmt.Sprintf("%s: %s, in %s", t.Name, Standing(t), t.Dir)
			if t.Work.Branch != "" {
				line += fmt.Sprintf(", a worktree on %s with +%d -%d", t.Work.Branch, t.Work.Added, t.Work.Removed)
			}
			lines = append(lines, line)
		}
		if lines == nil {
			return Result{Text: "There is no tab. Open one with stage_open."}, nil
		}
		return Result{Text: "Tabs:", Body: strings.Join(lines, "\n")}, nil
	})
})
