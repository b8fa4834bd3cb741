package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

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
	ReviewPage // the window's own, and not the host's
)

// pages is which of the host's screens are open.
type pages struct {
	w      *Window
	shown  Page
	screen fyne.CanvasObject // that page's
	setup  fyne.CanvasObject // first launch, while it stands in for the cards
}

// open shows a page over the terminal, or with NoPage the terminal again.
func (pg *pages) open(page Page) {
	was := pg.shown
	pg.shown, pg.screen = page, nil
	var content fyne.CanvasObject
	if page == ReviewPage {
		content, pg.screen = pg.w.review.page, pg.w.review.page // it clips itself
	} else if page != NoPage {
		content = pg.w.deps.Host.Screen(page)
		pg.screen = container.NewClip(content)
	}
	if was == HistoryPage && page != HistoryPage && pg.w.talk.past != nil {
		pg.w.talk.showLive()
	}
	pg.w.redraw()
	switch chooser, chooses := content.(interface{ TakeFocus(fyne.Canvas) }); {
	case chooses:
		pg.w.focusFirst() // this builds the screen's widgets, and only one that is built can be given the keys
		chooser.TakeFocus(pg.w.win.Canvas())
	case page != NoPage:
		pg.w.focusFirst()
	case was != NoPage:
		pg.w.setFocus(pg.w.prompt)
	}
}

func (pg *pages) toggle(page Page) {
	if pg.shown == page || (pg.shown == ModelsPage || pg.shown == ApprovalPage) && page == SettingsPage {
		page = NoPage
	}
	pg.open(page)
}

func (pg *pages) drawTitle(s *sketch.Sketch, size fyne.Size) {
	title := words.T("Settings")
	switch pg.shown {
	case HistoryPage:
		title = words.T("History")
	case ReviewPage:
		title = words.T("Review")
	}
	s.Text(sketch.R(16, 0, size.Width-60, size.Height), title, sketch.Style{Size: 15, Bold: true, Color: look.Text})
	s.IconButton(sketch.R(size.Width-40, 6, 28, 28), sketch.Cross, look.Muted, words.T("Back to the terminal"), func() { pg.open(NoPage) })
}

// showSetup puts the first-launch screen in place of the cards, until a run starts.
func (pg *pages) showSetup() {
	pg.setup = container.NewClip(pg.w.deps.Host.Screen(SetupPage))
	pg.w.redraw()
}

func (pg *pages) settingUp() bool { return pg.setup != nil && pg.w.talk.past == nil }
