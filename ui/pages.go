package ui

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"agentzero/agent/event"
	"agentzero/ui/cards"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

// Page is a screen that the host builds when it is first wanted.
type Page int

// Settings and history cover the terminal, so a run stays in view. First launch
// stands in for the cards, so the terminal works meanwhile.
const (
	NoPage Page = iota
	SettingsPage
	ModelsPage   // Settings, at the providers and models
	ApprovalPage // Settings, at the approvals
	HistoryPage
	SetupPage
)

// Open shows a page over the terminal, or with NoPage the terminal again.
func (w *Window) Open(page Page) {
	was := w.page
	w.page, w.screen = page, nil
	var content fyne.CanvasObject
	if page != NoPage {
		content = w.deps.Host.Screen(page)
		w.screen = container.NewClip(content)
	}
	if was == HistoryPage && page != HistoryPage && w.past != nil {
		w.ShowLive()
	}
	w.redraw()
	switch chooser, chooses := content.(interface{ TakeFocus(fyne.Canvas) }); {
	case chooses:
		w.focusFirst() // this builds the screen's widgets, and only one that is built can be given the keys
		chooser.TakeFocus(w.win.Canvas())
	case page != NoPage:
		w.focusFirst()
	case was != NoPage:
		w.setFocus(w.prompt)
	}
}

func (w *Window) togglePage(page Page) {
	if w.page == page || (w.page == ModelsPage || w.page == ApprovalPage) && page == SettingsPage {
		page = NoPage
	}
	w.Open(page)
}

func (w *Window) drawPageTitle(s *sketch.Sketch, size fyne.Size) {
	title := words.T("Settings")
	if w.page == HistoryPage {
		title = words.T("History")
	}
	s.Text(sketch.R(16, 0, size.Width-60, size.Height), title, sketch.Style{Size: 15, Bold: true, Color: look.Text})
	s.IconButton(sketch.R(size.Width-40, 6, 28, 28), sketch.Cross, look.Muted, words.T("Back to the terminal"), func() { w.Open(NoPage) })
}

// ShowSetup puts the first-launch screen in place of the cards, until a run starts.
func (w *Window) ShowSetup() {
	w.setup = container.NewClip(w.deps.Host.Screen(SetupPage))
	w.redraw()
}

func (w *Window) settingUp() bool { return w.setup != nil && w.past == nil }

// Suggest puts a goal in the prompt box, for the user to change or send.
func (w *Window) Suggest(goal string) {
	w.prompt.setMode(modeAI)
	w.prompt.replace(goal)
	w.setFocus(w.prompt)
}

// ShowRun shows a past run in the card field, in place of the conversation.
func (w *Window) ShowRun(events []event.Event) {
	// A replay of the run that is going on would call it interrupted.
	for id, deck := range w.decks {
		if len(events) > 0 && deck.Run.Active() && events[0].Run == deck.Run.ID {
			w.deps.Bots.SetWorkspace(id)
			w.sync()
			events = nil
		}
	}
	if len(events) == 0 {
		w.ShowLive()
		return
	}
	deck := cards.NewDeck(events...)
	w.past, w.run = events, deck.Run
	w.field.SetDeck(deck)
	w.redraw()
	w.field.ToTop()
}

// Continue makes past events a workspace's conversation, and shows that workspace.
func (w *Window) Continue(events []event.Event) {
	home, err := w.deps.Bots.Continue(events)
	if err != nil {
		w.complain(err)
		return
	}
	w.deps.Bots.SetWorkspace(home)
	w.sync()
	w.setup = nil
	w.ShowLive()
	w.Open(NoPage)
}

func (w *Window) newConversation() {
	asked := w.shown
	start := func(string) error {
		w.deps.Bots.Of(asked).NewConversation()
		w.ShowLive()
		w.prompt.setMode(modeAI)
		w.setFocus(w.prompt)
		return nil
	}
	if !w.deck.Stoppable() {
		_ = start("")
		return
	}
	w.ask(question{title: words.T("Start a new conversation?"), text: words.T("This stops the run."), yes: words.T("Start"), danger: true, do: start})
}

// ShowLive shows the conversation's cards.
func (w *Window) ShowLive() {
	w.past, w.run = nil, w.deck.Run
	w.field.SetDeck(w.deck)
	w.redraw()
}

func (w *Window) stripHeight() float32 {
	if w.settingUp() {
		return barHeight
	}
	return cards.StripHeight(w.run)
}

func (w *Window) drawStrip(s *sketch.Sketch, size fyne.Size) {
	bar := sketch.R(0, 0, size.Width, barHeight)
	s.Fill(bar, look.Chrome, 0)
	tool := sketch.R(size.Width-36, 6, 28, 28)
	title := func(text string) { s.Text(sketch.R(inset+4, 0, size.Width-60, barHeight), text, bold) }
	switch {
	case w.settingUp():
		title(words.T("Set up a model"))
		s.IconButton(tool, sketch.Cross, look.Muted, words.T("Later"), func() {
			w.setup = nil
			w.redraw()
		})
		return
	case w.past != nil:
		title(words.T("From history, %s", w.past[0].Time.Local().Format("2006-01-02 15:04")))
		s.IconButton(tool, sketch.Cross, look.Muted, words.T("Back to the conversation"), w.ShowLive)
	default:
		cards.DrawState(s, tool.X, w.deck.Run)
		c := w.command(cmdNewConversation)
		s.IconButton(tool, sketch.Plus, look.Muted, c.hint(), c.run)
	}
	cards.DrawTimeline(s, size.Width, w.run, time.Now())
}
