package roster

// Work is a tab's worktree at one moment. It is zero for a tab that has none.
type Work struct {
	Dir, Branch           string
	Files, Added, Removed int  // that it has changed and the workspace's branch lacks
	Missing               bool // its folder is gone
	// Stamp differs whenever its changes do.
	Stamp string
	// Check is the last one that ran on these very changes.
	Check Check
}

// Check is a command that was run on a trial merge.
type Check struct {
	Command string
	Status  int
	Output  string
}

// FileChange is what became of one file.
type FileChange struct {
	Path, From     string // From is its old path, if it was renamed
	Kind           ChangeKind
	Added, Removed int
	Binary         bool   // or too large to compare
	Patch          string // a unified diff, with its header
}

// ChangeKind is git's letter for a change.
type ChangeKind string

// The kinds of change.
const (
	Added    ChangeKind = "A"
	Modified ChangeKind = "M"
	Deleted  ChangeKind = "D"
	Renamed  ChangeKind = "R"
)
