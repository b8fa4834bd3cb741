package tools

import (
	"slices"
	"strings"

	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
)

// Assign says who does what. Package team does the rest.
const Assign Name = "assign"

// Assignment is Assign's arguments.
type Assignment struct {
	To   string `json:"to" jsonschema:"an AI CLI or its tab"`
	Task string `json:"task"`
}

var _ = Define(Spec{
	Name: Assign, Team: true,
	About: "Give a change to a peer in its own worktree. Make all such calls in one reply: each is then sent, awaited, checked and offered for merging.",
	Forms: func(Facts) []Form { return nil }, // under the grammar, the routine offers it
}, func(w *World, a Assignment) (Intent, error) {
	var known []string
	for _, p := range w.Stage.Installed() {
		known = append(known, p.Name)
	}
	for _, t := range w.Workspace().Tabs {
		if t.Peer {
			known = append(known, t.Name, t.Profile)
		}
	}
	if !slices.ContainsFunc(known, func(name string) bool { return strings.EqualFold(name, a.To) }) {
		return Intent{}, phrase.Errorf("work.no_peer", "there is no peer %q: choose one of %s", a.To, strings.Join(known, ", "))
	}
	return unguarded(func() (Result, error) {
		return Result{Text: "Noted.", Said: phrase.New("step.assign", "For %s: %s", a.To, Brief(a.Task))}, nil
	})
})

// likePeer is the spec of a tab that runs the same CLI as an open one, by that one's name, or by its profile if nothing else has that.
func (w *World) likePeer(name string, installed bool) (roster.TabSpec, bool) {
	for _, t := range w.Workspace().Tabs {
		if t.Peer && !installed && (strings.EqualFold(t.Name, name) || strings.EqualFold(t.Profile, name)) {
			if t.Spec.Profile == roster.ShellProfile { // the user started it by hand
				return roster.TabSpec{Profile: t.Profile}, true
			}
			return roster.TabSpec{Profile: t.Spec.Profile, Command: t.Spec.Command}, true
		}
	}
	return roster.TabSpec{}, false
}
