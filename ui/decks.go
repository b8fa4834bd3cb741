package ui

import (
	"agentzero/agent"
	"agentzero/agent/event"
	"agentzero/bridge/roster"
	"agentzero/ui/cards"
)

// deckOf returns the cards of a workspace's conversation.
func (w *Window) deckOf(id roster.WorkspaceID) *cards.Deck {
	if w.decks[id] == nil {
		w.decks[id] = cards.NewDeck()
	}
	return w.decks[id]
}

// bot is the one whose cards are on show, so that a key or a button never reaches another.
func (w *Window) bot() *agent.Bot { return w.deps.Bots.Of(w.shown) }

// setDeck replaces the conversation of the workspace on show.
func (w *Window) setDeck(deck *cards.Deck) {
	w.deck, w.decks[w.shown] = deck, deck
	w.ShowLive()
}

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

// homeOf is where a past conversation goes on: in the workspace that has it, else in that of its folder, else here.
func (w *Window) homeOf(events []event.Event) roster.WorkspaceID {
	var last event.Event
	for _, e := range events {
		if e.Type == event.Goal && e.Conversation != "" {
			last = e
		}
	}
	home := w.shown
	for _, ws := range w.workspaces {
		if w.deps.Bots.Of(ws.ID).Conversation() == last.Conversation {
			return ws.ID
		} else if ws.Dir == last.Dir {
			home = ws.ID
		}
	}
	return home
}
