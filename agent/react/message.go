package react

import (
	"time"

	"agentzero/agent/event"
	"agentzero/agent/ledger"
	"agentzero/agent/prompt"
	"agentzero/agent/tools"
	"agentzero/bridge/job"
	"agentzero/bridge/phrase"
)

// Message is one of the machine's five inputs.
type Message interface{ message() }

// StartReAct is a goal. During a run it is a line for the model's next call.
type StartReAct struct {
	Run    string
	Text   string
	Piped  string
	Notes  []string // what has happened outside the conversation, which the model hears first
	Limits Limits
	// Retry takes up the run that last failed, in place of a new goal.
	Retry bool
}

// ReActProgress answers an Ask (in Thinking) or an Act (in Acting). One whose
// Ticket is not the newest belongs to work that was given up, and does nothing.
type ReActProgress struct { //nolint:revive // it is named with the other four messages
	Ticket  int
	Payload Payload
}

// Payload is a Reply, an Opening or an Outcome.
type Payload interface{ payload() }

// Reply is what an Ask gave: the model's words, the runtime's own proposal, or the provider's failure.
type Reply struct {
	prompt.Said
	Err error
	// History replaces the conversation, if the request added to it or folded it.
	History []prompt.Turn
	Context int  // the model's real one, in tokens
	Led     bool // the model is led through the goal's steps
}

// Opening is a job that is about to be sent. The Act then goes on.
type Opening struct {
	Job        job.ID
	Tab, Text  string
	Peer       bool
	Background bool
	Caller     event.Caller
	Agent      string
}

// Outcome is what an Act gave: a tool's result, or why it did not run.
type Outcome struct {
	tools.Result
	Summary phrase.Phrase // of a step that is no command
	Changes ledger.Changes
	Err     error
}

func (Reply) payload()   {}
func (Opening) payload() {}
func (Outcome) payload() {}

// ErrDenied is wrapped by an Outcome's Err when the user said no.
var ErrDenied = phrase.Errorf("run.user_denied", "the user denied it")

// ErrEnded is why a step did not run when its run was given up.
var ErrEnded = phrase.Errorf("run.run_ended_first", "the run ended first")

// BarredError is a refusal that no step of the model's can get round. The run then ends as stopped.
type BarredError struct{ Why error }

func (e BarredError) Error() string { return e.Unwrap().Error() }
func (e BarredError) Unwrap() error { return phrase.Errorf("run.barred", "it may not run: %w", e.Why) }

// Cause is why a wait is over.
type Cause int

// Only the first comes from a tab.
const (
	FromJob        Cause = iota
	Withdrawn            // a job was announced, and its tab then refused it
	Timeout              // with the Arm's Ticket, and in Summary what the tabs show
	Skip                 // by the user
	SkipBackground       // and the jobs' ends will only make cards
)

// CompletionSignal is a tab's news of a job, the timeout, or the user's skip.
type CompletionSignal struct {
	Cause Cause
	job.Signal
	Changes ledger.Changes
	Ticket  int
}

// TerminalDoneSignal is a peer's DONE, with or without an open job.
type TerminalDoneSignal struct {
	job.Signal
	Changes ledger.Changes
}

// CancelReAct ends the run. With no field set, it is the user's Esc.
type CancelReAct struct {
	Limit phrase.Phrase // a limit that the run has passed
	Fault error         // a fault in the moderator itself
}

func (StartReAct) message()         {}
func (ReActProgress) message()      {}
func (CompletionSignal) message()   {}
func (TerminalDoneSignal) message() {}
func (CancelReAct) message()        {}

// Effect is I/O that the machine asks its caller to do, in order.
type Effect interface{ effect() }

// Emit publishes an event. The caller sets its time.
type Emit struct{ event.Event }

// Ask calls the model.
type Ask struct {
	Ticket  int
	History []prompt.Turn
	Memory  prompt.Memory
}

// Act runs one tool, with approval if it needs that.
type Act struct {
	Ticket int
	Call   tools.Call
	Run    string
	Jobs   []job.ID // those that the model has opened, and are still running
	Found  tools.Finding
	// Topic and Prompts hold what meeting_say sends to each participant.
	Topic   string
	Prompts []tools.Prompt
}

// Arm sets the timeout for the awaited jobs, in place of any earlier one.
type Arm struct {
	Ticket   int
	Patience time.Duration
	Jobs     []job.ID
	Tabs     []string // a peer's job may be queued behind another
}

// Abort gives up the model call, the tool and the sends that are not yet typed.
type Abort struct{}

func (Emit) effect()  {}
func (Ask) effect()   {}
func (Act) effect()   {}
func (Arm) effect()   {}
func (Abort) effect() {}
