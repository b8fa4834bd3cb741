package agent

import (
	"context"

	"agentzero/agent/event"
	"agentzero/agent/react"
	"agentzero/agent/tools"
	"agentzero/bridge/job"
	"agentzero/bridge/phrase"
	"agentzero/bridge/tab"
)

// recorded has the bot deliver a message, and then says so.
type recorded struct {
	message
	done chan struct{}
}

func (r recorded) deliver(b *Bot) {
	defer close(r.done)
	r.message.deliver(b)
}

func (b *Bot) deliverNow(msg message) {
	r := recorded{msg, make(chan struct{})}
	b.inbox.Put(r)
	select {
	case <-r.done:
	case <-b.done:
	}
}

// record returns once the message's events are in the journal and the run still stands.
func (a *acting) record(msg message) error {
	a.bot.deliverNow(msg)
	if err := a.bot.bots.journal.Sync(); err != nil {
		return react.BarredError{Why: phrase.Errorf("run.not_recorded_first", "it could not be recorded first: %w", err)}
	}
	return a.ctx.Err()
}

// opening announces a job, if its call still stands.
type opening struct {
	ticket     int
	job        react.Opening
	checkpoint *checkpoint
	accepted   *bool
}

func (o opening) deliver(b *Bot) {
	if *o.accepted = b.machine.Current(o.ticket); *o.accepted {
		b.hold(o.job.Job, o.checkpoint)
	}
	b.step(react.ReActProgress{Ticket: o.ticket, Payload: o.job})
}

// send announces a job, records it, and only then lets the tab type it. Shown is the job's text on its card.
func (a *acting) send(tab *tab.Tab, order job.Order, shown string) (job.ID, error) {
	info := tab.Info()
	order.Job, order.Tab = a.bot.stage.NewJob(), info.Name
	a.opened = order.Job
	announced := a.caller != event.ByRun
	opened := react.Opening{Job: order.Job, Tab: info.Name, Text: shown, Peer: info.Peer, Background: order.Background, Caller: a.caller}
	var announce message = opening{a.Ticket, opened, a.checkpoint, &announced}
	if a.guest != nil {
		opened.Agent, opened.Background = a.guest.name, opened.Background || a.Call.Args.Background
		announce = guestJob{a.Run, opened, a.checkpoint}
	} else if a.caller == event.ByScript {
		announce = tracked{opened}
	}
	err := a.record(announce)
	if err == nil {
		err = a.bot.stage.Send(a.ctx, order)
	}
	if err != nil && announced {
		why := err
		if a.ctx.Err() != nil {
			why = react.ErrEnded
		}
		a.bot.withdraw(order, why)
	}
	return order.Job, err
}

// withdraw ends a job that was announced and never typed.
func (b *Bot) withdraw(order job.Order, why error) {
	end := job.Unsent(phrase.Of(why))
	end.Job, end.Tab = order.Job, order.Tab
	b.inbox.Put(withdrawn(end))
}

type withdrawn job.Signal

func (w withdrawn) deliver(b *Bot) {
	if c := b.release(job.Signal(w)); c != nil {
		b.spawn(func() { c.end() })
	}
	b.step(react.CompletionSignal{Cause: react.Withdrawn, Signal: job.Signal(w)})
}

// tracked announces a script's job, which is a run of its own.
type tracked struct{ react.Opening }

func (t tracked) deliver(b *Bot) {
	b.scripted[t.Job] = true
	b.publish(b.machine.Track(newID(), t.Opening))
}

// Send gives a tab a command, or a peer a prompt, from the user's own script.
func (b *Bot) Send(to *tab.Tab, text string) (id job.ID, err error) {
	a, kind := &acting{bot: b, ctx: context.Background()}, job.Command
	if to.Info().Peer {
		kind = job.Prompt
	}
	err = a.pass(tools.Intent{Caller: event.ByScript, Text: text, Run: func(text string) (tools.Result, error) {
		id, err = a.send(to, job.Order{Kind: kind, Text: text}, text)
		return tools.Result{}, err
	}}).Err
	return id, err
}
