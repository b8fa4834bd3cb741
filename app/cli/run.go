package cli

import (
	"fmt"
	"strings"

	"agentzero/agent/event"
	"agentzero/app"
	"agentzero/bridge/mailbox"
)

type runCmd struct {
	sessionFlags
	JSON bool     `help:"Print events on standard output instead of the answer."`
	Goal []string `arg:"" help:"What to do, in your own words."`
}

func (r *runCmd) Run(c *console) error {
	options, err := r.options()
	if err != nil {
		return err
	}
	engine, err := app.Start(options)
	if err != nil {
		return fromEngine(err)
	}
	defer engine.Close()
	for _, problem := range engine.Problems {
		_, _ = fmt.Fprintln(c.err, "agentzero:", problem)
	}

	events := mailbox.New[event.Event]()
	engine.Bot.Subscribe(events.Put)
	if err := engine.Bot.Submit(strings.Join(r.Goal, " ")); err != nil {
		return usage(err)
	}
	out, asker, interrupt := &steps{console: c, json: r.JSON}, newAsker(c), c.ctx.Done()
	for {
		select {
		case <-interrupt:
			interrupt = nil
			engine.Bot.Cancel()
		case <-events.Ready():
		}
		for _, e := range events.Take() {
			if over, err := out.show(e); over {
				return err
			}
			if e.Type == event.Approval && e.Decision == event.Pending {
				engine.Bot.Decide(e.Approval, asker.ask(e))
			}
		}
	}
}
