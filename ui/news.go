package ui

import (
	"maps"
	"slices"

	"agentzero/agent/event"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
	"agentzero/ui/cards"
	"agentzero/ui/engine"
	"agentzero/ui/notice"
)

// take folds in the engine's latest news.
func (w *Window) take() {
	all := w.deps.News.Take()
	if slices.ContainsFunc(all, func(news engine.News) bool { return news.Changed }) {
		w.panes.sync()
	}
	stepped, streamed := false, false
	for _, news := range all {
		for _, talk := range news.Talks {
			w.talk.hear(talk)
			stepped, streamed = stepped || talk.Whole || talk.Events != nil, true
		}
		if news.Erased != nil {
			w.talk.forget(news.Erased)
		}
		for _, problem := range news.Problems {
			w.talk.report(phrase.Reword(nil, problem))
			w.pages.setup, stepped = nil, true // its card must be seen
		}
		if news.Raise {
			w.panes.sync()
			w.sidebar.choose(w.deps.Bots.Workspace())
			w.win.RequestFocus()
		}
		if news.Enter != 0 && w.panes.withID(news.Enter) != nil {
			w.panes.enter(w.panes.withID(news.Enter))
		}
		if news.Ended {
			w.app.Quit()
		}
	}
	maps.DeleteFunc(w.talk.decks, func(id roster.WorkspaceID, _ *cards.Deck) bool {
		return id != w.talk.shown && !slices.ContainsFunc(w.deps.Stage.Workspaces(), func(ws roster.Workspace) bool { return ws.ID == id })
	})
	if stepped {
		w.redraw()
		w.talk.tick()
	}
	if streamed {
		w.talk.field.Refresh()
	}
}

// hear adds to a workspace's cards. Only what has just happened is announced, or moves the view.
func (cv *conversations) hear(talk engine.Talk) {
	if talk.Whole {
		cv.decks[talk.Workspace] = cards.NewDeck(talk.Past...)
	}
	deck := cv.deckOf(talk.Workspace)
	for _, e := range talk.Events {
		if deck.Add(e); talk.Whole {
			continue
		}
		if text := notice.Of(e, deck.Run != nil && deck.Run.Took() >= notice.LongRun); text != "" && !cv.w.inFront {
			go notice.Send(cv.w.app, text)
		}
		if deck == cv.deck {
			cv.react(e)
		}
	}
	if talk.Partial != "" {
		deck.Add(event.Event{Type: event.Thinking, Text: talk.Partial, Partial: true})
	}
	if talk.Whole && talk.Workspace == cv.shown {
		if cv.deck = deck; cv.past == nil {
			cv.showLive()
		}
	}
}

// forget takes erased runs out of what Up recalls, and off the history screen.
func (cv *conversations) forget(runs []string) {
	// The goals that remain are read from the journal again.
	r := &cv.w.prompt.recall
	r.sent[modeAI], r.loaded, r.back = nil, false, 0
	if len(cv.past) > 0 && slices.Contains(runs, cv.past[0].Run) {
		cv.showLive()
	}
	cv.w.deps.Host.Unlist(runs)
}

// executing reports whether the keyboard is in a tab that runs a command of its own, as after a launch with -e.
func (w *Window) executing() bool {
	p := w.panes.current()
	return p != nil && w.focus == p.view && p.info.Spec.Command != ""
}

// Blank reports whether no workspace has a card, and the launch brought no command.
func (w *Window) Blank() bool {
	return !w.executing() && !slices.ContainsFunc(slices.Collect(maps.Values(w.talk.decks)), func(d *cards.Deck) bool { return len(d.Cards) > 0 })
}
