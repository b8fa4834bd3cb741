package ui

import "slices"

// Forget takes erased runs off the cards and out of what Up recalls.
func (w *Window) Forget(runs []string) {
	w.take()
	for _, deck := range w.decks {
		deck.Forget(runs)
	}
	// The goals that remain are read from the journal again.
	r := &w.prompt.recall
	r.sent[modeAI], r.loaded, r.back = nil, false, 0
	if len(w.past) == 0 || slices.Contains(runs, w.past[0].Run) {
		w.ShowLive()
	}
}
