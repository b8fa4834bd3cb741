package ui

import (
	"encoding/json"
	"slices"

	"agentzero/bridge/roster"
	"agentzero/ui/layout"
)

// state is what the window remembers between launches. The JSON is a stored format.
type state struct {
	Width  float32 `json:"width"`
	Height float32 `json:"height"`
	// Panel is the cards' width in a window at least PanelOf wide. In a narrower one it shrinks in proportion.
	Panel   float32  `json:"panel"`
	PanelOf float32  `json:"panel_of"`
	NoCards bool     `json:"no_cards,omitempty"`
	Compact bool     `json:"compact_sidebar,omitempty"`
	Active  []string `json:"active_tabs,omitempty"`
	Tiled   []string `json:"tiled_folders,omitempty"`
	Draft   string   `json:"draft,omitempty"`
	// Desks has each folder's order and splits, by the tabs' names: their ids end with the engine.
	Desks map[string]layout.Desk[string] `json:"desks,omitempty"`
}

func readState(data []byte) state {
	fresh := state{Width: 1280, Height: 720, Panel: 440, PanelOf: 1280}
	s := fresh
	if json.Unmarshal(data, &s) != nil || s.Width < smallest.Width || s.Height < smallest.Height {
		return fresh
	}
	return s
}

// arrangement returns what is remembered of a workspace's tabs.
func (s *state) arrangement(ws roster.Workspace) *arrangement {
	a, ids := &arrangement{}, map[string]roster.TabID{}
	for _, tab := range ws.Tabs {
		if ids[tab.Name] = tab.ID; slices.Contains(s.Active, tab.Name) {
			a.active = tab.ID
		}
	}
	a.desk = layout.Convert(s.Desks[ws.Dir], func(name string) (roster.TabID, bool) { return ids[name], ids[name] != 0 })
	return a
}

func (w *Window) restore() {
	if w.state.Draft != "" {
		w.prompt.replace(w.state.Draft)
	}
}

func (w *Window) save() {
	s := &w.state
	if !w.win.FullScreen() {
		s.Width, s.Height = w.root.Size().Components()
	}
	if s.Draft = ""; w.prompt.mode == modeAI {
		s.Draft = w.prompt.whole()
	}
	if len(w.panes.workspaces) > 0 { // with none, the engine may be on its way back
		s.rememberTabs(w.panes, w.deps.Stage.Missing())
	}
	if data, err := json.Marshal(s); err == nil {
		w.deps.Host.SaveLayout(data)
	}
}

func (s *state) rememberTabs(ps *panes, missing []roster.Workspace) {
	was := s.Desks
	s.Active, s.Desks = nil, map[string]layout.Desk[string]{}
	for _, ws := range missing {
		s.Desks[ws.Dir] = was[ws.Dir]
	}
	for _, ws := range ps.workspaces {
		a := ps.arrangementOf(ws.ID)
		if p := ps.byID[a.active]; p != nil {
			s.Active = append(s.Active, p.info.Name)
		}
		s.Desks[ws.Dir] = layout.Convert(a.desk, func(id roster.TabID) (string, bool) { return ps.byID[id].info.Name, true })
	}
}
