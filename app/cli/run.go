package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"agentzero/agent/event"
	"agentzero/app"
	"agentzero/bridge/mailbox"
)

type runCmd struct {
	sessionFlags
	Allow     []string      `sep:"none" placeholder:"edits|PROGRAM" help:"What needs no approval: edits, or a program with its subcommand. Repeatable."`
	InputWait time.Duration `default:"10s" help:"How long a silent pipe on standard input is awaited. 0 reads none."`
	Continue  bool          `short:"c" help:"Go on with the conversation of the last run in this folder."`
	JSON      bool          `help:"Print events on standard output instead of the answer."`
	Goal      []string      `arg:"" help:"What to do, in your own words."`
}

func (r *runCmd) Run(c *console) error {
	options, err := r.options()
	if err != nil {
		return err
	}
	if r.InputWait < 0 {
		return usage(errors.New("--input-wait must be 0 or more, such as 5m"))
	}
	options.Allow = r.Allow
	engine, err := app.Start(options)
	if err != nil {
		return fromEngine(err)
	}
	defer engine.Close()
	for _, problem := range engine.Problems {
		_, _ = fmt.Fprintln(c.err, "agentzero:", problem)
	}

	if r.Continue {
		if err := takeUp(engine); err != nil {
			return err
		}
	}
	asker := newAsker(c)
	out := &steps{console: c, json: r.JSON, folds: asker.attended()}
	input, err := out.input(r.InputWait)
	if err != nil {
		return err
	}
	events := mailbox.New[event.Event]()
	engine.Bots.Subscribe(events.Put)
	if err := engine.Bots.Active().SubmitWith(strings.Join(r.Goal, " "), input); err != nil {
		return usage(err)
	}
	interrupt := c.ctx.Done()
	for {
		select {
		case <-interrupt:
			interrupt = nil
			engine.Bots.Active().Cancel()
		case <-events.Ready():
		}
		for _, e := range events.Take() {
			if over, err := out.show(e); over {
				return err
			}
			if e.Type == event.Approval && e.Decision == event.Pending {
				answer, reason := asker.ask(e)
				if reason != "" {
					_ = engine.Bots.Active().Submit(reason) // if it is refused, the denial stands without it
				}
				engine.Bots.Active().Decide(e.Approval, answer)
			}
		}
	}
}
