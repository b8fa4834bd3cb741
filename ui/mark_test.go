package ui

import (
	"testing"

	"agentzero/bridge/roster"
)

func TestTheUsersOwnEditorIsNotWork(t *testing.T) {
	for name, c := range map[string]struct {
		tab  roster.Tab
		work bool
	}{
		"an editor":           {roster.Tab{FullScreen: true}, false},
		"a pager":             {roster.Tab{Arrows: true}, false},
		"a build":             {roster.Tab{}, true},
		"the moderator's own": {roster.Tab{FullScreen: true, Job: 1}, true},
		"a full-screen peer":  {roster.Tab{FullScreen: true, Peer: true}, true},
	} {
		c.tab.State = roster.Working
		// Closing any of them still asks first.
		if p := (&pane{info: c.tab}); p.working() != c.work || (p.mark().word == "working") != c.work || !p.busy() {
			t.Errorf("%s is marked %q", name, p.mark().word)
		}
	}
}
