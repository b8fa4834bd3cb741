// Package cards turns the event stream into what the user sees of a run. A Deck
// folds events into cards, the same way for a live run and for history. A Field
// shows the cards, and the strip above them the run's state and timeline. It sends nothing
// itself: buttons call the Actions that the window gives it.
package cards

import (
	"time"

	"agentzero/agent/event"
	"agentzero/ui/words"
)

// Kind is what step of a run a card shows.
type Kind int

// The kinds of card.
const (
	Goal Kind = iota
	Thinking
	Action // a job, from its sending until a command's Result takes its place
	Tool   // a call that opened no job
	Approval
	Waiting // only while it lasts
	Blocked
	Result
	Reply // a peer's result or message
	Minutes
	Guard
	Notice
	Answer
	Error
	End
)

// Card is one visible step of a run.
type Card struct {
	Kind  Kind
	Event event.Event // the one that made it, with what later ones changed
	Run   *Run        // nil outside any run
	// Live is set while the step goes on. After that, Until is when it ended.
	Live  bool
	Until time.Time
	Jobs  []*Job        // an action's own, those that are awaited, or those that a stop left open
	Said  []event.Event // a meeting so far
	calls int           // of the model, by the end of a run
	lead
}

// lead is what came before a step, and has been folded into its row.
type lead struct {
	Thought  string
	Approved bool
}

// command is what a result is the end of, if that is known.
func (c *Card) command() string {
	if len(c.Jobs) == 0 {
		return ""
	}
	return c.Jobs[0].Opened.Text
}

// said is the card's event, with our own words in the user's language.
func (c *Card) said() event.Event { return c.Event.In(words.Say) }

// Job is a command or prompt in a tab.
type Job struct {
	Opened  event.Event
	Ended   *event.Event
	Blocked bool
	// Past marks a job of an earlier launch, whose number now means another.
	Past bool

	card, question *Card
}

func (j *Job) open() bool { return j.Ended == nil && !j.Past }

// finish ends a step that was going on.
func (c *Card) finish(at time.Time) {
	if c != nil && c.Live {
		c.Live, c.Until = false, at
	}
}

// took is how long the step lasted, or has lasted by now.
func (c *Card) took(now time.Time) time.Duration {
	if !c.Live {
		now = c.Until
	}
	return max(now.Sub(c.Event.Time), 0)
}
