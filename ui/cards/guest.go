package cards

import (
	"slices"

	"agentzero/agent/event"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

// guestApproval takes that of a caller outside any run. Several may wait, beside the run's own, and one is shown at a time.
func (d *Deck) guestApproval(e event.Event) {
	if e.Decision == event.Pending {
		d.guests = append(d.guests, &Card{Kind: Approval, Event: e, Until: e.Time, Live: true})
		return
	}
	i := slices.IndexFunc(d.guests, func(c *Card) bool { return c.Event.Approval == e.Approval })
	if i < 0 {
		return
	}
	c := d.guests[i]
	d.guests = slices.Delete(d.guests, i, i+1)
	c.Event.Decision, c.Event.Text, d.approved = e.Decision, e.Text, c.Event.Diff
	if d.pinned == c {
		d.unpin(e.Time)
	} else {
		c.finish(e.Time)
		d.place(c)
	}
}

// liftGuest takes a waiting one out of the way of the run's next step.
func (d *Deck) liftGuest() {
	if len(d.guests) > 0 && d.pinned == d.guests[0] {
		d.Cards, d.pinned, d.passed = d.Cards[:len(d.Cards)-1], nil, 0
	}
}

// seatGuest shows the oldest, unless the user has an approval before them already.
func (d *Deck) seatGuest(e event.Event) {
	if len(d.guests) > 0 && d.Approval() == nil {
		d.unpin(e.Time)
		d.place(d.guests[0])
		d.pinned = d.guests[0]
	}
}

// signed puts an outside agent's name on its cards, marks a call that has failed, and keeps a trial's notice to a row.
func (c *Card) signed(f face) face {
	if c.Event.Agent != "" && c.Kind != Reply {
		if f.note != "" {
			f.note = " · " + f.note
		}
		f.note = c.Event.Agent + f.note
	}
	if c.Kind == Notice && c.Event.Name == "check" {
		f.icon, f.title, f.note, f.slim = sketch.Hourglass, words.T("Check"), c.said().Text, true
	}
	if c.Kind == Tool && c.Event.Failed {
		f.icon, f.hue = sketch.Cross, look.Bad
	}
	return f
}
