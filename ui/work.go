package ui

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"agentzero/agent/export"
	"agentzero/bridge/roster"
	"agentzero/bridge/worktree"
	"agentzero/ui/engine"
	"agentzero/ui/look"
	"agentzero/ui/review"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

// reviewer opens and removes worktrees, and is the review page's host.
type reviewer struct {
	actions
	page  *review.Page
	check string // that the user last gave
}

func newReviewer(w *Window) *reviewer {
	r := &reviewer{actions: actions{w}}
	r.page = review.New(r)
	return r
}

// inBackground keeps git off the UI goroutine. Then is called only if all went well.
func (r *reviewer) inBackground(work func() error, then func()) {
	go func() {
		err := work()
		fyne.Do(func() {
			if r.w.dialogs.complain(err); err == nil {
				then()
			}
		})
	}()
}

// offerWorktree asks what is to run in a new one, and lists those that were left.
func (r *reviewer) offerWorktree() {
	item := func(name, profile string) command {
		return command{name: name, run: func() {
			r.Hint(words.T("Making the worktree…"))
			r.w.tabs.start(roster.TabSpec{Profile: profile, Worktree: true}, func(p *pane) {
				r.Hint(words.T("The worktree starts at your last commit, without what is uncommitted."))
				r.w.panes.enter(p)
			})
		}}
	}
	var clis []engine.CLI
	var vacant []roster.Work
	workspace := r.w.panes.workspace().ID
	r.inBackground(func() error {
		clis, vacant = r.w.deps.Stage.Installed(), r.w.deps.Work.Vacant(workspace)
		return nil
	}, func() {
		items := []command{{name: words.T("In a new worktree")}}
		for _, cli := range clis {
			items = append(items, item(cli.Label, cli.Name))
		}
		if items = append(items, item(words.T("A shell"), roster.ShellProfile)); vacant != nil {
			items = append(items, command{name: words.T("A shell in one that has no tab")})
		}
		for _, work := range vacant {
			items = append(items, command{name: work.Branch, run: func() { r.w.tabs.open(roster.TabSpec{Dir: work.Dir}) }})
		}
		r.w.dialogs.popUp(r.w.tabs.Position().AddXY(inset, barHeight), items...)
	})
}

// menu is what a tab's own offers for its worktree.
func (r *reviewer) menu(p *pane) []command {
	if p.info.Work.Dir == "" {
		return nil
	}
	show := r.w.command(cmdReview)
	return []command{
		{name: show.name, key: show.key, run: func() { r.open(review.Subject{Tab: p.info}) }},
		{name: r.w.command(cmdRemoveWorktree).name, run: func() { r.remove(p) }},
	}
}

// toggle reviews the active tab's worktree, or else another that has changes, or else the last run that had any.
func (r *reviewer) toggle() {
	if r.w.pages.shown == ReviewPage {
		r.Close()
		return
	}
	for _, p := range append([]*pane{r.w.panes.current()}, r.w.panes.of(r.w.panes.workspace())...) {
		if p != nil && p.info.Work.Dir != "" && (p == r.w.panes.current() || p.info.Work.Files > 0) {
			r.open(review.Subject{Tab: p.info})
			return
		}
	}
	if run := r.w.talk.field.LastChanger(); run != "" {
		r.Review(run)
	} else {
		r.Hint(words.T("No worktree or run here has changed a file."))
	}
}

func (a actions) Review(run string) { a.w.review.open(review.Subject{Run: run}) }

func (r *reviewer) open(s review.Subject) {
	r.page.Open(s)
	r.w.pages.open(ReviewPage)
	r.w.statusBar.Refresh() // Esc now closes the page, and leaves a run alone
}

// follow is called on each redraw.
func (r *reviewer) follow() {
	if r.w.pages.shown == ReviewPage {
		r.page.Follow(r.w.panes.workspace().Tabs)
	}
}

func (r *reviewer) Close() { r.w.pages.open(NoPage) }

func (r *reviewer) Changes(s review.Subject, done func([]roster.FileChange, error)) {
	read := r.w.deps.Work.Changes
	if s.Run != "" {
		read = r.w.deps.Work.RunChanges
	}
	go func() {
		files, err := read(cmp.Or(s.Run, s.Tab.Work.Dir))
		fyne.Do(func() { done(files, err) })
	}()
}

// aside is a dialog's button that closes it first.
func (r *reviewer) aside(label string, do func()) *widget.Button {
	return widget.NewButton(label, func() {
		r.w.dialogs.dismiss()
		do()
	})
}

