// Package guide narrows a small model's choice. From the ledger and a view of the folder
// it makes each round's menu, so that the model picks and fills in, and seldom composes.
// What is mechanical, such as running the tests after an edit, it proposes itself.
package guide

import (
	"fmt"
	"slices"
	"strings"

	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/ledger"
	"agentzero/agent/prompt"
	"agentzero/agent/tools"
	"agentzero/bridge/roster"
)

// round is one menu in the making.
type round struct {
	prompt.Memory
	tools.Facts
	prompt.Menu
	// tried are the deeds of the step in hand. Those that the model chose have worked or failed.
	tried, worked, failed []ledger.Deed
}

func newRound(m prompt.Memory, f tools.Facts) *round {
	l := m.Ledger
	r := &round{Memory: m, Facts: f, tried: l.Tried()}
	r.Goal, r.Step, r.Found, r.Changed = l.Goal, l.Step(), l.Found(), l.Files
	for _, d := range r.tried {
		switch mending := r.Step.Kind == goal.Mend; {
		case d.Check:
		case d.OK():
			r.worked, r.Made, r.Missed = append(r.worked, d), append(r.Made, d.Call), r.Missed || mending
		case mending && guessed(d):
			r.Missed = true
		default:
			r.failed, r.Missed = append(r.failed, d), true
		}
	}
	if check, _ := l.LastCheck(); check != nil && check.Failed {
		r.Failure = f.Terse(check.Output)
	}
	return r
}

// Menu is what the model may reply in this round.
func Menu(m prompt.Memory, offer tools.Offer, f tools.Facts) prompt.Menu {
	r, l := newRound(m, f), m.Ledger
	switch {
	case m.Last == prompt.Asked, m.Last == prompt.Repeated, m.Round == m.MaxRounds && m.Worked, m.Interrupted:
		return prompt.Everything(m, offer, r.Facts)
	case r.aboutTabs(), len(m.Open) > 0:
		all := prompt.Everything(m, offer, r.Facts)
		all.Choices = folder.Keep(all.Choices, func(c prompt.Choice) bool { return !c.OnFiles })
		return all
	case l.Done() && r.onlyChanges() && l.Deeds[len(l.Deeds)-1].OK():
		r.report()
	case l.Done():
		r.answerOnly()
	case slices.ContainsFunc(r.tried, func(d ledger.Deed) bool { return d.Denied }):
		r.giveUp("A step was not allowed to run.") // and is not to be got round
	case l.Futile():
		r.Proposal = []tools.Call{tools.NewCall(tools.PutBack, struct{}{})}
	default:
		if absent := r.absent(); len(absent) > 0 {
			r.giveUp(fmt.Sprintf("There is no %s here.", strings.Join(absent, " or ")))
		} else {
			r.step()
		}
	}
	return r.Menu
}

// aboutTabs reports whether the goal is for peers or for several tabs, of which its steps know nothing.
func (r *round) aboutTabs() bool {
	g := r.Goal
	return g.Has(strings.Join(r.Profiles, ",")) || len(r.Tabs) > 1 && (g.Has("tab") || slices.ContainsFunc(r.Tabs, func(t roster.Tab) bool {
		return t.Peer && (strings.Contains(strings.ToLower(g.Text), strings.ToLower(t.Name)) || g.Has("peer, meeting, agent, ask, everyone, both, "+t.Profile))
	}))
}

// onlyChanges reports whether the goal wants to be told nothing.
func (r *round) onlyChanges() bool {
	return r.Goal.Kind >= goal.Change && !r.Goal.Has("tell, explain, why, what, how, which, show, report") &&
		!slices.ContainsFunc(r.Goal.Steps, func(s goal.Step) bool { return s.Kind <= goal.Question })
}
