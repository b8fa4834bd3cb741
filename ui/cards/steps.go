package cards

import (
	"slices"
	"strings"
	"time"

	"agentzero/agent/event"
	"agentzero/bridge/job"
)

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
	if d.thoughts != "" {
		e.Text = d.thoughts + "\n" + e.Text
	}
	d.thoughts = e.Text
	d.thinking.Event.Text, d.thinking.Event.Partial = e.Text, false
}

// stopThinking drops text that was only streamed, since history never has it.
func (d *Deck) stopThinking(at time.Time) {
	if d.thinking == nil {
		return
	}
	d.thinking.Event.Text, d.thinking.Event.Partial = d.thoughts, false
	if d.thinking.finish(at); d.thoughts == "" {
		d.remove(d.thinking) // the timeline keeps it
	}
	d.thinking, d.thoughts = nil, ""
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
	case e.Decision == event.Deny, e.Type == event.Guard && e.Name == "repeat", e.Source == string(job.SourceUnsent):
		d.explained = true
	case e.Type == event.Tool, e.Type == event.Goal, e.Phase == event.PhaseThinking:
		d.explained = false
	}
}

func (d *Deck) tool(e event.Event) {
	e.Diff, d.edited, d.approved = d.edited, "", ""
	switch {
	case d.runs[e.Run] == nil && e.Caller == event.ByRun: // of a conversation that the user has left
	case e.Refused != "" && d.explained:
	case e.Refused != "":
		e.Text, e.Phrases.Text = e.Refused, e.Phrases.Refused
		d.push(Guard, e)
	case e.Job != 0 || e.Name == "term_send" || e.Name == "stage_send": // its job may have ended already
	case e.Name == "wait" || strings.HasPrefix(e.Name, "meeting_"):
	case e.Diff != "":
		d.push(Tool, e)
	default:
		d.pushStep(Tool, e)
	}
}

func (d *Deck) approval(run *Run, e event.Event) {
	if e.Caller != event.ByRun {
		d.guestApproval(e)
		return
	}
	if e.Decision == event.Pending {
		d.pin(Approval, e)
		run.begin(user, asked, e.Time)
		return
	}
	run.stop(user, e.Time)
	if run != nil && e.Decision == event.Run && e.Edits {
		run.edits = true
	}
	if c := d.Approval(); c != nil && c.Event.Approval == e.Approval {
		c.Event.Decision, c.Event.Text, c.Event.Edits = e.Decision, e.Text, e.Edits
		d.approved = c.Event.Diff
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
		d.remove(c)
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
	c.Event.Files = run.unreported // a run that is cut short can be undone too
}
