package ui

import (
	"slices"
	"strings"

	"agentzero/bridge/roster"
	"agentzero/ui/engine"
	"agentzero/ui/look"
	"agentzero/ui/prefs"
	"agentzero/ui/term"
)

// pane is a tab as the window shows it.
type pane struct {
	tab       engine.Tab
	view      *term.View
	info      roster.Tab
	workspace roster.WorkspaceID
	shown     bool
	// rang and printed are what happened while it was out of sight.
	rang, printed bool
}

// sync brings the panes in line with the stage.
func (w *Window) sync() {
	before := w.workspace().Tabs
	w.workspaces = w.deps.Stage.Workspaces()
	alive := map[roster.TabID]bool{}
	for _, ws := range w.workspaces {
		for _, info := range ws.Tabs {
			if p := w.pane(ws.ID, info); p != nil {
				if w.leftByUser(p, info) {
					w.deps.Stage.CloseTab(info.ID)
				}
				p.rang = p.rang || info.Bells > p.info.Bells && !p.shown
				p.info, alive[info.ID] = info, true
			}
		}
	}
	lostFocus := false
	for id, p := range w.panes {
		if !alive[id] {
			lostFocus = lostFocus || w.focus == p.view
			p.view.Close()
			delete(w.panes, id)
		}
	}
	for _, ws := range w.workspaces {
		if id := w.active[ws.ID]; !alive[id] && len(ws.Tabs) > 0 {
			// The neighbour takes the place of a tab that has gone.
			at := slices.IndexFunc(before, func(t roster.Tab) bool { return t.ID == id })
			w.active[ws.ID] = ws.Tabs[min(max(at, 0), len(ws.Tabs)-1)].ID
		}
	}
	if w.workspace().ID == 0 && len(w.workspaces) > 0 {
		w.deps.Bots.SetWorkspace(w.workspaces[0].ID)
	}
	if title := w.title(); title != w.win.Title() {
		w.win.SetTitle(title)
	}
	w.redraw()
	if lostFocus {
		w.focusTerminal()
	}
}

// leftByUser reports whether the user has just ended a shell with "exit" or
// Ctrl+D. Any other end stays on the screen to be read.
func (w *Window) leftByUser(p *pane, now roster.Tab) bool {
	was := p.info
	return now.State == roster.Exited && was.State != roster.Exited && was.State != roster.Starting &&
		w.focus == p.view && was.Job == 0 && !was.Peer && was.Spec.Command == ""
}

func (w *Window) title() string {
	return strings.Join(slices.DeleteFunc([]string{w.workspace().Name, w.deps.Link.Host(), "AgentZero"}, func(part string) bool { return part == "" }), " — ")
}

// pane returns a tab's pane, made if need be, or nil if the tab has just gone.
func (w *Window) pane(workspace roster.WorkspaceID, info roster.Tab) *pane {
	if p := w.panes[info.ID]; p != nil {
		return p
	}
	tab := w.deps.Stage.Tab(info.ID)
	if tab == nil {
		return nil
	}
	p := &pane{tab: tab, info: info, workspace: workspace, shown: true, view: term.New(tab, tab.Screen(), w.terminalOptions())}
	p.view.OnZoom = w.zoom
	p.view.OnActivity = func() {
		// A first prompt is not news.
		if p.printed = !p.shown && p.info.State != roster.Starting; p.printed {
			w.tabs.Refresh()
		}
	}
	p.view.OnFocus = func(focused bool) {
		if focused {
			w.focus, w.active[p.workspace] = p.view, p.info.ID
			w.redraw()
		}
	}
	w.panes[info.ID] = p
	return p
}

func (w *Window) terminalOptions() term.Options {
	t := w.prefs.Terminal
	return term.Options{Painter: t.Painter, Font: t.Font, FontSize: float32(t.FontSize), Dark: look.Dark()}
}

func (w *Window) styleTerminals() {
	for _, p := range w.panes {
		p.view.SetOptions(w.terminalOptions())
	}
}

// zoom changes the terminals' font by steps, or for 0 resets it.
func (w *Window) zoom(steps int) {
	const least, most = 6, 72
	w.complain(w.deps.Settings.Update(func(s *prefs.Settings) {
		s.Terminal.FontSize = min(max(s.Terminal.FontSize+float64(steps), least), most)
		if steps == 0 {
			s.Terminal.FontSize = prefs.Defaults().Terminal.FontSize
		}
	}))
}

// workspace returns the one in view, which is zero if there is none.
func (w *Window) workspace() roster.Workspace {
	for _, ws := range w.workspaces {
		if ws.ID == w.deps.Bots.Workspace() {
			return ws
		}
	}
	return roster.Workspace{}
}

// current returns the active pane, or nil.
func (w *Window) current() *pane { return w.panes[w.active[w.workspace().ID]] }

// panesOf returns a workspace's panes in the order of its tabs.
func (w *Window) panesOf(ws roster.Workspace) []*pane {
	var panes []*pane
	for _, info := range ws.Tabs {
		if p := w.panes[info.ID]; p != nil {
			panes = append(panes, p)
		}
	}
	return panes
}

// named returns the pane of the tab with this name, or nil.
func (w *Window) named(name string) *pane {
	for _, ws := range w.deps.Stage.Workspaces() {
		for _, info := range ws.Tabs {
			if strings.EqualFold(info.Name, name) {
				return w.paneOf(info.ID)
			}
		}
	}
	return nil
}

// paneOf also finds a tab that has opened since the last sync.
func (w *Window) paneOf(id roster.TabID) *pane {
	if w.panes[id] == nil {
		w.sync()
	}
	return w.panes[id]
}

// activate brings a pane into view. The focus follows if a terminal had it.
func (w *Window) activate(p *pane) {
	_, inTerminal := w.focus.(*term.View)
	w.active[p.workspace] = p.info.ID
	w.deps.Bots.SetWorkspace(p.workspace)
	w.Open(NoPage)
	w.sync()
	if inTerminal {
		w.focusTerminal()
	}
	w.save()
}

func (w *Window) enter(p *pane) {
	w.activate(p)
	w.focusTerminal()
}

func (w *Window) focusTerminal() {
	if p := w.current(); p != nil && p.shown {
		w.setFocus(p.view)
	} else {
		w.setFocus(w.prompt)
	}
}
