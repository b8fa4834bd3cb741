package cards

import (
	"slices"
	"strings"
	"time"

	"agentzero/agent/event"
)

// Deck is the cards that a sequence of events makes. It reads no clock, and the
// work for an event does not grow with the number of cards.
type Deck struct {
	Cards []*Card
	// Run is the latest run, or nil.
	Run *Run
	// Rate is the model's last speed in tokens a second, or 0.
	Rate float64

	runs     map[string]*Run
	jobs     map[int64]*Job   // those that are open
	blocked  map[string]*Card // by tab
	meetings map[int]*Card
	thinking *Card
	thoughts string // that card's text, without what is only streamed
	// pinned holds buttons, so it stays last while it is live. It then goes back
	// above the cards that came meanwhile, of which there are passed.
	pinned *Card
	passed int
	guests []*Card // the pending approvals of callers outside any run
	// explained is set when a card already says why the next call is refused.
	explained bool
	// approved is the diff that the last approval showed, which its call need not show again.
	approved string
	edited   string // the diff for the call that is going on, if nobody was asked
	// changes counts the events that may have changed a card that is not live.
	changes int
}

// NewDeck returns the cards of events that are over: a past run, or none.
func NewDeck(past ...event.Event) *Deck {
	d := &Deck{runs: map[string]*Run{}, jobs: map[int64]*Job{}, blocked: map[string]*Card{}, meetings: map[int]*Card{}}
	for _, e := range past {
		d.Add(e)
	}
	if len(past) > 0 {
		d.liftGuest()
		d.guests = nil
		d.settle(past[len(past)-1].Time)
	}
	return d
}

// settle ends all that the events left going on.
func (d *Deck) settle(at time.Time) {
	if d.Run.Active() {
		d.Add(event.Event{Time: at, Run: d.Run.ID, Type: event.End, Status: event.Interrupted})
	}
	for _, c := range d.Cards {
		c.finish(at)
		c.Event.Retry = false
		for _, j := range c.Jobs {
			j.Past = true
		}
	}
	clear(d.jobs)
	clear(d.blocked)
	clear(d.meetings)
	d.Rate = 0
}

// Approval returns the card that awaits the user's decision, or nil.
func (d *Deck) Approval() *Card {
	if d.pinned != nil && d.pinned.Kind == Approval {
		return d.pinned
	}
	return nil
}

// EditsAllowed reports whether the user has allowed edits for a run that is not over.
func (d *Deck) EditsAllowed() bool { return d.Stoppable() && d.Run.edits }

// NeedsUser reports whether the run cannot go on without the user.
func (d *Deck) NeedsUser() bool {
	for _, c := range d.blocked {
		if c.Live && c.Event.ForUser {
			return true
		}
	}
	return d.Approval() != nil
}

// Stoppable reports whether a run is active, or a job's end would resume one.
func (d *Deck) Stoppable() bool {
	return d.Run.Active() || d.Run != nil && slices.ContainsFunc(d.Run.owed, func(id int64) bool { return d.jobs[id] != nil })
}

// Holds reports whether a run that can be stopped has a job open in the tab.
func (d *Deck) Holds(tab string) bool {
	return d.Stoppable() && slices.ContainsFunc(d.Run.openJobs(), func(j *Job) bool {
		return strings.EqualFold(j.Opened.Tab, tab)
	})
}

// Add folds in the next event.
func (d *Deck) Add(e event.Event) {
	if e.Partial {
		if d.thinking != nil {
			d.thinking.Event.Text, d.thinking.Event.Partial = e.Text, true
		}
		return
	}
	d.changes++
	run := d.runOf(e)
	defer d.noteCause(e)
	defer d.seatGuest(e)
	switch e.Type {
	case event.Phased:
		d.phase(run, e)
	case event.Thinking:
		d.thought(e)
	case event.Model:
		d.model(run, e)
	case event.Tool:
		d.tool(e)
	case event.Approval:
		d.approval(run, e)
	case event.Job:
		d.job(run, e)
	case event.Meeting:
		d.meeting(e)
	case event.End:
		d.end(run, e)
	case event.Answer:
		d.stopThinking(e.Time)
		d.push(Answer, e)
		run.noteChanges(nil)
	case event.Edit:
		if e.Diff != d.approved {
			d.edited = e.Diff
		}
	case event.Changes:
		run.noteChanges(e.Files)
	default:
		if kind, ok := plainKinds[e.Type]; ok {
			d.push(kind, e)
		}
	}
}

// plainKinds are the events that make a card and change no other.
var plainKinds = map[event.Type]Kind{
	event.Goal: Goal, event.Guard: Guard, event.Error: Error, event.Notice: Notice, event.Message: Reply,
}

func (d *Deck) runOf(e event.Event) *Run {
	if e.Type == event.Goal && d.runs[e.Run] == nil {
		if d.Run.Active() {
			d.settle(d.Run.last)
		}
		d.Run = &Run{ID: e.Run, Status: event.Running, Started: e.Time}
		d.runs[e.Run] = d.Run
	}
	run := d.runs[e.Run]
	if run.Active() {
		run.last = e.Time
	}
	return run
}

func (d *Deck) push(kind Kind, e event.Event) *Card {
	c := &Card{Kind: kind, Event: e, Run: d.runs[e.Run], Until: e.Time}
	d.place(c)
	return c
}

func (d *Deck) place(c *Card) {
	at := len(d.Cards)
	if d.pinned != nil {
		at--
		d.passed++
	}
	d.Cards = slices.Insert(d.Cards, at, c)
}

func (d *Deck) pin(kind Kind, e event.Event) *Card {
	d.unpin(e.Time)
	d.pinned = d.push(kind, e)
	d.pinned.Live = true
	return d.pinned
}

func (d *Deck) unpin(at time.Time) {
	if d.liftGuest(); d.pinned == nil {
		return
	}
	d.pinned.finish(at)
	last := len(d.Cards) - 1
	if d.Cards = d.Cards[:last]; d.pinned.Kind != Waiting { // the timeline keeps a wait
		d.Cards = slices.Insert(d.Cards, last-d.passed, d.pinned)
	}
	d.pinned, d.passed = nil, 0
}

// remove looks from the end, near which a card that is still changing lies.
func (d *Deck) remove(c *Card) {
	for at, other := range slices.Backward(d.Cards) {
		if other == c {
			if d.pinned != nil && at >= len(d.Cards)-1-d.passed {
				d.passed--
			}
			d.Cards = slices.Delete(d.Cards, at, at+1)
			return
		}
	}
}

// pushStep is push for a step that will be one row, which takes in the approval and the thought before it.
func (d *Deck) pushStep(kind Kind, e event.Event) *Card {
	var before lead
	last := func(kind Kind) *Card {
		if n := len(d.Cards); n > 0 && d.Cards[n-1].Kind == kind && !d.Cards[n-1].Live && d.Cards[n-1].Event.Run == e.Run {
			return d.Cards[n-1]
		}
		return nil
	}
	if c := last(Approval); c != nil && c.Event.Decision == event.Run && c.Event.Diff == "" && !c.Event.Edits {
		before.Approved = true
		d.remove(c)
	}
	if c := last(Thinking); c != nil {
		before.Thought = c.Event.Text
		d.remove(c)
	}
	c := d.push(kind, e)
	c.lead = before
	return c
}
