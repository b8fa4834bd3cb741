package agent

import (
	"context"
	"errors"

	"agentzero/agent/event"
	"agentzero/agent/files"
	"agentzero/agent/folder"
	"agentzero/agent/react"
	_ "agentzero/agent/recipe" // it adds to the registry
	"agentzero/agent/secret"
	"agentzero/agent/tools"
	"agentzero/bridge/job"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
	"agentzero/bridge/tab"
)

// acting is one tool call, which runs on a worker, or one of a guest's, or one send of a script's.
type acting struct {
	bot  *Bot
	host Host
	ctx  context.Context
	site
	react.Act
	caller     event.Caller // of the intent that is passing the gate
	guest      *Guest       // nil in a run
	opened     job.ID       // the last that it sent
	allowEdits bool
	checks     []string // that the user has allowed already
	checkpoint *checkpoint
}

func (b *Bot) act(act react.Act) {
	a := &acting{bot: b, host: &b.host, ctx: b.ctx, site: b.site, Act: act, allowEdits: b.allowEdits, checks: b.checks}
	b.spawn(func() { b.inbox.Put(toMachine{react.ReActProgress{Ticket: act.Ticket, Payload: a.run()}}) })
}

// run returns the call's outcome, with its secrets masked.
func (a *acting) run() react.Outcome {
	outcome := a.attempt()
	secrets := secret.In(a.workspace)
	outcome.Text, outcome.Body, outcome.Summary = secrets.Mask(outcome.Text), secrets.Mask(outcome.Body), outcome.Summary.Masked(secrets.Mask)
	outcome.Gist = secrets.Mask(outcome.Gist)
	if outcome.Err != nil {
		outcome.Err = phrase.Reword(outcome.Err, phrase.Of(outcome.Err).Masked(secrets.Mask))
	}
	return outcome
}

func (a *acting) attempt() react.Outcome {
	world := &tools.World{
		Ctx: a.ctx, Stage: a.bot.stage, Focus: a.bot.focused(), Root: files.Root{Dir: a.root},
		Workspace: func() roster.Workspace { return a.bot.look(a.place) },
		View:      func() *folder.View { return a.bot.view(a.ctx, a.site) },
		Jobs:      a.Jobs, Found: a.Found, Topic: a.Topic, Prompts: a.Prompts,
		Send: func(to *tab.Tab, order job.Order, shown string) error {
			_, err := a.send(to, order, shown)
			return err
		},
		Record: func(e event.Event) error { return a.record(a.telling(a.mask(e))) },
	}
	intent, err := a.Call.Prepare(world)
	if errors.Is(err, tools.ErrNoShell) {
		opening, _ := tools.NewCall(tools.StageOpen, tools.OpenArgs{Profile: roster.ShellProfile}).Prepare(world) // a shell always can be
		if err = a.pass(opening).Err; err == nil {
			intent, err = a.Call.Prepare(world)
		}
	}
	if err != nil {
		return react.Outcome{Err: err}
	}
	outcome := a.pass(intent)
	for outcome.Err == nil && outcome.Then != nil {
		outcome = a.pass(*outcome.Then)
	}
	return outcome
}

// mask hides the secrets in what an event shows of a file.
func (a *acting) mask(e event.Event) event.Event {
	e.Diff = secret.In(a.workspace).Mask(e.Diff)
	return e
}
