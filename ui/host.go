package ui

import (
	"fyne.io/fyne/v2"

	"agentzero/agent/event"
	"agentzero/agent/llm"
)

// Host is what the window needs of the process that it is in.
type Host interface {
	ModelStatus() llm.Status
	// ReloadSettings takes in what was changed in the file by hand.
	ReloadSettings() error
	Layout() []byte
	SaveLayout([]byte)
	// Goals returns earlier goals, the latest first.
	Goals() []string
	// Screen builds one of the screens that the window shows in its own frame.
	Screen(Page) fyne.CanvasObject
	// Unlist takes erased runs off the history screen.
	Unlist(runs []string)
	// NewWindow opens a further window on the same engine.
	NewWindow() error
}

// What follows is what the host's screens need of the window.

// Open shows a page over the terminal, or with NoPage the terminal again.
func (w *Window) Open(page Page) { w.pages.open(page) }

// ShowSetup puts the first-launch screen in place of the cards, until a run starts.
func (w *Window) ShowSetup() { w.talk.revealing(w.pages.showSetup)() }

// ShowRun shows a past run in the card field, in place of the conversation.
func (w *Window) ShowRun(events []event.Event) {
	w.talk.reveal()
	w.talk.showRun(events)
}

// ShowLive shows the conversation's cards.
func (w *Window) ShowLive() { w.talk.showLive() }

// Continue makes past events a workspace's conversation, and shows that workspace.
func (w *Window) Continue(events []event.Event) { w.talk.resume(events) }

// SaveFile asks where to save a text, and writes it there.
func (w *Window) SaveFile(name, text string) { w.dialogs.saveFile(name, text) }

// ModelChanged redraws the status bar, and sends a goal that has waited for a model.
func (w *Window) ModelChanged() {
	w.statusBar.Refresh()
	w.prompt.modelChanged()
}

// Suggest puts a goal in the prompt box, for the user to change or send.
func (w *Window) Suggest(goal string) {
	w.talk.reveal()
	w.prompt.setMode(modeAI)
	w.prompt.replace(goal)
	w.setFocus(w.prompt)
}
