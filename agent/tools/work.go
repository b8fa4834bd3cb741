package tools

import (
	"fmt"
	"regexp"
	"strings"

	"agentzero/agent/folder"
	"agentzero/agent/policy"
	"agentzero/agent/secret"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
	"agentzero/bridge/stage"
	"agentzero/bridge/worktree"
)

// maxDiff bounds a diff on a card, in bytes. The review page has all of it.
const maxDiff = 1 << 20

// workSlot has the tabs that have a worktree.
func (f Facts) workSlot() Slot {
	return Pick("tab", Names(folder.Keep(f.Tabs, func(t roster.Tab) bool { return t.Spec.Root != "" }))...)
}

// work finds a worktree of this workspace's. The name may be left out where one tab has one.
func (w *World) work(name string) (stage.Work, error) {
	workspace := w.Workspace()
	if owners := (Facts{Tabs: workspace.Tabs}).workSlot().Values; name == "" && len(owners) == 1 {
		name = owners[0]
	}
	work, err := w.Stage.Work(w.Ctx, name)
	if err == nil && work.Workspace.ID != workspace.ID {
		err = phrase.Errorf("work.other_workspace", "%s belongs to another workspace", name)
	}
	return work, err
}

// DescribeWork says what a worktree holds, so that a peer is judged by its work and not by its words.
func DescribeWork(files []roster.FileChange) string {
	if len(files) == 0 {
		return "Its worktree has no change."
	}
	var names []string
	for _, f := range files {
		names = append(names, fmt.Sprintf("%s (+%d -%d)", f.Path, f.Added, f.Removed))
	}
	return fmt.Sprintf("Its worktree has changed %v: %s.", worktree.Sum(files), folder.List(names, 8))
}

// needless are the lines of git's header that the two names after them make so.
var needless = regexp.MustCompile(`(?m)^(?:diff --git |index |(?:new|deleted) file mode 100644|similarity |rename ).*\n`)

// shownDiff has every file's header, but not the lines of a file of secrets, nor those past the limit.
func shownDiff(files []roster.FileChange) string {
	var diff strings.Builder
	for _, f := range files {
		if header, _, lines := strings.Cut(f.Patch, "\n@@ "); lines && (secret.File(f.Path) || diff.Len()+len(f.Patch) > maxDiff) {
			f.Patch = fmt.Sprintf("%s\n[… %d changed lines left out …]\n", header, f.Added+f.Removed)
		}
		if header, rest, named := strings.Cut(f.Patch, "\n--- "); named {
			f.Patch = needless.ReplaceAllString(header+"\n", "") + "--- " + rest
		}
		diff.WriteString(f.Patch)
	}
	return diff.String()
}

func always(verdict policy.Verdict) func(string, []policy.Rule) policy.Verdict {
	return func(string, []policy.Rule) policy.Verdict { return verdict }
}
