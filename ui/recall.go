package ui

import (
	"slices"
	"strings"
)

// recall is what was sent from the prompt box, by mode and the latest first.
type recall struct {
	sent   [modes][]string
	loaded bool
	back   int // how many steps back the box is
}

func (r *recall) add(m mode, text string) {
	r.back = 0
	if text = strings.TrimSpace(text); text != "" {
		r.sent[m] = slices.Compact(slices.Insert(r.sent[m], 0, text))
	}
}

// step walks the history. It leaves the arrow keys to a text that the user is writing.
func (p *prompt) step(back int) bool {
	r := &p.recall
	if !r.loaded && p.mode == modeAI {
		r.loaded = true
		for _, goal := range p.w.deps.Host.Goals() {
			if !slices.Contains(r.sent[modeAI], goal) {
				r.sent[modeAI] = append(r.sent[modeAI], goal)
			}
		}
	}
	lines := append([]string{""}, r.sent[p.mode]...)
	if r.back >= len(lines) || p.whole() != lines[r.back] {
		if r.back = 0; p.Text != "" {
			return false
		}
	}
	r.back = min(max(r.back+back, 0), len(lines)-1)
	p.replace(lines[r.back])
	return true
}

// mention splits the text before an @word that ends it.
func (p *prompt) mention() (before, word string, ok bool) {
	at := strings.LastIndexAny(p.Text, " \n") + 1
	word, ok = strings.CutPrefix(p.Text[at:], "@")
	return p.Text[:at], word, ok
}

// mentions returns the tabs whose names the @word begins.
func (p *prompt) mentions() []*pane {
	_, word, ok := p.mention()
	if !ok {
		return nil
	}
	return slices.DeleteFunc(p.w.panes.of(p.w.panes.workspace()), func(pane *pane) bool {
		return !strings.HasPrefix(strings.ToLower(pane.info.Name), strings.ToLower(word))
	})
}

// complete writes the bare name, as the model's tools take it. In Chat mode, a
// name at the start picks the tab instead.
func (p *prompt) complete(tab *pane) {
	before, _, _ := p.mention()
	if p.mode == modeChat && before == "" {
		p.replace("")
		p.w.panes.activate(tab)
		return
	}
	p.SetText(before + tab.info.Name + " ")
	p.toEnd()
}
