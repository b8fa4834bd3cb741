package ui

import (
	"encoding/json"
	"slices"
)

// state is what the window remembers between launches. The JSON is a stored format.
type state struct {
	Width   float32  `json:"width"`
	Height  float32  `json:"height"`
	Panel   float32  `json:"panel"`
	Compact bool     `json:"compact_sidebar,omitempty"`
	Active  []string `json:"active_tabs,omitempty"`
	Tiled   []string `json:"tiled_folders,omitempty"`
	Draft   string   `json:"draft,omitempty"`
}

func readState(data []byte) state {
	fresh := state{Width: 1280, Height: 720, Panel: 440}
	s := fresh
	if json.Unmarshal(data, &s) != nil || s.Width < smallest.Width || s.Height < smallest.Height {
		return fresh
	}
	return s
}

func (w *Window) restore() {
	for _, ws := range w.deps.Stage.Workspaces() {
		for _, tab := range ws.Tabs {
			if slices.Contains(w.state.Active, tab.Name) {
				w.panes.active[ws.ID] = tab.ID
			}
		}
	}
	if w.state.Draft != "" {
		w.prompt.replace(w.state.Draft)
	}
}

func (w *Window) save() {
	s := &w.state
	s.Width, s.Height = w.root.Size().Components()
	s.Active, s.Draft = nil, ""
	if w.prompt.mode == modeAI {
		s.Draft = w.prompt.whole()
	}
	for _, ws := range w.panes.workspaces {
		if p := w.panes.byID[w.panes.active[ws.ID]]; p != nil {
			s.Active = append(s.Active, p.info.Name)
		}
	}
	if data, err := json.Marshal(s); err == nil {
		w.deps.Host.SaveLayout(data)
	}
}
