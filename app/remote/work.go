package remote

import (
	"agentzero/app/link"
	"agentzero/bridge/roster"
	"agentzero/ui/engine"
)

// Worktrees, and the review of changes.
const (
	VacantWork   link.Call[roster.WorkspaceID, []roster.Work] = "work.vacant"
	WorkChanges  link.Call[string, []roster.FileChange]       = "work.changes"
	RunChanges   link.Call[string, []roster.FileChange]       = "work.run_changes"
	DiscardWork  link.Call[InWork[[]string], link.None]       = "work.discard"
	PromptPeer   link.Call[OfTab[string], link.None]          = "work.prompt"
	ProjectCheck link.Call[string, string]                    = "work.project_check"
	MergeWork    link.Call[InWork[Trial], link.None]          = "work.merge"
	RemoveWork   link.Call[InWork[bool], string]              = "work.remove"
)

// InWork addresses a worktree.
type InWork[T any] struct {
	Dir string
	Arg T
}

// Trial is a check, and whether a merge is to follow it.
type Trial struct {
	Check string
	Land  bool
}

// Work returns the worktrees.
func (c *Client) Work() engine.Work { return work{c} }

type work struct{ *Client }

func (w work) Vacant(id roster.WorkspaceID) []roster.Work {
	vacant, _ := VacantWork.Do(w.ctx, w.link, id) // with no link, none can be opened
	return vacant
}

func (w work) Changes(dir string) ([]roster.FileChange, error) {
	return WorkChanges.Do(w.ctx, w.link, dir)
}

func (w work) RunChanges(run string) ([]roster.FileChange, error) {
	return RunChanges.Do(w.ctx, w.link, run)
}

func (w work) Discard(dir string, paths []string) error {
	_, err := DiscardWork.Do(w.ctx, w.link, InWork[[]string]{dir, paths})
	return err
}

func (w work) Prompt(tab roster.TabID, text string) error {
	_, err := PromptPeer.Do(w.ctx, w.link, OfTab[string]{tab, text})
	return err
}

func (w work) ProjectCheck(dir string) string {
	command, _ := ProjectCheck.Do(w.ctx, w.link, dir) // the user can type one
	return command
}

func (w work) Merge(dir, check string, land bool) error {
	_, err := MergeWork.Do(w.ctx, w.link, InWork[Trial]{dir, Trial{check, land}})
	return err
}

func (w work) Remove(dir string, force bool) (string, error) {
	return RemoveWork.Do(w.ctx, w.link, InWork[bool]{dir, force})
}
