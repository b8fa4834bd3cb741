package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"golang.org/x/term"

	"agentzero/bridge/roster"
)

// workCmd has the worktrees of the running engine's workspaces.
type workCmd struct {
	List   workListCmd   `cmd:"" default:"withargs" help:"List the worktrees."`
	Open   workOpenCmd   `cmd:"" help:"Open a tab in a new worktree, on its own branch."`
	Diff   workDiffCmd   `cmd:"" help:"Print what a worktree has changed, committed or not."`
	Merge  workMergeCmd  `cmd:"" help:"Merge a worktree into the workspace's branch, by trial."`
	Remove workRemoveCmd `cmd:"" help:"Close a worktree's tabs and delete its folder. Its branch stays."`
}

type inWork struct {
	Tab string `arg:"" help:"The worktree's tab, branch or folder."`
}

type workListCmd struct{ scripted }

func (cmd *workListCmd) Run(c *console) error {
	works, err := cmd.window().Works(c.ctx)
	table := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	for _, w := range works {
		sum := fmt.Sprintf("+%d -%d", w.Added, w.Removed)
		if w.Missing {
			sum = "missing"
		}
		if cmd.JSON {
			err = printJSON(c.out, w)
		} else {
			_, err = fmt.Fprintln(table, plain(strings.Join([]string{cmp.Or(w.Tab, "-"), cmp.Or(w.Branch, "-"), sum, w.Dir}, "\t")))
		}
	}
	return errors.Join(err, table.Flush())
}

type workOpenCmd struct {
	scripted
	moderated
	Profile string `arg:"" optional:"" help:"An AI CLI, such as claude. By default a shell."`
	Name    string `help:"The tab's name, which its branch gets too."`
	Command string `help:"The command line to run, in place of a profile's."`
}

func (cmd *workOpenCmd) Run(c *console) error {
	w, err := cmd.window().OpenWork(c.ctx, cmd.whose(), roster.TabSpec{Profile: cmd.Profile, Name: cmd.Name, Command: cmd.Command})
	if err != nil {
		return err
	}
	return show(c, cmd.JSON, w, w.Tab)
}

type workDiffCmd struct{ inWork }

func (cmd *workDiffCmd) Run(c *console) error {
	diff, err := scripted{}.window().WorkDiff(c.ctx, cmd.Tab)
	if err != nil {
		return err
	}
	if out, ok := c.out.(*os.File); ok && term.IsTerminal(int(out.Fd())) {
		diff = []byte(plain(string(diff)))
	}
	_, err = c.out.Write(diff)
	return err
}

type workMergeCmd struct {
	scripted
	inWork
	Check   string `placeholder:"CMD" help:"A command that must pass on the result, before your branch is moved."`
	Message string `short:"m" help:"For the commit of what is not committed yet."`
}

func (cmd *workMergeCmd) Run(c *console) error {
	merged, err := cmd.window().Merge(c.ctx, moderated{}.whose(), cmd.Tab, cmd.Check, cmd.Message)
	switch {
	case err != nil:
		return err
	case merged.Merged:
		return show(c, cmd.JSON, merged, merged.Text)
	case cmd.JSON:
		return exitError{exitFailed, printJSON(c.out, merged)}
	}
	return errors.New(plain(merged.Text))
}

type workRemoveCmd struct {
	scripted
	inWork
	Force bool `short:"f" help:"Do not ask about work that is not merged. It is committed to the branch first."`
}

func (cmd *workRemoveCmd) Run(c *console) error {
	removed, err := cmd.window().RemoveWork(c.ctx, cmd.Tab, cmd.Force)
	if ask := newAsker(c); removed.Unmerged != "" && ask.attended() {
		fmt.Fprintln(c.err, plain(removed.Unmerged)+".")
		if answer := strings.ToLower(ask.line("Commit it to its branch, and remove the folder? [y]es, [N]o: ")); answer == "y" || answer == "yes" {
			removed, err = cmd.window().RemoveWork(c.ctx, cmd.Tab, true)
		}
	}
	if err != nil {
		return err
	} else if removed.Unmerged != "" {
		return fmt.Errorf("%s: merge it, or pass --force to keep it only on its branch", plain(removed.Unmerged))
	}
	return show(c, cmd.JSON, removed, "Removed. The branch "+removed.Branch+" is kept.")
}
