package ui

import (
	"slices"
	"strings"
	"unicode/utf8"

	"agentzero/ui/textbox"
	"agentzero/ui/words"
)

// completePath acts on Tab after an @word that is no tab's name. One match is
// written out bare, as the model's tools take it. Of several, each Tab gives the next.
func (p *prompt) completePath() {
	before, word, _ := p.mention()
	found := p.paths
	at := slices.Index(found, word)
	if at < 0 {
		found = p.w.deps.Stage.Paths(p.w.panes.workspace().ID, word)
	}
	if len(found) == 0 {
		p.fault = words.T("No tab or file matches")
		p.bar.Refresh()
		return
	}
	next := found[(at+1)%len(found)]
	switch {
	case len(found) > 1:
		found = slices.Concat(found[at+1:], found[:at+1])
		next = "@" + next
	case strings.HasSuffix(next, "/"):
		found, next = nil, "@"+next
	default:
		found, next = nil, next+" "
	}
	textbox.Erase(&p.Entry, utf8.RuneCountInString(before), utf8.RuneCountInString(p.Text))
	for _, r := range next {
		p.Entry.TypedRune(r)
	}
	p.paths = found
	p.bar.Refresh()
}
