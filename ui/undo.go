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

func (a actions) Undo(run string)        { a.w.planUndo(run) }
func (a actions) Undone(run string) bool { return a.w.undone[run] != "" }

// undoLatest is for the last run on show that changed files.
func (w *Window) undoLatest() {
	if run := w.field.LastChanger(); run != "" {
		w.planUndo(run)
	} else {
		actions{w}.Hint(words.T("No run here has changed a file."))
	}
}

// planUndo shows what undoing a run would do or, if it is undone, what undoing that would.
func (w *Window) planUndo(run string) {
	if w.deck.Stoppable() {
		w.complain(errors.New(words.T("A run is going on, and may be changing the same files. Stop it first.")))
		return
	}
	title, yes, id := words.T("Undo this run's changes?"), words.T("Undo"), run
	if w.undone[run] != "" {
		title, yes, id = words.T("Bring this run's changes back?"), words.T("Undo the undo"), w.undone[run]
	}
	w.ask(question{title: title, text: words.T("Comparing the files…"), no: words.T("Cancel")})
	waiting := w.dialog
	go func() {
		plan, err := w.deps.Undo.Plan(id)
		fyne.Do(func() {
			switch {
			case w.dialog != waiting:
			case err != nil:
				w.complain(err)
			default:
				w.ask(w.undoQuestion(run, id, plan, question{title: title, yes: yes}))
			}
		})
	}()
}

func (w *Window) undoQuestion(run, id string, plan engine.Plan, q question) question {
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
		w.applyUndo(run, id)
		return nil
	}
	return q
}

// applyUndo goes on if its dialog is closed, and still says how it ended.
func (w *Window) applyUndo(run, id string) {
	w.ask(question{title: words.T("Putting the files back…")})
	go func() {
		out, err := w.deps.Undo.Apply(id)
		fyne.Do(func() {
			if w.complain(err); err == nil {
				w.showUndone(run, out)
			}
		})
	}()
}

func (w *Window) showUndone(run string, out engine.Undone) {
	var list undoList
	list.part(words.T("Restored"), look.Good, out.Restored)
	list.part(words.T("Removed"), look.Bad, out.Removed)
	list.leftAlone(out.LeftAlone)
	q := question{title: words.T("Undone"), detail: list.view()}
	switch {
	case out.ID == "":
		q.title = words.T("Nothing was put back")
	case w.undone[run] != "":
		q.title = words.T("The run's changes are back")
		delete(w.undone, run)
	default:
		w.undone[run] = out.ID
		q.aside = widget.NewButton(words.T("Undo the undo…"), func() { w.planUndo(run) })
	}
	w.field.Reword()
	w.ask(q)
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
	board := sketch.NewBoard(still{}, func(s *sketch.Sketch, _ fyne.Size) { s.Lines(edge, 0, row, lines) })
	scroll := container.NewVScroll(container.NewGridWrap(size, board))
	scroll.SetMinSize(fyne.NewSize(0, min(size.Height, tallest)))
	return scroll
}

// still is the frame of a board that has nothing to press.
type still struct{}

func (still) Hint(string) {}
func (still) Refocus()    {}
