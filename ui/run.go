package ui

import (
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"agentzero/agent/event"
	"agentzero/agent/export"
	"agentzero/agent/policy"
	"agentzero/bridge/job"
	"agentzero/ui/cards"
	"agentzero/ui/engine"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/term"
	"agentzero/ui/words"
)

// react follows an event of the workspace on show.
func (w *Window) react(e event.Event) {
	switch {
	case e.Type == event.Goal:
		w.setup, w.run = nil, w.deck.Run
		if w.past != nil {
			w.ShowLive()
		}
		w.field.ToEnd()
	case e.Type == event.Approval && e.Decision == event.Pending:
		if w.setup = nil; w.past != nil {
			w.ShowLive()
		}
	case e.Type == event.Approval && w.dialog != nil && w.dialog.approval == e.Approval:
		w.dismiss()
	case e.Type == event.Job && e.State == event.Open:
		w.follow(e.Tab)
	}
}

// follow shows the tab that has been given work, unless the user's keys go to a tab.
func (w *Window) follow(name string) {
	_, inTerminal := w.focus.(*term.View)
	if p := w.named(name); p != nil && !inTerminal && w.prompt.mode == modeAI {
		w.active[p.workspace] = p.info.ID
	}
}

// tick keeps the clocks going, and stops with the run: an idle window does nothing.
func (w *Window) tick() {
	if w.ticking || !w.deck.Run.Active() {
		return
	}
	w.ticking = true
	time.AfterFunc(time.Second, func() {
		fyne.Do(func() {
			w.ticking = false
			w.strip.Refresh()
			w.field.Refresh()
			w.tick()
		})
	})
}

func (w *Window) choose(choice cards.Choice) {
	if c := w.deck.Approval(); c != nil {
		if w.past != nil {
			w.ShowLive()
		}
		w.field.Choose(c, choice)
	}
}

// actions is the window as its boards and cards see it.
type actions struct{ w *Window }

var _ cards.Actions = actions{}

func (a actions) Refocus()                             { a.w.refocus() }
func (a actions) Skip(background bool)                 { a.w.bot().Skip(background) }
func (a actions) Stop()                                { a.w.bot().Cancel() }
func (a actions) Retry()                               { a.w.bot().Retry() }
func (a actions) Minutes(meeting []event.Event) string { return export.Minutes(meeting) }

func (a actions) Hint(text string) {
	a.w.hint = text
	a.w.statusBar.Refresh()
}

func (a actions) InView(run *cards.Run) {
	if run != a.w.run {
		a.w.run = run
		a.w.strip.Refresh()
	}
}

func (a actions) ChoiceKey(choice cards.Choice) (held, letter string) {
	k := a.w.command([...]commandID{
		cards.RunOnce: cmdApprove, cards.RunAlways: cmdAlways, cards.AllowPrograms: cmdAllowPrograms,
		cards.AllowEdits: cmdAllowEdits, cards.Edit: cmdEdit, cards.Deny: cmdDeny,
	}[choice]).key
	return strings.TrimSuffix(key{mod: k.mod}.String(), "+"), string(k.name)
}

func (a actions) Decide(e event.Event, choice cards.Choice) {
	bot := a.w.deps.Bots.Of(e.WorkspaceID)
	if choice != cards.Edit {
		bot.Decide(e.Approval, engine.Answer{
			Run: choice != cards.Deny, Always: choice == cards.RunAlways, Programs: choice == cards.AllowPrograms, Edits: choice == cards.AllowEdits,
		})
		return
	}
	// The editor cannot mark them, and what it shows must be what runs.
	var note string
	text := strings.Map(func(r rune) rune {
		if r == '\t' || policy.Visible(string(r)) == string(r) {
			return r
		}
		note = words.T("The characters that do not show have been taken out.")
		return -1
	}, e.Text)
	a.w.ask(question{
		title: words.T("Edit, then run in %s", e.Tab), yes: words.T("Run"), approval: e.Approval, danger: e.Destructive,
		text: note, input: &input{text: text, code: true},
		do: func(text string) error {
			bot.Decide(e.Approval, engine.Answer{Run: true, Text: text})
			return nil
		},
	})
}

func (a actions) Show(tab string, id int64) {
	p := a.w.named(tab)
	if p == nil {
		a.Hint(words.T("There is no tab named %s now.", tab))
		return
	}
	a.w.enter(p)
	if start, ok := p.tab.JobStart(job.ID(id)); ok {
		p.view.ScrollTo(start)
	}
}

func (a actions) Interrupt(tabs []string) {
	for _, name := range tabs {
		if p := a.w.named(name); p != nil {
			p.tab.Interrupt()
		}
	}
}

func (a actions) SaveMinutes(meeting []event.Event) {
	a.w.SaveFile("minutes-"+meeting[0].Time.Local().Format("2006-01-02-1504")+".md", export.Minutes(meeting))
}

// DrawEmpty teaches what the cards are for, with goals to try.
func (a actions) DrawEmpty(s *sketch.Sketch, size fyne.Size) {
	const edge, row = 24, 36
	var page sketch.Sketch
	width := size.Width - 2*edge
	y := page.Paragraph(edge, 0, width, words.T("What shall we do?"), sketch.Style{Size: 22, Bold: true, Color: look.Text}) + 4
	y += page.Paragraph(edge, y, width, words.T("Give a goal below. The model runs commands in your tabs, sleeps until they end, and shows each step here as a card."),
		sketch.Style{Size: look.Body, Color: look.Muted}) + 18
	for _, goal := range []string{
		words.T("Run the tests and tell me what failed"),
		words.T("What changed in this folder today?"),
		words.T("Find the five largest files here"),
	} {
		r := sketch.R(edge, y, width, row)
		page.Fill(r, look.Surface, 7)
		page.Icon(sketch.R(edge, y, row, row), 15, sketch.Flag, look.Acting)
		page.Text(sketch.R(edge+row, y, width-row-8, row), goal, label)
		page.Spot(sketch.Spot{Rect: r, Tap: func() { a.w.Suggest(goal) }})
		y += row + 6
	}
	s.Add(&page, 0, float32(int(max(size.Height-y, 0)/2)), size.Height)
}
