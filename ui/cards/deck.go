package cards

import (
	"slices"
	"strings"
	"time"

	"agentzero/agent/event"
	"agentzero/bridge"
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
	// pinned holds buttons, so it stays last while it is live. It then goes back
	// above the cards that came meanwhile, of which there are passed.
	pinned *Card
	passed int
	// explained is set when a card already says why the next call is refused.
	explained bool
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
	if d.pinned == nil {
		return
	}
	d.pinned.finish(at)
	last := len(d.Cards) - 1
	d.Cards = slices.Insert(d.Cards[:last], last-d.passed, d.pinned)
	d.pinned, d.passed = nil, 0
}

func (d *Deck) phase(run *Run, e event.Event) {
	if run == nil {
		return
	}
	same := e.Phase == run.Phase
	run.enter(e)
	switch {
	case same && e.Phase == event.PhaseActing:
		return
	case same && e.Phase == event.PhaseWaiting && d.pinned != nil:
		d.await(d.pinned, e.Awaited)
		return
	}
	d.stopThinking(e.Time)
	d.unpin(e.Time)
	switch e.Phase {
	case event.PhaseThinking:
		d.thinking = d.push(Thinking, e)
		d.thinking.Live = true
	case event.PhaseWaiting:
		d.await(d.pin(Waiting, e), e.Awaited)
	}
}

func (d *Deck) await(c *Card, ids []int64) {
	for _, id := range ids {
		if j := d.jobs[id]; j != nil && !slices.Contains(c.Jobs, j) {
			c.Jobs = append(c.Jobs, j)
		}
	}
}

func (d *Deck) thought(e event.Event) {
	if d.thinking == nil {
		d.push(Thinking, e)
		return
	}
	// A model's reasoning may be followed by its words.
	if was := d.thinking.Event; !was.Partial && was.Text != "" {
		e.Text = was.Text + "\n" + e.Text
	}
	d.thinking.Event.Text, d.thinking.Event.Partial = e.Text, false
}

// stopThinking drops text that was only streamed, since history never has it.
func (d *Deck) stopThinking(at time.Time) {
	if d.thinking == nil {
		return
	}
	if d.thinking.Event.Partial {
		d.thinking.Event.Text, d.thinking.Event.Partial = "", false
	}
	d.thinking.finish(at)
	d.thinking = nil
}

func (d *Deck) model(run *Run, e event.Event) {
	if run != nil {
		run.calls++
	}
	ms := e.OutputMS
	if ms == 0 {
		ms = e.MS
	}
	if ms > 0 && e.OutputTokens > 0 {
		d.Rate = float64(e.OutputTokens) * 1000 / float64(ms)
	}
}

func (d *Deck) noteCause(e event.Event) {
	switch {
	case e.Decision == event.Deny, e.Type == event.Guard && e.Name == "repeat", e.Source == string(bridge.SourceUnsent):
		d.explained = true
	case e.Type == event.Tool, e.Type == event.Goal, e.Phase == event.PhaseThinking:
		d.explained = false
	}
}

func (d *Deck) tool(e event.Event) {
	switch {
	case d.runs[e.Run] == nil: // of a conversation that the user has left
	case e.Refused != "" && d.explained:
	case e.Refused != "":
		e.Text = e.Refused
		d.push(Guard, e)
	case e.Job == 0 && e.Name != "wait" && !strings.HasPrefix(e.Name, "meeting_"):
		d.push(Tool, e)
	}
}

func (d *Deck) approval(run *Run, e event.Event) {
	if e.Decision == event.Pending {
		d.pin(Approval, e)
		run.begin(user, asked, e.Time)
		return
	}
	run.stop(user, e.Time)
	if c := d.Approval(); c != nil && c.Event.Approval == e.Approval {
		c.Event.Decision, c.Event.Text = e.Decision, e.Text
		d.unpin(e.Time)
	}
}

// meeting keeps one card for a meeting, and moves it down as the meeting goes on.
func (d *Deck) meeting(e event.Event) {
	c := d.meetings[e.Meeting]
	if c == nil {
		c = d.push(Minutes, e)
		d.meetings[e.Meeting] = c
	} else {
		at := len(d.Cards) - 1
		for d.Cards[at] != c {
			at--
		}
		if d.pinned != nil && at >= len(d.Cards)-1-d.passed {
			d.passed--
		}
		d.Cards = slices.Delete(d.Cards, at, at+1)
		d.place(c)
	}
	c.Said = append(c.Said, e)
}

func (d *Deck) end(run *Run, e event.Event) {
	d.stopThinking(e.Time)
	d.unpin(e.Time)
	if run == nil {
		return
	}
	run.end(e)
	c := d.push(End, e)
	c.calls, c.Event.MS = run.calls, run.Took().Milliseconds()
	c.Jobs = run.openJobs()
}
