package cards

import "slices"

// Forget removes the cards of runs that have been erased.
func (d *Deck) Forget(runs []string) {
	gone := func(c *Card) bool { return c != d.pinned && slices.Contains(runs, c.Event.Run) }
	if d.pinned != nil {
		for _, c := range d.Cards[len(d.Cards)-1-d.passed:] {
			if gone(c) {
				d.passed--
			}
		}
	}
	d.Cards = slices.DeleteFunc(d.Cards, gone)
	for _, id := range runs {
		delete(d.runs, id)
	}
	if d.Run != nil && slices.Contains(runs, d.Run.ID) {
		d.Run = nil
	}
	d.changes++
}
