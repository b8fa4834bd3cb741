package ui

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"fyne.io/fyne/v2/widget"

	"agentzero/ui/words"
)

// listedWork is how many tabs and runs a dialog names.
const listedWork = 8

// leave closes the window, and first says what goes on without it.
func (w *Window) leave() {
	w.panes.sync()
	leave := func(string) error {
		w.save()
		w.deps.Link.Leave()
		w.app.Quit()
		return nil
	}
	work := w.work()
	if len(work) == 0 || w.deps.Link.Others() > 0 || w.deps.Link.Down() != nil {
		_ = leave("")
		return
	}
	w.dialogs.ask(question{
		title: words.T("Your work goes on"), yes: words.T("Close window"), do: leave,
		text:  words.T(`Open AgentZero again to see it. To end it all, choose Quit, or run "agentzero quit".`) + "\n\n" + listWork(work),
		aside: widget.NewButton(words.T("Quit"), w.end),
	})
}

// work names what is more than an idle shell.
func (w *Window) work() (lines []string) {
	for _, ws := range w.panes.workspaces {
		if w.talk.deckOf(ws.ID).Stoppable() {
			lines = append(lines, words.T("The run in %s", label.Fit(ws.Name, 260)))
		}
		for _, p := range w.panes.of(ws) {
			lines = p.appendWork(lines, p.info.AtWork())
		}
	}
	return lines
}

// appendWork adds a line for what the pane runs if that counts, and else for its background jobs, if it has any.
func (p *pane) appendWork(lines []string, counts bool) []string {
	if counts {
		return append(lines, p.info.Name+": "+label.Fit(cmp.Or(p.info.Running, p.mark().word), 260))
	}
	if jobs := p.tab.Background(); len(jobs) > 0 {
		return append(lines, p.info.Name+": "+label.Fit(strings.Join(jobs, ", "), 260))
	}
	return lines
}

func listWork(lines []string) string {
	if len(lines) > listedWork {
		lines = append(lines[:listedWork:listedWork], "…")
	}
	return strings.Join(lines, "\n")
}

// quit ends the engine too, and asks first if a tab is busy.
func (w *Window) quit() {
	panes := slices.SortedFunc(maps.Values(w.panes.byID), func(a, b *pane) int { return cmp.Compare(a.info.ID, b.info.ID) })
	w.tabs.confirmEnding(panes, words.T("Quit AgentZero?"), words.T("Quit"), w.end)
}

func (w *Window) end() {
	w.save()
	w.deps.Link.Quit()
	w.app.Quit()
}
