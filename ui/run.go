package ui

import (
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"agentzero/agent/event"
	"agentzero/agent/export"
	"agentzero/bridge/editor"
	"agentzero/bridge/job"
	"agentzero/ui/cards"
	"agentzero/ui/engine"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

// react follows an event of the workspace on show.
func (cv *conversations) react(e event.Event) {
	switch {
	case e.Type == event.Goal:
		cv.w.pages.setup, cv.run = nil, cv.deck.Run
		if cv.past != nil {
			cv.showLive()
		}
		cv.field.ToEnd()
	case e.Type == event.Approval && e.Decision == event.Pending:
		if cv.w.pages.setup = nil; cv.past != nil {
			cv.showLive()
		}
	case e.Type == event.Approval && cv.w.dialogs.top != nil && cv.w.dialogs.top.approval == e.Approval:
		cv.w.dialogs.dismiss()
	case e.Type == event.Job && e.State == event.Open:
		if e.Peer && e.Text == "" { // it has just been opened
			cv.w.panes.seat(e.Tab)
		}
		cv.w.panes.follow(e.Tab)
	}
}

// tick keeps the clocks going, and stops with the run: an idle window does nothing.
func (cv *conversations) tick() {
	if cv.ticking || !cv.deck.Run.Active() {
		return
	}
	cv.ticking = true
	time.AfterFunc(time.Second, func() {
		fyne.Do(func() {
			cv.ticking = false
			cv.strip.Refresh()
			cv.field.Refresh()
			cv.tick()
		})
	})
}

func (cv *conversations) choose(choice cards.Choice) {
	if c := cv.deck.Approval(); c != nil {
		if cv.past != nil {
			cv.showLive()
		}
		cv.field.Choose(c, choice)
	}
}

// actions is the window as its boards and cards see it.
type actions struct{ w *Window }

var _ cards.Actions = actions{}

func (a actions) Refocus()                             { a.w.refocus() }
func (a actions) Skip(background bool)                 { a.w.talk.bot().Skip(background) }
func (a actions) Stop()                                { a.w.talk.bot().Cancel() }
func (a actions) Retry()                               { a.w.talk.bot().Retry() }
func (a actions) Minutes(meeting []event.Event) string { return export.Minutes(meeting) }

func (a actions) Hint(text string) {
	a.w.statusBar.hint = text
	a.w.statusBar.Refresh()
}

func (a actions) InView(run *cards.Run) {
	if run != a.w.talk.run {
		a.w.talk.run = run
		a.w.talk.strip.Refresh()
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
	text, note := shownOnly(e.Text)
	a.w.dialogs.ask(question{
		title: words.T("Edit, then run in %s", e.Tab), yes: words.T("Run"), approval: e.Approval, danger: e.Destructive,
		text: note, input: &input{text: text, code: true},
		do: func(text string) error {
			bot.Decide(e.Approval, engine.Answer{Run: true, Text: text})
			return nil
		},
	})
}

func (a actions) Show(tab string, id int64) {
	p := a.w.panes.named(tab)
	if p == nil {
		a.Hint(words.T("There is no tab named %s now.", tab))
		return
	}
	a.w.panes.enter(p)
	if start, ok := p.tab.JobStart(job.ID(id)); ok {
		p.view.ScrollTo(start)
	}
}

func (a actions) Run(code string) { a.w.tabs.runCode(code) }

func (a actions) OpenFile(tab string, place editor.Place) {
	a.w.tabs.openFile(a.w.panes.named(tab), place)
}

func (a actions) Interrupt(tabs []string) {
	for _, name := range tabs {
		if p := a.w.panes.named(name); p != nil {
			p.tab.Interrupt()
		}
	}
}

func (a actions) SaveMinutes(meeting []event.Event) {
	a.w.dialogs.saveFile("minutes-"+meeting[0].Time.Local().Format("2006-01-02-1504")+".md", export.Minutes(meeting))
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
