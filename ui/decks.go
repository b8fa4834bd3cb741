package ui

import (
	"agentzero/bridge/roster"
	"agentzero/ui/cards"
	"agentzero/ui/engine"
)

// deckOf returns the cards of a workspace's conversation.
func (w *Window) deckOf(id roster.WorkspaceID) *cards.Deck {
	if w.decks[id] == nil {
		w.decks[id] = cards.NewDeck()
	}
	return w.decks[id]
}

// bot is the one whose cards are on show, so that a key or a button never reaches another.
func (w *Window) bot() engine.Bot { return w.deps.Bots.Of(w.shown) }

// followWorkspace puts the cards of the workspace in view on show.
func (w *Window) followWorkspace() {
	id := w.deps.Bots.Workspace()
	if id == w.shown {
		return
	}
	w.shown, w.deck = id, w.deckOf(id)
	if w.dialog != nil && w.dialog.approval != 0 {
		w.dismiss()
	}
	w.past, w.run = nil, w.deck.Run
	w.field.SetDeck(w.deck)
	w.tick()
}

// anyRun reports whether a run of any workspace can be stopped.
func (w *Window) anyRun() bool {
	for _, deck := range w.decks {
		if deck.Stoppable() {
			return true
		}
	}
	return false
}
