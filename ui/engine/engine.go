// Package engine is all that the window knows of the engine, which is another process and
// may be on another machine. Arguments and results are plain values.
//
// A method with no result never waits, and is carried out once, in order. One with a result waits
// for the engine, unless its comment says that it does not, and fails at once while the link is down.
package engine

import (
	"agentzero/agent/event"
	"agentzero/bridge/editor"
	"agentzero/bridge/job"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
	"agentzero/bridge/screen"
)

// Stage is the workspaces and their tabs. What a method has changed is in Workspaces when it returns.
type Stage interface {
	// Workspaces, Missing and Tab do not wait. Missing are those whose folders are not there. Tab is nil once it is closed.
	Workspaces() []roster.Workspace
	Missing() []roster.Workspace
	Tab(roster.TabID) Tab

	OpenTab(roster.TabSpec) (roster.TabID, error)
	RenameTab(id roster.TabID, name string) error
	CloseTab(roster.TabID)
	// Installed may have to wait for the login shell's PATH.
	Installed() []CLI
	// Locate finds a file, and the command that opens the user's editor there. It may wait as Installed does.
	Locate(editor.Query) (editor.Found, error)
	// Paths completes the start of a path in a workspace.
	Paths(id roster.WorkspaceID, typed string) []string

	// OpenFolder finds a folder's workspace, brings a missing one back, or else opens one with a shell.
	// With an id, an error is about one of its tabs.
	OpenFolder(dir string) (roster.WorkspaceID, error)
	RenameWorkspace(id roster.WorkspaceID, name string) error
	CloseWorkspace(roster.WorkspaceID)
	// Drop forgets a missing workspace.
	Drop(dir string)
}

// CLI is a peer profile whose program is installed.
type CLI struct{ Name, Label string }

// Session is the program in a tab.
type Session interface {
	Input(p []byte)  // the user's keys and pastes
	Report(p []byte) // mouse, focus and theme reports
	Resize(cols, rows int)
}

// Tab is one terminal.
type Tab interface {
	Session
	Screen() Screen
	Interrupt()
	Background() []string
	ReadsKeys() bool
	JobStart(job.ID) (screen.Pos, bool)
}

// Screen is the part of a screen.Screen that a view needs. The first six do not wait, but for a Snapshot of other rows than the last.
type Screen interface {
	Watch(notify func()) (stop func())
	Snapshot(f *screen.Frame, top *screen.Pos)
	Size() (cols, rows int)
	Modes() screen.Modes
	Copied() string
	Paste(text string) []byte

	SetPalette(screen.Palette) (report []byte)
	SetCellSize(width, height int)
	ClearScrollback()
	Commands() []screen.Command
	Pixels(id int) screen.Pixels
	RowStart(i int) screen.Pos
	RowAt(screen.Pos) int
	TextIn(screen.Span) string
	WordAt(screen.Pos) screen.Span
	LinkAt(screen.Pos) (string, screen.Span)
	Find(query string) []screen.Span
}

// Bots is the workspaces' moderators.
type Bots interface {
	// Of and Workspace do not wait. Workspace is the one in view in this window.
	Of(roster.WorkspaceID) Bot
	Workspace() roster.WorkspaceID
	SetWorkspace(roster.WorkspaceID)
	// Continue makes past events a conversation: of the workspace that has it, else of its folder's, else of the one in view.
	Continue([]event.Event) (roster.WorkspaceID, error)
}

// Bot is one workspace's moderator.
type Bot interface {
	// Submit takes piped as the model would a command's output.
	Submit(text, piped string) error
	Retry()
	Cancel()
	Skip(background bool)
	Warm()
	SetFocus(roster.TabID)
	Decide(approval int64, answer Answer)
	NewConversation()
}

// Answer is the user's word on an approval, as in agent.Answer.
type Answer struct {
	Run, Always, Programs, Edits bool
	Text                         string
}

// Undo puts back what a run changed. Both methods are slow.
type Undo interface {
	Plan(run string) (Plan, error)
	// Apply carries out the plan that was last made. It goes on if the window ends.
	Apply(run string) (Undone, error)
}

// Plan is an undo.Plan.
type Plan struct {
	Root, OldHead   string
	Restore, Remove []string
	LeftAlone       []Left
	Unfinished      bool
}

// Undone is an undo.Outcome.
type Undone struct {
	ID                string
	Restored, Removed []string
	LeftAlone         []Left
}

// Left is a path that undo does not touch.
type Left struct {
	Path string
	Why  phrase.Phrase
}

// Link is the window's tie to the engine. Its methods but the last two do not wait.
type Link interface {
	// Host is the ssh destination, or empty for this machine.
	Host() string
	// Down is why the engine cannot be reached just now, or nil. The link mends itself.
	Down() error
	// Others is how many more windows the engine has.
	Others() int
	// Home is the user's folder on the engine's machine.
	Home() string
	// Leave says that the window is closed on purpose. Quit ends the engine and its tabs.
	Leave()
	Quit()
}
