package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"agentzero/agent/policy"
	"agentzero/app"
	"agentzero/app/remote"
	"agentzero/bridge/ipc"
)

// engineCmds start and end the engine, and do without a window what one would.
type engineCmds struct {
	Serve     serveCmd     `cmd:"" help:"Run the engine in the foreground, with no window."`
	Quit      quitCmd      `cmd:"" help:"End the engine and its tabs."`
	Open      openCmd      `cmd:"" help:"Open a folder as a workspace, with a shell."`
	Approvals approvalsCmd `cmd:"" help:"List the steps that wait for approval."`
	Approve   approveCmd   `cmd:"" help:"Run a step that waits."`
	Deny      denyCmd      `cmd:"" help:"Deny a step that waits."`
	Relay     relayCmd     `cmd:"" hidden:"" help:"Join standard input and output to the engine, for --host."`
	Tray      trayCmd      `cmd:"" hidden:"" help:"Show the tray icon and notifications while no window is open."`
}

type quitCmd struct{}

func (*quitCmd) Run(c *console) error { return scripted{}.window().Quit(c.ctx) }

type openCmd struct {
	scripted
	Dir string `arg:""`
}

func (cmd *openCmd) Run(c *console) error {
	dir, err := app.Folder(cmd.Dir)
	if err != nil {
		return usage(fmt.Errorf("there is no folder %q: create it first", cmd.Dir))
	}
	local := &remote.Local{Control: cmd.window(), Args: []string{"--dir=" + dir}}
	if err := local.Reach(c.ctx); err != nil {
		return err
	}
	opened, err := local.Control.Open(c.ctx, dir)
	if err != nil {
		return err
	}
	return show(c, cmd.JSON, opened, opened.Workspace)
}

type approvalsCmd struct{ scripted }

func (cmd *approvalsCmd) Run(c *console) error {
	waiting, err := cmd.window().Approvals(c.ctx)
	table := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	for _, a := range waiting {
		if cmd.JSON {
			err = printJSON(c.out, a)
			continue
		}
		// Every line of a step is shown, indented so that none can pass for another approval.
		lines := strings.Split(strings.TrimRight(a.Text+"\n"+a.Diff, "\n"), "\n")
		_, err = fmt.Fprintf(table, "%d\t%s\t%s\t%s\n", a.Approval, policy.Visible(a.Workspace), policy.Visible(a.Tab), policy.Visible(lines[0]))
		for _, line := range lines[1:] {
			_, err = fmt.Fprintf(table, "\t\t\t%s\n", policy.Visible(line))
		}
	}
	return errors.Join(err, table.Flush())
}

type decided struct {
	scripted
	Number int64 `arg:"" help:"As \"approvals\" lists it."`
}

func (d decided) decide(c *console, run bool) error {
	step, err := d.window().Decide(c.ctx, os.Getenv(ipc.EnvTab), d.Number, run)
	if err != nil {
		return err
	}
	return show(c, d.JSON, step, "")
}

type approveCmd struct{ decided }

func (cmd *approveCmd) Run(c *console) error { return cmd.decide(c, true) }

type denyCmd struct{ decided }

func (cmd *denyCmd) Run(c *console) error { return cmd.decide(c, false) }
