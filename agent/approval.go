package agent

import (
	"cmp"
	"errors"
	"strings"

	"agentzero/agent/event"
	"agentzero/agent/policy"
)

// Answer is the user's word on a pending approval.
type Answer struct {
	Run    bool
	Text   string // what to run instead, if the user edited it
	Always bool   // make a rule of it, if the approval offered that
	// Programs makes a rule for each program that the approval offered, and Edits allows the run's other edits.
	Programs, Edits bool
	Nobody          bool // there was nobody to ask
}

// Decide answers the approval with this number. A stale number does nothing.
func (b *Bot) Decide(approval int64, answer Answer) { b.inbox.Put(decision{approval, answer}) }

// request is something that a tool wants to type.
type request struct {
	tab, text string
	judge     func([]policy.Rule) policy.Verdict
	rules     func(text string) []policy.Rule // that "always allow" would make
}

// approve returns the text to type, which the user may have edited.
func (a *acting) approve(r request) (string, error) {
	settings := a.bot.host.Settings()
	if settings.Approve == "all" {
		return r.text, nil
	}
	verdict := r.judge(settings.Rules)
	if settings.Approve != "safe" {
		verdict.Rememberable = false // no rule would be heeded
		if !verdict.Ask {
			verdict.Ask, verdict.Reason = true, "Your settings ask about everything."
		}
	}
	if !verdict.Ask {
		return r.text, nil
	}
	q := &question{ticket: a.Ticket, answer: make(chan Answer, 1), event: event.Event{
		Type: event.Approval, Decision: event.Pending, Tab: r.tab, Text: r.text,
		Reason: verdict.Reason, Destructive: verdict.Destructive, Rememberable: verdict.Rememberable,
	}}
	a.bot.inbox.Put(q)
	var answer Answer
	select {
	case answer = <-q.answer:
	case <-a.ctx.Done():
		return "", a.ctx.Err()
	}
	switch {
	case answer.Nobody:
		return "", errors.New("it needs approval, and there is no terminal to ask on, so it was denied. The user can pass --approve all")
	case !answer.Run:
		return "", errors.New("the user denied it")
	case answer.Always && verdict.Rememberable:
		for _, rule := range r.rules(answer.Text) {
			if err := a.bot.host.Remember(rule); err != nil {
				a.bot.inbox.Put(told{a.Ticket, event.Event{Type: event.Notice, Name: "rule", Text: err.Error()}})
			}
		}
	}
	return answer.Text, nil
}

// question is the one approval that is pending.
type question struct {
	ticket int
	event  event.Event
	answer chan Answer
}

func (q *question) deliver(b *Bot) {
	if !b.machine.Current(q.ticket) {
		return
	}
	b.approvals++
	q.event.Run, q.event.Approval = b.machine.Run(), b.approvals
	b.question = q
	b.publish(q.event)
}

type decision struct {
	approval int64
	Answer
}

func (d decision) deliver(b *Bot) {
	q := b.question
	if q == nil || q.event.Approval != d.approval {
		return
	}
	b.question = nil
	if strings.TrimSpace(d.Text) == "" {
		d.Text = ""
	}
	d.Text = cmp.Or(d.Text, q.event.Text)
	e := q.event
	if e.Decision = event.Deny; d.Run {
		e.Decision, e.Text = event.Run, d.Text
	}
	b.publish(e)
	q.answer <- d.Answer
}

func (b *Bot) withdrawQuestion() {
	if b.question != nil {
		decision{approval: b.question.event.Approval}.deliver(b)
	}
}
