package react

import (
	"time"

	"agentzero/agent/event"
	"agentzero/agent/prompt"
	"agentzero/agent/tools"
	"agentzero/bridge"
)

// Message is one of the machine's five inputs.
type Message interface{ message() }

// StartReAct is a goal. During a run it is a line for the model's next call.
type StartReAct struct {
	Run    string
	Text   string
	Limits Limits
	// Retry takes up the run that last failed, in place of a new goal.
	Retry bool
}

// ReActProgress answers an Ask (in Thinking) or an Act (in Acting). One whose
// Ticket is not the newest belongs to work that was given up, and does nothing.
type ReActProgress struct { //nolint:revive // it is named with the other four messages
	Ticket int
	// Text is the model's words, or the tool's result.
	Text string
	// Err is a provider's failure, or a tool's refusal.
	Err error

	Calls []tools.Call
	// Folded replaces the history, if the request had to fold it.
	Folded []prompt.Turn
	// Context is the model's real context, in tokens.
	Context int

	// Opened announces a job before it is typed. The Act then goes on.
	Opened *Opening
	// Body is the part of a tool's result that came from a tab.
	Body string
	// Tabs are the real names of the tabs that the tool worked on.
	Tabs []string
}

// Opening is a job that is about to be sent.
type Opening struct {
	Job       bridge.JobID
	Tab, Text string
	Peer      bool
}

// The sources of a CompletionSignal that come from no tab.
const (
	SourceTimeout        bridge.Source = "timeout"
	SourceSkip           bridge.Source = "skip"
	SourceSkipBackground bridge.Source = "skip-background"
)

// CompletionSignal is a tab's news of a job, the timeout, or the user's skip.
// A timeout has the Arm's Ticket, and in Summary what the tabs show.
type CompletionSignal struct {
	bridge.Signal
	Ticket int
	// Withdrawn ends a job that was announced and that its tab then refused.
	Withdrawn bool
}

// TerminalDoneSignal is a peer's DONE, with or without an open job.
type TerminalDoneSignal struct{ bridge.Signal }

// CancelReAct ends the run. With no field set, it is the user's Esc.
type CancelReAct struct {
	Limit string // a limit that the run has passed
	Fault string // a fault in the moderator itself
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
	// Prompts holds what meeting_say sends to each participant.
	Prompts []Prompt
}

// Prompt is what one participant hears before the question.
type Prompt struct{ Tab, Text string }

// Arm sets the timeout for the awaited jobs, in place of any earlier one.
type Arm struct {
	Ticket   int
	Patience time.Duration
	Jobs     []bridge.JobID
	Tabs     []string // a peer's job may be queued behind another
}

// Abort gives up the model call, the tool and the sends that are not yet typed.
type Abort struct{}

func (Emit) effect()  {}
func (Ask) effect()   {}
func (Act) effect()   {}
func (Arm) effect()   {}
func (Abort) effect() {}
