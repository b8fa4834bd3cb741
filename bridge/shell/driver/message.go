package driver

import (
	"agentzero/bridge/job"
	"agentzero/bridge/screen"
	"agentzero/bridge/shell"
)

// Message is something that has happened in the tab.
type Message interface{ handle(*Machine) }

// The messages.
type (
	// Ordered is refused, or else gets exactly one Ended signal.
	Ordered job.Order
	// Cancelled withdraws an order that has not started.
	Cancelled job.ID
	// NotOffered says that an Offer could not be made.
	NotOffered struct{ Err error }
	// Pressed is a tool's keys, which are written or refused.
	Pressed []byte
	// Interrupted asks for Ctrl+C.
	Interrupted struct{}
	// Typed is the user's keys, which are always written.
	Typed []byte
	// Replied is the terminal's answer to a query in the output.
	Replied []byte
	// Reported is the terminal's news of the mouse, the focus or the colours.
	Reported []byte
	// Marked comes from our shell. Facts go with a Prompt, if it left any.
	Marked struct {
		shell.Mark
		Facts *shell.Facts
	}
	// Printed follows each batch that reached the screen.
	Printed struct{}
	// Announced is a program showing itself to be interactive, as an AI CLI does at its start.
	Announced struct{}
	// Done is the summary of a DONE from a program in the tab.
	Done string
	// Alarm comes at the Deadline.
	Alarm struct{}
	// Exited is the end of the tab's program. Code is nil if the tab was closed, and Why is a sentence.
	Exited struct {
		Code *int
		Why  string
	}
)

// Effect is I/O for the caller to do, in order.
type Effect interface{ effect() }

// The effects.
type (
	// Refuse answers an Ordered or a Pressed. Nothing was typed.
	Refuse struct{ Err error }
	// Write sends keys to the program.
	Write []byte
	// Reply is Write for the terminal's own bytes, which may be dropped if the program never reads.
	Reply []byte
	// Offer leaves a command for our shell, and asks it to run that.
	Offer struct{ shell.Job }
	// Deliver sends the shell on an ssh host what is on offer, which may be nothing.
	Deliver struct{}
	// Withdraw takes an Offer back.
	Withdraw struct{}
	// Begin starts a job's output at the cursor. Command is set if it was offered.
	Begin struct {
		Job     job.ID
		Command string
	}
	// Signal is news for the bot.
	Signal job.Signal
	// ExpectFacts says that the last Facts no longer hold, and that new ones are coming.
	ExpectFacts struct{}
	// Facts are those of a prompt. With no Shell, it is not ours, or is on a Host.
	Facts struct {
		Shell, Host string
		shell.Facts
	}
	// Restore puts back the modes that a program has left on.
	Restore screen.Modes
	// HandOver gives the tab to the AI CLI with this command line. Until TakeBack, only marks are sent here.
	HandOver []string
	// TakeBack says that the AI CLI has ended with this status.
	TakeBack int
	// Restart asks for a new shell, in place of one that a job has ended.
	Restart struct{}
)

func (Refuse) effect()      {}
func (Write) effect()       {}
func (Reply) effect()       {}
func (Offer) effect()       {}
func (Deliver) effect()     {}
func (Withdraw) effect()    {}
func (Begin) effect()       {}
func (Signal) effect()      {}
func (ExpectFacts) effect() {}
func (Facts) effect()       {}
func (Restore) effect()     {}
func (HandOver) effect()    {}
func (TakeBack) effect()    {}
func (Restart) effect()     {}
