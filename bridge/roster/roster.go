// Package roster describes who is on the stage, as plain values.
package roster

import (
	"time"

	"agentzero/bridge/job"
)

// ShellProfile is the profile of a tab that is not a peer.
const ShellProfile = "shell"

// WorkspaceID names a workspace for as long as it is open.
type WorkspaceID int

// TabID names a tab for as long as it is open, whatever it is renamed to.
type TabID int

// State is what a tab is doing.
type State string

// Only a peer is ever Done or Failed.
const (
	Starting State = "starting"
	Idle     State = "idle"
	Typing   State = "typing" // it holds a line that the user has not sent
	Working  State = "working"
	Blocked  State = "blocked"
	Done     State = "done"
	Failed   State = "error"
	Exited   State = "exited"
)

// TabSpec says what a new tab runs.
type TabSpec struct {
	Workspace WorkspaceID
	Name      string // empty: shell, shell2, Claude1 and so on
	Profile   string // "shell" or empty for a shell, else a peer profile
	// Command is the command line to run instead. It makes a peer, of the profile
	// that its program matches or else generic, unless Profile is "shell".
	Command string
	Dir     string // empty: the workspace's
	// Worktree asks for a new one. Root is the top of the one that the tab works in, which follows from Dir.
	Worktree bool
	Root     string
}

// Tab is a tab at one moment.
type Tab struct {
	ID      TabID
	Name    string
	Spec    TabSpec // opens such a tab again
	Peer    bool    // an AI CLI runs in it, also one that the user started by hand
	Profile string
	Session string // the id of a peer's own conversation, once it has one that can be resumed
	State   State
	Dir     string
	Title   string
	Host    string // the ssh destination that the tab is connected to, if it is known
	Running string // the command or program, if it is known
	Job     job.ID // the open job, or 0
	// OwnPrompt is set while a shell with our integration is at its prompt.
	OwnPrompt bool
	// ForUser is set while it is blocked on what only the user may answer.
	ForUser    bool
	FullScreen bool
	// Arrows is set while its program has taken the arrow keys, as a pager or an editor does.
	Arrows bool
	Bells  int
	// Failure is the user's own last command, if that failed.
	Failure Failure
	// ExitStatus is that of its program, once it has Exited.
	ExitStatus int
	Work       Work // only Stage.Workspaces fills it in
	// LastOutput changes without a notice from Stage.Watch.
	LastOutput time.Time
}

// AtWork reports whether ending the tab would end more than an idle shell.
func (t Tab) AtWork() bool {
	if t.State == Exited {
		return false
	}
	return t.State == Working || t.State == Blocked || t.Peer || t.Spec.Command != ""
}

// Failure is a command's exit status, and the screen as the command left it.
type Failure struct {
	Status int
	Screen string
}

// Workspace is a workspace at one moment.
type Workspace struct {
	ID        WorkspaceID
	Name, Dir string
	Tabs      []Tab
}

// ShellFacts is what decides the meaning of a command in a tab, as of its last prompt.
type ShellFacts struct {
	Shell         string // bash, zsh, fish or pwsh; empty without our integration
	Dir           string
	Host, HostDir string // where the prompt is that of a shell over ssh with our integration; Shell is then empty
	Path          string
	Aliases       map[string]string
	Functions     []string
	Env           []string // which of GIT_* and CDPATH are set, and RIPGREP_CONFIG_PATH=its value
	Globals       []string // zsh's global aliases and fish's abbreviations
}
