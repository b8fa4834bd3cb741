package cli

import (
	"errors"
	"fmt"
	"strings"

	"agentzero/agent/policy"
	"agentzero/agent/undo"
	"agentzero/app"
	"agentzero/app/home"
	"agentzero/app/journal"
)

type undoCmd struct {
	ID string `arg:"" optional:"" name:"run" help:"The run's id, or its first four characters or more. By default, the last run that changed files in this folder."`
}

func (cmd *undoCmd) Run(c *console) error {
	dirs, _ := home.Find() // a store that cannot be used speaks for itself
	store := app.OpenUndo(dirs)
	run := strings.TrimSpace(cmd.ID)
	if run == "" || strings.EqualFold(run, "last") {
		var ok bool
		if run, ok = store.Last("."); !ok {
			fmt.Fprintln(c.out, `Nothing to undo: no run is known to have changed files in this folder. For another folder's, give its id from "agentzero history".`)
			return nil
		}
	}
	plan, err := store.Plan(run)
	if errors.Is(err, undo.ErrNoRun) { // only a short id needs the journal
		j, _ := journal.Open(dirs.Journal)
		defer j.Close()
		if run, err = resolveRun(j, run); err == nil {
			plan, err = store.Plan(run)
		}
	}
	if errors.Is(err, undo.ErrNoRun) {
		return usage(fmt.Errorf(`%w: "agentzero history" lists the runs`, err))
	} else if err != nil {
		return err
	}
	fmt.Fprintf(c.out, "Run %s, in %s\n", policy.Visible(run), oneLine(plan.Root))

	if ask := newAsker(c); ask.attended() && len(plan.Restore)+len(plan.Remove) > 0 {
		// The question goes to standard error, so what it is about does too.
		shown := &console{out: c.err}
		shown.undoFiles("put back", "remove", "leave", undo.Outcome{Restored: plan.Restore, Removed: plan.Remove, LeftAlone: plan.LeftAlone})
		if answer := strings.ToLower(ask.line("Undo it? [y]es, [N]o: ")); answer != "y" && answer != "yes" {
			fmt.Fprintln(c.out, "Nothing was changed.")
			if c.ctx.Err() != nil {
				return c.ctx.Err()
			}
			return exitError{status: exitFailed}
		}
	}
	outcome, err := plan.Apply(c.ctx)
	if err != nil {
		return fmt.Errorf("nothing was changed: %w", err)
	}
	c.undoFiles("put back", "removed", "left alone", outcome)
	c.undoNotes(plan, outcome)
	if len(outcome.LeftAlone) > 0 || plan.Unfinished {
		return exitError{status: exitFailed}
	}
	return nil
}

func (c *console) undoFiles(restore, remove, leave string, o undo.Outcome) {
	for _, path := range o.Restored {
		fmt.Fprintf(c.out, "  %-10s  %s\n", restore, oneLine(path))
	}
	for _, path := range o.Removed {
		fmt.Fprintf(c.out, "  %-10s  %s\n", remove, oneLine(path))
	}
	for _, left := range o.LeftAlone {
		fmt.Fprintf(c.out, "  %-10s  %s: %s\n", leave, oneLine(left.Path), left.Why)
	}
}

func (c *console) undoNotes(plan *undo.Plan, o undo.Outcome) {
	if plan.Unfinished {
		fmt.Fprintln(c.out, "A step of this run was cut off, or is still running. What that step changed is not known, and stays.")
	}
	if plan.OldHead != "" {
		fmt.Fprintf(c.out, "The run moved git's HEAD, which undo does not move back. It was at %s.\n", oneLine(plan.OldHead))
	}
	switch {
	case o.ID != "":
		fmt.Fprintln(c.out, "Undo does not cover huge files, large ignored folders, git's own records, or anything outside this folder.")
		fmt.Fprintln(c.out, "To take this undo back: agentzero undo", o.ID)
	case len(o.LeftAlone) == 0 && !plan.Unfinished:
		fmt.Fprintln(c.out, `Nothing to undo: the files are already as they were before this run. For an earlier run, give its id from "agentzero history".`)
	default:
		fmt.Fprintln(c.out, `Nothing was changed. For an earlier run, give its id from "agentzero history".`)
	}
}

// oneLine keeps a file's name from passing for a further line, or moving the cursor.
func oneLine(name string) string {
	return strings.ReplaceAll(policy.Visible(name), "\n", `\n`)
}
