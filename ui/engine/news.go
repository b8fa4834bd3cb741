package engine

import (
	"agentzero/agent/event"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
)

// News is what has happened since the last. The first has every conversation whole.
type News struct {
	Talks    []Talk          `json:",omitempty"`
	Erased   []string        `json:",omitempty"` // runs
	Problems []phrase.Phrase `json:",omitempty"`
	Changed  bool            `json:",omitempty"` // the stage, the model or the link has
	Raise    bool            `json:",omitempty"` // a second launch wants the window in front
	Enter    roster.TabID    `json:",omitempty"` // and the keyboard in this tab
	Ended    bool            `json:",omitempty"` // the engine has quit
}

// Talk is the new part of a workspace's conversation.
type Talk struct {
	Workspace roster.WorkspaceID
	// Whole says that Past and Events replace what the window has. Past is from before this engine, or from history.
	Whole  bool          `json:",omitempty"`
	Past   []event.Event `json:",omitempty"`
	Events []event.Event `json:",omitempty"`
	// Partial is the reply that is being streamed, so far.
	Partial string `json:",omitempty"`
}
