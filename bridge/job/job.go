// Package job has the values by which work goes to a tab, and news of it comes back.
package job

import (
	"time"

	"agentzero/bridge/phrase"
)

// Limits, set well above real use.
const (
	MaxCommand = 1 << 20 // bytes in one order
	MaxOutput  = 1 << 20 // bytes kept of one job's output: its head and its tail
)

// ID names a job. It is unique on a stage, and never 0.
type ID int64

// OrderKind is what an order asks of a tab.
type OrderKind int

// The kinds of order.
const (
	// Command runs Text in a shell, or sends it as a line to a prompt that is not ours.
	Command OrderKind = iota
	// Prompt gives Text to a peer, when it is next idle.
	Prompt
	// Ready types nothing, and ends when a tab that was just opened takes work.
	Ready
)

// Order is work for a tab.
type Order struct {
	Job  ID // from Stage.NewJob, so that the journal can have it first
	Tab  string
	Kind OrderKind
	Text string
	// Background asks for a Settled signal, within 10 s, unless the job ends first.
	Background bool
	// OwnPrompt refuses the order unless our own shell is at its prompt. It is
	// set on a command that nobody approved because it is safe for that shell.
	OwnPrompt bool
	// KeepShell is set on the model's commands: exit then ends only the command, and a shell
	// that ends all the same is replaced.
	KeepShell bool
}

// SignalKind is what a signal says of its job.
type SignalKind int

// The kinds of signal.
const (
	// Ended comes exactly once for each order that Send accepted.
	Ended SignalKind = iota
	// Blocked has the question in Summary. Job is 0 for a peer that has none.
	Blocked
	// Resumed follows Blocked once the question is gone.
	Resumed
	// Settled has a background job's output so far in Summary.
	Settled
	// Message is bot-chat text that is not a DONE. Job is 0.
	Message
	// StrayDone is a DONE that found no open job. Job is 0.
	StrayDone
)

func (k SignalKind) String() string {
	return [...]string{"ended", "blocked", "resumed", "settled", "message", "stray done"}[k]
}

// Source is how a job's end was learnt.
type Source string

// The ways in which a job ends.
const (
	SourceShell Source = "shell"
	SourceDone  Source = "done"
	SourceTurn  Source = "turn"
	SourceExit  Source = "exit"
	SourceQuiet Source = "quiet"
	// SourceUnsent is an order that never started: cancelled while it was queued,
	// or not submitted by the peer. Summary says which.
	SourceUnsent Source = "unsent"
)

// Signal is the news that a job ended or is blocked, or a peer's report.
type Signal struct {
	Kind SignalKind
	Job  ID
	Tab  string
	At   time.Time
	// Workspace is the tab's roster.WorkspaceID.
	Workspace int

	Source   Source
	Summary  string  // a command's output, a DONE's summary, or a turn's last message
	Detail   string  // the last message beside a DONE
	Colors   *Colors // of a command's output
	ExitCode *int
	Failed   bool // a non-zero exit, a failed turn, a tab that died, an unsent order
	Duration time.Duration
	// ForUser marks a block that no tool may answer: a dialog or a password.
	ForUser bool
	// Why is Summary with its code, where that is our own account of a failure.
	Why phrase.Phrase
}

// Unsent is the end of a job that was never typed.
func Unsent(why phrase.Phrase) Signal {
	return Signal{Source: SourceUnsent, Failed: true, Summary: why.Text, Why: why}
}
