package ui

import (
	"errors"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"agentzero/agent/export"
	"agentzero/ui/engine"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

// listedPaths is how many paths a part of the undo dialog names.
const listedPaths = 200

// undoer takes the user through an undo.
type undoer struct {
	w      *Window
	undone map[string]string // a run that was undone here, and the id of that undo
}

func (a actions) Undo(run string)        { a.w.undo.plan(run) }
func (a actions) Undone(run string) bool { return a.w.undo.undone[run] != "" }

// latest is for the last run on show that changed files.
func (u *undoer) latest() {
	if run := u.w.talk.field.LastChanger(); run != "" {
		u.plan(run)
	} else {
		actions{u.w}.Hint(words.T("No run here has changed a file."))
	}
}

// plan shows what undoing a run would do or, if it is undone, what undoing that would.
func (u *undoer) plan(run string) {
	if u.w.talk.deck.Stoppable() {
		u.w.dialogs.complain(errors.New(words.T("A run is going on, and may be changing the same files. Stop it first.")))
		return
	}
	title, yes, id := words.T("Undo this run's changes?"), words.T("Undo"), run
	if u.undone[run] != "" {
		title, yes, id = words.T("Bring this run's changes back?"), words.T("Undo the undo"), u.undone[run]
	}
	u.w.dialogs.ask(question{title: title, text: words.T("Comparing the files…"), no: words.T("Cancel")})
	waiting := u.w.dialogs.top
	go func() {
		plan, err := u.w.deps.Undo.Plan(id)
		fyne.Do(func() {
			switch {
			case u.w.dialogs.top != waiting:
			case err != nil:
				u.w.dialogs.complain(err)
			default:
				u.w.dialogs.ask(u.question(run, id, plan, question{title: title, yes: yes}))
			}
		})
	}()
}

func (u *undoer) question(run, id string, plan engine.Plan, q question) question {
	var list undoList
	list.part(words.T("Put back"), look.Good, plan.Restore)
	list.part(words.T("To be removed"), look.Bad, plan.Remove)
	list.leftAlone(plan.LeftAlone)
	if plan.OldHead != "" {
		list.note(words.T("Commits stay as they are. Before the run, git's HEAD was %s.", plan.OldHead))
	}
	if plan.Unfinished {
		list.note(words.T("A step was cut off or still runs. What it changed is not known, and stays."))
	}
	q.detail = list.view()
	q.text = words.T("Undo covers only %s, less its huge files, ignored folders and git's own records.", export.OneLine(plan.Root))
	if len(plan.Restore)+len(plan.Remove) == 0 {
		q.title, q.yes = words.T("There is nothing to put back"), ""
	}
	q.do = func(string) error {
		u.apply(run, id)
		return nil
	}
	return q
}

// apply goes on if its dialog is closed, and still says how it ended.
func (u *undoer) apply(run, id string) {
	u.w.dialogs.ask(question{title: words.T("Putting the files back…")})
	go func() {
		out, err := u.w.deps.Undo.Apply(id)
		fyne.Do(func() {
			if u.w.dialogs.complain(err); err == nil {
				u.showOutcome(run, out)
			}
		})
	}()
}

func (u *undoer) showOutcome(run string, out engine.Undone) {
	var list undoList
	list.part(words.T("Restored"), look.Good, out.Restored)
	list.part(words.T("Removed"), look.Bad, out.Removed)
	list.leftAlone(out.LeftAlone)
	q := question{title: words.T("Undone"), detail: list.view()}
	switch {
	case out.ID == "":
		q.title = words.T("Nothing was put back")
	case u.undone[run] != "":
		q.title = words.T("The run's changes are back")
		delete(u.undone, run)
	default:
		u.undone[run] = out.ID
		q.aside = widget.NewButton(words.T("Undo the undo…"), func() { u.plan(run) })
	}
	u.w.talk.field.Reword()
	u.w.dialogs.ask(q)
}

// undoList is the paths of an undo, under their headings.
type undoList []sketch.Span

func (l *undoList) part(heading string, hue fyne.ThemeColorName, paths []string) {
	spans := make([]sketch.Span, 0, len(paths))
	for _, path := range paths {
		spans = append(spans, sketch.Span{Text: export.OneLine(path) + "\n", Style: sketch.Style{Size: 13, Mono: true, Color: look.Text}})
		if len(spans) == listedPaths && len(paths) > listedPaths {
			spans = append(spans, sketch.Span{Text: words.T("and %d more", len(paths)-listedPaths) + "\n", Style: caption})
			break
		}
	}
	if len(spans) > 0 {
		*l = slices.Concat(*l, undoList{{Text: heading + "\n", Style: bold.In(hue)}}, spans, undoList{{Text: "\n"}})
	}
}

func (l *undoList) leftAlone(left []engine.Left) {
	var reasons []string
	paths := map[string][]string{}
	for _, one := range left {
		why := words.Say(one.Why)
		if paths[why] == nil {
			reasons = append(reasons, why)
		}
		paths[why] = append(paths[why], one.Path)
	}
	for _, why := range reasons {
		l.part(words.T("Left alone: %s", why), look.Waiting, paths[why])
	}
}

func (l *undoList) note(text string) {
	*l = append(*l, sketch.Span{Text: text + "\n", Style: label.In(look.Waiting)}, sketch.Span{Text: "\n"})
}

// view scrolls where the list is long, and is nil for an empty one.
func (l undoList) view() fyne.CanvasObject {
	const row, edge, tallest = 19, 8, 228
	if len(l) == 0 {
		return nil
	}
	lines := sketch.Wrap(l[:len(l)-1], wideDialog-10*edge, false)
	size := fyne.NewSize(wideDialog-8*edge, float32(len(lines))*row)
	board := sketch.NewBoard(sketch.Still{}, func(s *sketch.Sketch, _ fyne.Size) { s.Lines(edge, 0, row, lines) })
	scroll := container.NewVScroll(container.NewGridWrap(size, board))
	scroll.SetMinSize(fyne.NewSize(0, min(size.Height, tallest)))
	return scroll
}