func (r *reviewer) AskComment(where, text string, done func(string)) {
	q := question{title: words.T("Comment on %s", export.OneLine(where)), yes: words.T("Keep"), input: &input{text: text}, do: func(text string) error {
		done(strings.TrimSpace(text))
		return nil
	}}
	if text != "" {
		q.aside = r.aside(words.T("Delete the comment"), func() { done("") })
	}
	r.w.dialogs.ask(q)
}

func (r *reviewer) Send(to roster.Tab, prompt string, sent func()) {
	r.inBackground(func() error { return r.w.deps.Work.Prompt(to.ID, prompt) }, sent)
}

func (r *reviewer) Discard(in roster.Tab, file roster.FileChange) {
	paths := []string{file.Path}
	if file.From != "" {
		paths = append(paths, file.From)
	}
	r.w.dialogs.ask(question{
		title: words.T("Discard the changes to %s?", export.OneLine(file.Path)), yes: words.T("Discard"), danger: true,
		text: words.T("Git keeps what the file holds now, under refs/agentzero/discarded."),
		do: func(string) error {
			r.inBackground(func() error { return r.w.deps.Work.Discard(in.Work.Dir, paths) }, func() {})
			return nil
		},
	})
}

func (r *reviewer) Merge(from roster.Tab, land bool) {
	run := func(check string) error {
		r.check = cmp.Or(check, r.check)
		r.inBackground(func() error { return r.w.deps.Work.Merge(from.Work.Dir, check, land) }, r.w.talk.field.ToEnd)
		return nil
	}
	q := question{
		title: words.T("Check the work of %s", from.Name), yes: words.T("Run"), do: run,
		text: words.T("This command runs on a copy that has both the work and your branch."),
	}
	if land {
		q.title, q.yes = words.T("Merge %s into your branch?", cmp.Or(from.Work.Branch, from.Name)), words.T("Check and merge")
		q.aside = r.aside(words.T("Merge with no check"), func() { _ = run("") })
	}
	check := cmp.Or(from.Work.Check.Command, r.check)
	r.inBackground(func() error {
		if check == "" {
			check = r.w.deps.Work.ProjectCheck(from.Work.Dir)
		}
		return nil
	}, func() {
		q.input = &input{text: check, placeholder: "make test"}
		r.w.dialogs.ask(q)
	})
}

// remove asks again if the engine finds work that the tab had not shown yet.
func (r *reviewer) remove(p *pane) {
	if p.info.Work.Dir == "" {
		r.Hint(words.T("This tab has no worktree."))
		return
	}
	r.askRemoval(p.info, p.info.Work.Files > 0)
}

func (r *reviewer) askRemoval(t roster.Tab, unmerged bool) {
	q := question{
		title: words.T("Remove the worktree of %s?", t.Name), yes: words.T("Remove"), danger: unmerged,
		text: words.T("Its tabs close, and its folder is deleted with its ignored files. Its branch stays."),
	}
	if unmerged {
		q.text = words.T("It holds work that is not merged. That is first committed to its branch.") + "\n\n" + q.text
	}
	q.do = func(string) error {
		go func() {
			branch, err := r.w.deps.Work.Remove(t.Work.Dir, unmerged)
			fyne.Do(func() {
				if errors.Is(err, worktree.ErrUnmerged) {
					r.askRemoval(t, true)
				} else if r.w.dialogs.complain(err); err == nil {
					r.Hint(words.T("The branch %s is kept.", branch))
				}
			})
		}()
		return nil
	}
	r.w.dialogs.ask(q)
}

// workLabel is a worktree's branch and its counts, under its tab's name.
func workLabel(work roster.Work) (spans []sketch.Span) {
	st := sketch.Style{Size: 10, Color: look.Muted}
	if work.Missing {
		return []sketch.Span{{Text: words.T("worktree removed"), Style: st.In(look.Bad)}}
	}
	if work.Added > 0 || work.Files > 0 && work.Removed == 0 {
		spans = append(spans, sketch.Span{Text: fmt.Sprint("+", work.Added), Style: st.In(look.Good)})
	}
	if work.Removed > 0 {
		spans = append(spans, sketch.Span{Text: fmt.Sprint("−", work.Removed), Style: st.In(look.Bad)})
	}
	return append(spans, sketch.Span{Text: work.Branch, Style: st})
}

// drawWork puts that label in the lower part of a tab's place, and returns what is left for its name.
func drawWork(s *sketch.Sketch, work roster.Work, r sketch.Rect) sketch.Rect {
	if work.Dir == "" {
		return r
	}
	under := sketch.R(r.X, r.H-17, r.W, 13)
	for _, span := range workLabel(work) {
		taken := s.Text(under, span.Text, span.Style) + 4
		under.X, under.W = under.X+taken, under.W-taken
	}
	return sketch.R(r.X, 3, r.W, r.H-18)
}
