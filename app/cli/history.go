package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"agentzero/agent/event"
	"agentzero/agent/export"
	"agentzero/agent/policy"
	"agentzero/app"
	"agentzero/app/home"
	"agentzero/app/journal"
)

type historyCmd struct {
	List   historyListCmd   `cmd:"" default:"withargs" help:"List past runs, newest first. This is the default."`
	Show   historyShowCmd   `cmd:"" help:"Print a run's steps."`
	Export historyExportCmd `cmd:"" help:"Print a run as Markdown, with secrets masked."`
	Delete historyDeleteCmd `cmd:"" help:"Erase a run."`
}

type historyListCmd struct {
	Search string `placeholder:"WORDS" help:"Only runs whose goal, commands or answers have these words."`
	Limit  uint   `placeholder:"N" help:"At most this many runs."`
	JSON   bool   `help:"One JSON object for each run."`
}

func (cmd *historyListCmd) Run(c *console) error {
	return withJournal(c, func(j *journal.Journal, out io.Writer) error {
		runs, err := j.Runs(cmd.Search, int(cmd.Limit))
		switch {
		case err != nil:
			return err
		case cmd.JSON:
			return jsonLines(out, runs)
		case len(runs) == 0:
			fmt.Fprintln(c.err, "No runs found.")
		}
		for _, r := range runs {
			goal := policy.Visible(strings.Join(strings.Fields(r.Goal), " "))
			fmt.Fprintf(out, "%s  %s  %-11s  %.100s\n", r.ID, r.Started.Format("2006-01-02 15:04"), cmp.Or(string(r.Shortfall), string(r.Status)), goal)
		}
		return nil
	})
}

// pastRun is the argument of the commands that take one run.
type pastRun struct {
	ID string `arg:"" name:"run" help:"The run's id, its first four characters or more, or \"last\"."`
}

func (p pastRun) events(j *journal.Journal) ([]event.Event, error) {
	id := strings.TrimSpace(p.ID)
	if strings.EqualFold(id, "last") {
		if runs, err := j.Runs("", 1); err == nil && len(runs) == 1 {
			id = runs[0].ID
		}
	}
	id, err := resolveRun(j, id)
	if err != nil {
		return nil, err
	}
	events, err := j.Events(id)
	if errors.Is(err, journal.ErrNoRun) {
		return nil, usage(fmt.Errorf(`%w: "agentzero history" lists the runs`, err))
	}
	return events, err
}

func resolveRun(j *journal.Journal, short string) (string, error) {
	id, err := j.Resolve(short)
	if errors.Is(err, journal.ErrAmbiguous) {
		return "", usage(fmt.Errorf("%w: give more of the id", err))
	}
	return id, err
}

type historyShowCmd struct {
	pastRun
	JSON bool `help:"The run's events, one JSON object a line."`
}

func (cmd *historyShowCmd) Run(c *console) error {
	return withJournal(c, func(j *journal.Journal, out io.Writer) error {
		events, err := cmd.events(j)
		if err != nil {
			return err
		}
		if cmd.JSON {
			return jsonLines(out, events)
		}
		_, err = io.WriteString(out, export.Markdown(events))
		return err
	})
}

type historyExportCmd struct{ pastRun }

func (cmd *historyExportCmd) Run(c *console) error {
	return (&historyShowCmd{pastRun: cmd.pastRun}).Run(c)
}

type historyDeleteCmd struct{ pastRun }

func (cmd *historyDeleteCmd) Run(c *console) error {
	return withJournal(c, func(j *journal.Journal, _ io.Writer) error {
		events, err := cmd.events(j)
		if err != nil {
			return err
		}
		return j.Delete(events[0].Run)
	})
}

func withJournal(c *console, use func(*journal.Journal, io.Writer) error) error {
	// Only the journal matters here, and it speaks for itself.
	dirs, _ := home.Find()
	j, err := journal.Open(dirs.Journal)
	if err != nil {
		return errors.Join(err, j.Close())
	}
	defer j.Close()
	j.OnErase(func(runs []string) error { return app.EraseTraces(dirs, runs) })
	out := bufio.NewWriter(c.out)
	return errors.Join(use(j, out), out.Flush())
}

func jsonLines[T any](out io.Writer, values []T) error {
	for _, v := range values {
		if err := printJSON(out, v); err != nil {
			return err
		}
	}
	return nil
}
