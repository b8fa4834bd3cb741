package ui

import (
	"time"

	"agentzero/agent/event"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
	"agentzero/ui/cards"
	"agentzero/ui/engine"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

// conversations holds each workspace's cards, and shows those of one in the field, under the strip.
type conversations struct {
	w     *Window
	field *cards.Field
	strip *sketch.Board

	decks    map[roster.WorkspaceID]*cards.Deck
	shown    roster.WorkspaceID // whose cards are on show
	deck     *cards.Deck        // those
	past     []event.Event      // a run from history, while it is shown instead
	run      *cards.Run         // the one on the strip
	ticking  bool
	reported map[string]bool
}

func newConversations(w *Window) *conversations {
	cv := &conversations{w: w, decks: map[roster.WorkspaceID]*cards.Deck{}, shown: w.deps.Bots.Workspace(), reported: map[string]bool{}}
	cv.deck = cv.deckOf(cv.shown)
	cv.field, cv.strip = cards.NewField(cv.deck, actions{w}), sketch.NewBoard(actions{w}, cv.drawStrip)
	return cv
}

// deckOf returns the cards of a workspace's conversation.
func (cv *conversations) deckOf(id roster.WorkspaceID) *cards.Deck {
	if cv.decks[id] == nil {
		cv.decks[id] = cards.NewDeck()
	}
	return cv.decks[id]
}

// bot is the one whose cards are on show, so that a key or a button never reaches another.
func (cv *conversations) bot() engine.Bot { return cv.w.deps.Bots.Of(cv.shown) }

// followWorkspace puts the cards of the workspace in view on show.
func (cv *conversations) followWorkspace() {
	id := cv.w.deps.Bots.Workspace()
	if id == cv.shown {
		return
	}
	cv.shown, cv.deck = id, cv.deckOf(id)
	if cv.w.dialogs.top != nil && cv.w.dialogs.top.approval != 0 {
		cv.w.dialogs.dismiss()
	}
	cv.past, cv.run = nil, cv.deck.Run
	cv.field.SetDeck(cv.deck)
	cv.tick()
}

// anyRun reports whether a run of any workspace can be stopped.
func (cv *conversations) anyRun() bool {
	for _, deck := range cv.decks {
		if deck.Stoppable() {
			return true
		}
	}
	return false
}

// report makes a card of a problem outside any run, unless it has one already.
func (cv *conversations) report(err error) {
	if err == nil || cv.reported[err.Error()] {
		return
	}
	cv.reported[err.Error()] = true
	cv.reveal()
	cv.deck.Add(event.Event{Time: time.Now(), Type: event.Error}.With(event.Phrases{Text: phrase.Of(err)}))
	cv.field.Refresh()
}

// showRun shows a past run in the card field, in place of the conversation.
func (cv *conversations) showRun(events []event.Event) {
	// A replay of the run that is going on would call it interrupted.
	for id, deck := range cv.decks {
		if len(events) > 0 && deck.Run.Active() && events[0].Run == deck.Run.ID {
			cv.w.deps.Bots.SetWorkspace(id)
			cv.w.panes.sync()
			events = nil
		}
	}
	if len(events) == 0 {
		cv.showLive()
		return
	}
	deck := cards.NewDeck(events...)
	cv.past, cv.run = events, deck.Run
	cv.field.SetDeck(deck)
	cv.w.redraw()
	cv.field.ToTop()
}

// showLive shows the conversation's cards.
func (cv *conversations) showLive() {
	cv.past, cv.run = nil, cv.deck.Run
	cv.field.SetDeck(cv.deck)
	cv.w.redraw()
}

// resume makes past events a workspace's conversation, and shows that workspace.
func (cv *conversations) resume(events []event.Event) {
	home, err := cv.w.deps.Bots.Continue(events)
	if err != nil {
		cv.w.dialogs.complain(err)
		return
	}
	cv.w.deps.Bots.SetWorkspace(home)
	cv.w.panes.sync()
	cv.w.pages.setup = nil
	cv.showLive()
	cv.w.pages.open(NoPage)
}

func (cv *conversations) startNew() {
	asked := cv.shown
	start := func(string) error {
		cv.w.deps.Bots.Of(asked).NewConversation()
		cv.showLive()
		cv.w.prompt.setMode(modeAI)
		cv.w.setFocus(cv.w.prompt)
		return nil
	}
	if !cv.deck.Stoppable() {
		_ = start("")
		return
	}
	cv.w.dialogs.ask(question{title: words.T("Start a new conversation?"), text: words.T("This stops the run."), yes: words.T("Start"), danger: true, do: start})
}
