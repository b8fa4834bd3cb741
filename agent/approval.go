package agent

import (
	"cmp"
	"strings"

	"agentzero/agent/event"
)

// Answer is the user's word on a pending approval.
type Answer struct {
	Run    bool
	Text   string // what to run instead, if the user edited it
	Always bool   // make a rule of it, if the approval offered that
	// Programs makes a rule for each program that the approval offered, and Edits allows the run's other edits.
	Programs, Edits bool
	Nobody          bool // there was nobody to ask

	reason string // the words with which the user denied it
}

// Decide answers the approval with this number. A stale number does nothing.
func (b *Bot) Decide(approval int64, answer Answer) { b.inbox.Put(decision{approval, answer}) }

// question is an approval that is pending. A run has one at most, and so has each call of a guest's.
type question struct {
	ticket int
	event  event.Event
	answer chan Answer
}

func (q *question) deliver(b *Bot) {
	if q.event.Caller != event.ByRun {
		q.event.Approval, q.event.Edits = b.bots.approvals.Add(1), false
		b.guests[q.event.Approval] = q
		b.publish(q.event)
		return
	}
	if !b.machine.Current(q.ticket) {
		return
	}
	if b.machine.Spoken() {
		q.answer <- Answer{reason: "see their next line"}
		return
	}
	q.event.Run, q.event.Approval = b.machine.Run(), b.bots.approvals.Add(1)
	b.question = q
	b.runLimit.pause()
	b.publish(q.event)
}

type decision struct {
	approval int64
	Answer
}

func (d decision) deliver(b *Bot) {
	q := b.guests[d.approval]
	delete(b.guests, d.approval)
	if b.question != nil && b.question.event.Approval == d.approval {
		q, b.question = b.question, nil
		b.runLimit.resume()
	}
	if q == nil {
		return
	}
	if strings.TrimSpace(d.Text) == "" || q.event.Fixed {
		d.Text = ""
	}
	d.Text = cmp.Or(d.Text, q.event.Text)
	e := q.event
	if e.Decision = event.Deny; d.Run {
		e.Decision, e.Text = event.Run, d.Text
	}
	e.Edits = e.Edits && d.Run && d.Edits
	b.allowEdits = b.allowEdits || e.Edits
	b.publish(e)
	q.answer <- d.Answer
}

// withdrawal ends a question that nobody waits on any more.
type withdrawal struct{ *question }

func (w withdrawal) deliver(b *Bot) { decision{approval: w.event.Approval}.deliver(b) }

// deny withdraws the pending approval, if there is one.
func (b *Bot) deny(reason string) {
	if b.question != nil {
		decision{b.question.event.Approval, Answer{reason: reason}}.deliver(b)
	}
}
