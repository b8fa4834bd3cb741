package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/rs/zerolog"

	"agentzero/agent/event"
	"agentzero/app"
	"agentzero/app/config"
	"agentzero/app/eval"
	"agentzero/app/home"
	"agentzero/app/models"
	"agentzero/ui/prefs"
)

type evalCmd struct {
	modelFlags
	Set         string   `enum:"all,tune,held,team,team-held" default:"all" help:"Which tasks: all, tune, held, team or team-held."`
	Only        []string `placeholder:"TASK" help:"Just these tasks, by name or by a glob such as 'git-*'."`
	Resume      string   `placeholder:"FILE" help:"Keep each task's result in this file, and skip those that are there."`
	Transcripts string   `placeholder:"DIR" help:"Write each task's events to this folder, as JSON lines."`
	List        bool     `help:"List the tasks, and run none."`
	NoReact     bool     `help:"Take Waiting away."`
	NoMemory    bool     `help:"Take the session memory away."`
	NoGrammar   bool     `help:"Take the grammar away."`
	Unconfined  bool     `help:"Where commands cannot be confined, run them with your own rights without asking."`
	Steps       bool     `help:"Show each run's steps on standard error."`
	JSON        bool     `help:"Print the report as JSON, and the table on standard error."`
	Files       []string `arg:"" optional:"" help:"Task files of your own, in place of the built-in tasks."`
}

func (cmd *evalCmd) Run(c *console) error {
	tasks, err := cmd.tasks()
	if err != nil {
		return usage(err)
	}
	if cmd.List {
		for _, t := range tasks {
			_, err = fmt.Fprintf(c.out, "%-28s %s  %s\n", plain(t.Name), t.Set, plain(t.Goal))
		}
		return err
	}
	harness := eval.Harness{NoMemory: cmd.NoMemory, NoGrammar: cmd.NoGrammar, Transcripts: cmd.Transcripts, Watch: func(event.Event) {}}
	if harness.Unconfined, err = cmd.consent(c); err != nil {
		return err
	}
	if harness.Exe, err = os.Executable(); err != nil {
		return err
	}
	if cmd.Steps {
		harness.Watch = (&steps{console: c}).describe
	}

	dirs, _ := home.Find() // nothing is stored
	settings, err := config.Open(dirs)
	if err == nil {
		err = settings.Override(func(s *prefs.Settings) {
			cmd.flags().Apply(s)
			s.Agent.ReAct = !cmd.NoReact
		})
	}
	if err != nil {
		return usage(err)
	}
	service := models.New(settings, dirs, zerolog.Nop())
	defer service.Close()
	harness.Host = app.Host{Store: settings, Models: service}
	provider, err := service.Provider(c.ctx)
	if err != nil {
		return err
	}
	info, err := provider.Describe(c.ctx)
	if err != nil {
		return err
	}
	return cmd.measure(c, harness, tasks, eval.Setup{Model: info.Model, ReAct: !cmd.NoReact, Memory: !cmd.NoMemory, Grammar: !cmd.NoGrammar})
}

func (cmd *evalCmd) tasks() ([]eval.Task, error) {
	tasks, err := eval.Load(cmd.Files)
	if err != nil {
		return nil, err
	}
	for _, name := range cmd.Only {
		if !slices.ContainsFunc(tasks, func(t eval.Task) bool { return t.Named(name) }) {
			return nil, fmt.Errorf(`there is no task %q: see "agentzero eval --list"`, name)
		}
	}
	tasks = slices.DeleteFunc(tasks, func(t eval.Task) bool {
		return cmd.Set != "all" && t.Set != cmd.Set || cmd.Only != nil && !slices.ContainsFunc(cmd.Only, t.Named)
	})
	if len(tasks) == 0 {
		return nil, errors.New("no task is in that set: leave --set out")
	}
	return tasks, nil
}

// consent reports whether the commands are to run unconfined.
func (cmd *evalCmd) consent(c *console) (bool, error) {
	why := eval.Confinement()
	if why == nil || cmd.Unconfined {
		return why != nil, nil
	}
	question := fmt.Sprintf("The model's commands cannot be confined: %v.\nRun them unattended, with your own rights? [y/N]: ", why)
	if asker := newAsker(c); asker.attended() && slices.Contains([]string{"y", "yes"}, strings.ToLower(asker.line(question))) {
		return true, nil
	}
	return false, fmt.Errorf("nothing was run, because %w: install it, or pass --unconfined", why)
}

func (cmd *evalCmd) measure(c *console, harness eval.Harness, tasks []eval.Task, setup eval.Setup) (err error) {
	if cmd.Transcripts != "" {
		if err := os.MkdirAll(cmd.Transcripts, 0o700); err != nil {
			return usage(fmt.Errorf("%w: give --transcripts a folder that can be written", err))
		}
	}
	var ledger *eval.Ledger
	if cmd.Resume != "" {
		if ledger, err = eval.OpenLedger(cmd.Resume, setup); err != nil {
			return usage(err)
		}
		defer ledger.Close()
	}
	table := c.out
	if cmd.JSON {
		table = c.err
	}
	row := func(text string) { _, _ = fmt.Fprintln(table, strings.TrimRight(plain(text), " ")) }
	row(eval.Header())
	report, warm := eval.Report{Setup: setup}, sync.OnceFunc(func() { harness.Warm(c.ctx) })
	for _, task := range tasks {
		result, kept := ledger.Find(task)
		if !kept {
			warm()
			if result, err = harness.Run(c.ctx, task); err != nil {
				return err
			}
			if err := ledger.Keep(task, result); err != nil {
				return err
			}
		}
		report.Add(result)
		row(result.Row())
	}
	for _, text := range report.Rows() {
		row(text)
	}
	if cmd.JSON {
		return printJSON(c.out, report)
	}
	return nil
}
