package tools

import (
	"context"

	"agentzero/agent/event"
	"agentzero/agent/files"
	"agentzero/agent/folder"
	"agentzero/agent/policy"
	"agentzero/bridge/job"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
	"agentzero/bridge/stage"
	"agentzero/bridge/tab"
)

// Intent is a call that is ready, and has had no effect.
type Intent struct {
	Caller event.Caller

	// Tab, Text and Diff are what the user is shown. Text is theirs to edit. A step that is no command has a Summary instead.
	Tab, Text, Diff string
	Summary         phrase.Phrase

	// Judge is nil for what no mode asks about, such as reading a tab.
	Judge func(text string, rules []policy.Rule) policy.Verdict
	// Rules are what "always allow" makes of the text, and Dir is where a program's rule would hold.
	Rules func(text string) []policy.Rule
	Dir   string
	// Destination names where the step goes. An approval holds only while that stays the same.
	Destination func() string

	Touches []string // the real paths that it is known to write
	Edit    bool     // the leave for a run's edits covers it
	Outside bool     // it reaches out of the workspace from our own process, where no tab's confinement holds
	// Worktree is the tab's, if it has one. That is then the root of which a checkpoint is taken.
	Worktree string
	// Elsewhere says that it writes only where git keeps what was there, so no checkpoint is taken.
	Elsewhere bool
	OnceARun  bool // the user's yes holds for the same text until the run ends

	Run func(text string) (Result, error)
}

// Result is what a call gave. If it opened a job, the job's end says the rest.
type Result struct {
	Text   string
	Body   string        // the part that came from a tab or a file
	Tabs   []string      // the real names of the tabs that it worked on
	Said   phrase.Phrase // takes the Summary's place, where the outcome says more than the step's name
	Failed bool
	Then   *Intent // the call's next step, which passes the gate in its turn
	Finding
}

// Finding is what a recipe has computed.
type Finding struct {
	Gist     string   // the one figure or name that an answer must hold; empty if nothing was found
	Data     string   // the result as a file would hold it
	Paths    []string // the files that it is about
	Tabular  bool     // it was computed from a table's rows
	Filtered bool     // and from only those that met a condition
	// Left is what must still be done for the step to be whole.
	Left string
	// Before and After are the text of the one file that an attempt at a mend has changed.
	Before, After string
	Trial         Trial
}

// World is what a tool may use, for one call.
type World struct {
	Ctx   context.Context
	Stage *stage.Stage
	// Workspace is as it is now. Focus is the tab that the user is looking at.
	Workspace func() roster.Workspace
	Focus     roster.TabID
	// Root is where the file tools work, and View looks at it.
	Root files.Root
	View func() *folder.View

	Jobs    []job.ID // that the moderator has opened
	Found   Finding
	Topic   string   // of the meeting
	Prompts []Prompt // what each participant hears before the question

	// Send announces and records a job, and only then has its tab type it. Shown is its text on the card.
	Send func(tab *tab.Tab, order job.Order, shown string) error
	// Record returns once the event is in the journal.
	Record func(event.Event) error

	reading bool // the step that runs only reads
}

// Prompt is what one participant of a meeting hears before the question.
type Prompt struct{ Tab, Text string }

// unguarded is the intent of a call that only looks at the app's own state.
func unguarded(run func() (Result, error)) (Intent, error) {
	return Intent{Run: func(string) (Result, error) { return run() }}, nil
}
