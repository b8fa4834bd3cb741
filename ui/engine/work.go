package engine

import "agentzero/bridge/roster"

// Work is the worktrees, each named by its folder, and what runs have changed. Every method is slow.
type Work interface {
	// Vacant are a workspace's that have no tab.
	Vacant(roster.WorkspaceID) []roster.Work
	Changes(dir string) ([]roster.FileChange, error)
	RunChanges(run string) ([]roster.FileChange, error)
	Discard(dir string, paths []string) error
	// Prompt sends the user's own words to a peer, when it is next idle.
	Prompt(tab roster.TabID, text string) error
	// ProjectCheck is the command that seems to test the project, or "".
	ProjectCheck(dir string) string
	// Merge tells how it came out on a card. With land false it only checks.
	Merge(dir, check string, land bool) error
	// Remove returns the branch that stays. Without force, it refuses with a worktree.ErrUnmerged.
	Remove(dir string, force bool) (branch string, err error)
}
