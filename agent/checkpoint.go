package agent

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentzero/agent/folder"
	"agentzero/agent/ledger"
	"agentzero/agent/react"
	"agentzero/agent/secret"
	"agentzero/agent/tools"
	"agentzero/agent/undo"
	"agentzero/bridge/job"
)

// checkpointWait is how long a signal may hold the bot up while a folder is looked at. After that it comes in later.
const checkpointWait = 200 * time.Millisecond

// checkpoint spans one step that is not plain reading.
type checkpoint struct {
	step *undo.Step    // nil where none could be taken
	work func() string // describes the worktree, for a step whose changes are there
	held bool          // by a job, whose end is the step's
	jobs int           // that are open; only the bot's goroutine counts them
}

// covered is the folder of which checkpoints are taken: the workspace or, if that is too large, the one that the work is in.
func (s site) covered(store *undo.Store, intent tools.Intent) (dir string, err error) {
	if intent.Worktree != "" {
		return intent.Worktree, store.Check(intent.Worktree)
	}
	if err = store.Check(s.workspace); err != nil && s.root != s.workspace {
		return s.root, store.Check(s.root)
	}
	return s.workspace, err
}

func (a *acting) begin(settings Settings, intent tools.Intent) *checkpoint {
	switch {
	case intent.Elsewhere && intent.Worktree != "":
		return &checkpoint{work: func() string { return a.bot.describeWork(context.Background(), intent.Worktree) }}
	case intent.Elsewhere:
		return nil
	case settings.Undo == nil:
		return &checkpoint{}
	}
	dir := a.workspace
	if a.root != a.workspace || intent.Worktree != "" {
		dir, _ = a.covered(settings.Undo, intent)
	}
	var also []string
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		for _, touched := range intent.Touches {
			if rel, err := filepath.Rel(resolved, touched); err == nil && filepath.IsLocal(rel) {
				also = append(also, filepath.ToSlash(rel))
			}
		}
	}
	step, err := settings.Undo.Begin(a.ctx, a.Run, dir, also)
	if err != nil {
		a.bot.log.Info().Err(err).Msg("checkpoint") // the approval card has said so
	}
	return &checkpoint{step: step}
}

// hold has a job's end be that of its step.
func (b *Bot) hold(id job.ID, c *checkpoint) {
	if c != nil {
		b.checkpoints[id] = c
		c.jobs++
		c.held = true
	}
}

// describeWork is empty for a tab that has no worktree.
func (b *Bot) describeWork(ctx context.Context, name string) string {
	work, err := b.stage.Work(ctx, name)
	if err != nil {
		return ""
	}
	b.stage.Refresh(ctx, work)
	files, err := work.Changes(ctx)
	if err != nil {
		return fmt.Sprintf("Its worktree cannot be read: %v.", err)
	}
	return tools.DescribeWork(files)
}

func (c *checkpoint) end() ledger.Changes {
	if c.work != nil {
		return ledger.Changes{Text: c.work()}
	}
	unknown := ledger.Changes{Blind: true, Text: "It is not known which files changed."}
	if c.step == nil {
		return unknown
	}
	found, err := c.step.End(context.Background())
	if err != nil {
		return unknown
	}
	var changes ledger.Changes
	var sentences []string
	for i, paths := range [][]string{found.Changed, found.Added, found.Removed} {
		// A cache that a run of the tests leaves behind is no work of the model's.
		if i < 2 {
			paths = folder.Keep(paths, func(p string) bool {
				return !slices.Contains(found.Uncovered, p) || !strings.Contains(path.Base(p), "cache")
			})
		}
		if len(paths) > 0 {
			changes.Files = append(changes.Files, paths...)
			sentences = append(sentences, []string{"Changed", "Added", "Removed"}[i]+": "+folder.List(paths, 8)+".")
		}
	}
	if changes.Text = strings.Join(sentences, " "); changes.Text == "" && found.OldHead != "" {
		changes.Text = "Git's HEAD moved. No other file changed."
	} else if changes.Text == "" {
		changes.Text = "No file changed."
	}
	return changes
}

// signal takes a tab's news to the machine, with its secrets masked and, if it ends a step, with what that changed.
func (b *Bot) signal(s job.Signal) {
	defer b.survive()
	if held, late := b.late[s.Job]; late {
		b.late[s.Job] = append(held, s)
		return
	}
	if !b.scripted[s.Job] {
		secrets := secret.In(b.dir)
		s.Summary, s.Detail, s.Why = secrets.Mask(s.Summary), secrets.Mask(s.Detail), s.Why.Masked(secrets.Mask)
	}
	if s.Kind == job.StrayDone && !slices.Contains(tools.Names(b.look(b.site.place).Tabs), s.Tab) {
		s.Kind = job.Message // it is another workspace's, so it only makes a card
	}
	c := b.release(s)
	if c == nil {
		b.step(react.FromTab(s, ledger.Changes{}))
		return
	}
	ended := make(chan ledger.Changes, 1)
	b.spawn(func() { ended <- c.end() })
	select {
	case changes := <-ended:
		b.step(react.FromTab(s, changes))
	case <-time.After(checkpointWait):
		b.late[s.Job] = nil
		b.spawn(func() { b.inbox.Put(examined{s, <-ended}) })
	}
}

// release returns the checkpoint of the step that a signal ends. A server's step ends once it has settled: what changes later may be the user's.
func (b *Bot) release(s job.Signal) *checkpoint {
	c := b.checkpoints[s.Job]
	if c == nil || s.Kind != job.Ended && s.Kind != job.Settled {
		return nil
	}
	delete(b.checkpoints, s.Job)
	if c.jobs--; c.jobs > 0 {
		return nil
	}
	return c
}

// examined is a signal whose checkpoint took long. Those of its job that came meanwhile follow it.
type examined struct {
	job.Signal
	changes ledger.Changes
}

func (e examined) deliver(b *Bot) {
	held := b.late[e.Job]
	delete(b.late, e.Job)
	b.step(react.FromTab(e.Signal, e.changes))
	for _, s := range held {
		b.signal(s)
	}
}
