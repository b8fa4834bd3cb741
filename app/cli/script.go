package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"agentzero/agent/event"
	"agentzero/app/control"
	"agentzero/app/home"
	"agentzero/bridge/ipc"
)

// scriptCmds drive the running engine.
type scriptCmds struct {
	Tabs tabsCmd `cmd:"" help:"List the tabs."`
	Send sendCmd `cmd:"" help:"Give a tab a command, or a peer a prompt."`
	Read readCmd `cmd:"" help:"Print a tab's last lines."`
	Key  keyCmd  `cmd:"" help:"Press a key in a tab."`
	Wait waitCmd `cmd:"" help:"Wait for a tab's job, or for the run, and print its result."`
	Ask  askCmd  `cmd:"" help:"Give a workspace's moderator a goal, and print its answer."`
	Stop stopCmd `cmd:"" help:"Stop a workspace's run, as Esc does."`
	Work workCmd `cmd:"" help:"List, open, compare, merge and remove worktrees."`
}

type scripted struct {
	JSON bool `help:"Print JSON, an object a line."`
}

func (scripted) window() control.Client {
	dirs, _ := home.Find() // the engine has the same stand-ins
	return control.Dial(dirs.Run)
}

// moderated is the flag of the commands that address a moderator.
type moderated struct {
	Workspace string `placeholder:"NAME" help:"Whose moderator. By default that of the tab this is run in, else of the workspace in view."`
}

func (m moderated) whose() control.Whose {
	return control.Whose{Workspace: m.Workspace, InTab: os.Getenv(ipc.EnvTab)}
}

// show prints a value as JSON, or else its text.
func show[T any](c *console, asJSON bool, value T, text string) error {
	if asJSON {
		return printJSON(c.out, value)
	}
	if text == "" {
		return nil
	}
	_, err := fmt.Fprintln(c.out, plain(text))
	return err
}

type tabsCmd struct{ scripted }

func (cmd *tabsCmd) Run(c *console) error {
	tabs, err := cmd.window().Tabs(c.ctx)
	table := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	for _, t := range tabs {
		if cmd.JSON {
			err = printJSON(c.out, t)
		} else {
			_, err = fmt.Fprintln(table, plain(strings.Join([]string{t.Name, t.Kind, t.State, t.Workspace, t.Dir}, "\t")))
		}
	}
	return errors.Join(err, table.Flush())
}

type sendCmd struct {
	scripted
	Wait bool     `help:"Wait for the job, and print its result."`
	Tab  string   `arg:""`
	Text []string `arg:"" help:"Quote it, or put -- before it."`
}

func (cmd *sendCmd) Run(c *console) error {
	sent, err := cmd.window().Send(c.ctx, cmd.Tab, strings.Join(cmd.Text, " "))
	if err != nil {
		return err
	}
	if cmd.Wait {
		return (&waitCmd{scripted: cmd.scripted, Job: sent.Job}).Run(c)
	}
	return show(c, cmd.JSON, sent, fmt.Sprint(sent.Job))
}

type readCmd struct {
	scripted
	Lines int    `default:"40" help:"How many."`
	Tab   string `arg:""`
}

func (cmd *readCmd) Run(c *console) error {
	if cmd.Lines < 1 {
		return usage(errors.New("--lines must be 1 or more"))
	}
	screen, err := cmd.window().Read(c.ctx, cmd.Tab, cmd.Lines)
	if err != nil {
		return err
	}
	return show(c, cmd.JSON, screen, screen.Text)
}

type keyCmd struct {
	scripted
	Text string `help:"Text to type before the key."`
	Tab  string `arg:""`
	Key  string `arg:"" optional:"" help:"Such as enter, ctrl+c, esc, up or y."`
}

func (cmd *keyCmd) Run(c *console) error {
	if cmd.Key == "" && cmd.Text == "" {
		return usage(errors.New("there is nothing to press: give a key, or --text"))
	}
	sent, err := cmd.window().Key(c.ctx, cmd.Tab, cmd.Key, cmd.Text)
	if err != nil {
		return err
	}
	return show(c, cmd.JSON, sent, "")
}

type waitCmd struct {
	scripted
	moderated
	Job     int64         `help:"The job that send printed."`
	Timeout time.Duration `help:"Give up after this long, with status 3."`
	Tab     string        `arg:"" optional:"" help:"With none, wait for the moderator's run."`
}

func (cmd *waitCmd) Run(c *console) error {
	if cmd.Workspace != "" && (cmd.Tab != "" || cmd.Job != 0) {
		return usage(errors.New("--workspace is for its moderator's run: leave it out to wait for a tab or a job"))
	}
	ctx := c.ctx
	if cmd.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, cmd.Timeout)
		defer cancel()
	}
	end, err := cmd.window().Wait(ctx, cmd.whose(), cmd.Tab, cmd.Job)
	if errors.Is(err, context.DeadlineExceeded) {
		return exitError{exitStopped, fmt.Errorf("it is still running after %s: wait again, or read the tab", cmd.Timeout)}
	}
	if err == nil {
		err = show(c, cmd.JSON, end, end.Summary)
	}
	switch {
	case err != nil:
		return err
	case end.Type == event.End:
		return statusError(end.Status)
	case end.Failed:
		return exitError{status: exitFailed}
	}
	return nil
}

type askCmd struct {
	scripted
	moderated
	Goal []string `arg:""`
}

func (cmd *askCmd) Run(c *console) error {
	whose, shown := cmd.whose(), &steps{console: c, json: cmd.JSON}
	err := cmd.window().Ask(c.ctx, whose, strings.Join(cmd.Goal, " "), func(e event.Event) (bool, error) {
		whose.Run = e.Run // by the time of a Ctrl+C, another workspace may be in view
		return shown.show(e)
	})
	if c.ctx.Err() != nil {
		_, _ = cmd.window().Stop(context.WithoutCancel(c.ctx), whose) // Ctrl+C is the outcome either way
	}
	return err
}

type stopCmd struct {
	scripted
	moderated
}

func (cmd *stopCmd) Run(c *console) error {
	stopped, err := cmd.window().Stop(c.ctx, cmd.whose())
	if err != nil {
		return err
	}
	return show(c, cmd.JSON, stopped, "")
}
