package ui

import (
	"fmt"
	"slices"
	"strings"

	"agentzero/bridge/roster"
	"agentzero/ui/engine"
	"agentzero/ui/look"
	"agentzero/ui/prefs"
	"agentzero/ui/sketch"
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
	opener        *pane  // of an editor, to go back to when that ends
	awaited       string // a command to type once the shell is at its prompt
}

// panes holds a view of every tab, and which of them are on show.
type panes struct {
	w          *Window
	board      *sketch.Board // under the views
	workspaces []roster.Workspace
	byID       map[roster.TabID]*pane
	active     map[roster.WorkspaceID]roster.TabID
}

func newPanes(w *Window) *panes {
	ps := &panes{w: w, byID: map[roster.TabID]*pane{}, active: map[roster.WorkspaceID]roster.TabID{}}
	ps.board = sketch.NewBoard(actions{w}, ps.draw)
	return ps
}

// sync brings the panes in line with the stage.
func (ps *panes) sync() {
	before := ps.workspace().Tabs
	ps.workspaces = ps.w.deps.Stage.Workspaces()
	alive := map[roster.TabID]bool{}
	for _, ws := range ps.workspaces {
		for _, info := range ws.Tabs {
			if p := ps.adopt(ws.ID, info); p != nil {
				if ps.leftByUser(p, info) {
					ps.w.deps.Stage.CloseTab(info.ID)
				}
				p.rang = p.rang || info.Bells > p.info.Bells && !p.shown
				if p.info, alive[info.ID] = info, true; p.awaited != "" && p.atPrompt() {
					p.sendLine(p.awaited)
					p.awaited = ""
				}
			}
		}
	}
	lostFocus := false
	for id, p := range ps.byID {
		if !alive[id] {
			lostFocus = lostFocus || ps.w.focus == p.view
			p.view.Close()
			delete(ps.byID, id)
		}
	}
	for _, ws := range ps.workspaces {
		if id := ps.active[ws.ID]; !alive[id] && len(ws.Tabs) > 0 {
			// The neighbour takes the place of a tab that has gone.
			at := slices.IndexFunc(before, func(t roster.Tab) bool { return t.ID == id })
			ps.active[ws.ID] = ws.Tabs[min(max(at, 0), len(ws.Tabs)-1)].ID
		}
	}
	if ps.workspace().ID == 0 && len(ps.workspaces) > 0 {
		ps.w.deps.Bots.SetWorkspace(ps.workspaces[0].ID)
	}
	if title := ps.w.title(); title != ps.w.win.Title() {
		ps.w.win.SetTitle(title)
	}
	ps.w.redraw()
	if lostFocus {
		ps.focus()
	}
}

// leftByUser reports whether the user has just ended a shell with "exit" or
// Ctrl+D. Any other end stays on the screen to be read.
func (ps *panes) leftByUser(p *pane, now roster.Tab) bool {
	was := p.info
	return now.State == roster.Exited && was.State != roster.Exited && was.State != roster.Starting &&
		ps.w.focus == p.view && was.Job == 0 && !was.Peer && was.Spec.Command == ""
}

func (w *Window) title() string {
	return strings.Join(slices.DeleteFunc([]string{w.panes.workspace().Name, w.deps.Link.Host(), "AgentZero"}, func(part string) bool { return part == "" }), " — ")
}

// adopt returns a tab's pane, made if need be, or nil if the tab has just gone.
func (ps *panes) adopt(workspace roster.WorkspaceID, info roster.Tab) *pane {
	if p := ps.byID[info.ID]; p != nil {
		return p
	}
	tab := ps.w.deps.Stage.Tab(info.ID)
	if tab == nil {
		return nil
	}
	p := &pane{tab: tab, info: info, workspace: workspace, shown: true, view: term.New(tab, tab.Screen(), ps.options())}
	p.view.OnZoom = ps.zoomText
	p.view.OnActivity = func() {
		// A first prompt is not news.
		if p.printed = !p.shown && p.info.State != roster.Starting; p.printed {
			ps.w.tabs.Refresh()
		}
	}
	p.view.OnFocus = func(focused bool) {
		if focused {
			ps.w.focus, ps.active[p.workspace] = p.view, p.info.ID
			ps.w.redraw()
		}
	}
	ps.byID[info.ID] = p
	return p
}

func (ps *panes) options() term.Options {
	t := ps.w.prefs.Terminal
	return term.Options{Painter: t.Painter, Font: t.Font, FontSize: float32(t.FontSize), Dark: look.Dark()}
}

func (ps *panes) restyle() {
	for _, p := range ps.byID {
		p.view.SetOptions(ps.options())
	}
}

// zoomText changes the terminals' font by steps, or for 0 resets it.
func (ps *panes) zoomText(steps int) {
	const least, most = 6, 72
	ps.w.dialogs.complain(ps.w.deps.Settings.Update(func(s *prefs.Settings) {
		s.Terminal.FontSize = min(max(s.Terminal.FontSize+float64(steps), least), most)
		if steps == 0 {
			s.Terminal.FontSize = prefs.Defaults().Terminal.FontSize
		}
	}))
}

// workspace returns the one in view, which is zero if there is none.
func (ps *panes) workspace() roster.Workspace {
	for _, ws := range ps.workspaces {
		if ws.ID == ps.w.deps.Bots.Workspace() {
			return ws
		}
	}
	return roster.Workspace{}
}

// current returns the active pane, or nil.
func (ps *panes) current() *pane { return ps.byID[ps.active[ps.workspace().ID]] }

// of returns a workspace's panes in the order of its tabs.
func (ps *panes) of(ws roster.Workspace) []*pane {
	var panes []*pane
	for _, info := range ws.Tabs {
		if p := ps.byID[info.ID]; p != nil {
			panes = append(panes, p)
		}
	}
	return panes
}

// named returns the pane of the tab with this name, or nil.
func (ps *panes) named(name string) *pane {
	for _, ws := range ps.w.deps.Stage.Workspaces() {
		for _, info := range ws.Tabs {
			if strings.EqualFold(info.Name, name) {
				return ps.withID(info.ID)
			}
		}
	}
	return nil
}

// freeName returns a name that no tab has, and is short enough for one.
func (ps *panes) freeName(stem string) string {
	stem = fmt.Sprintf("%.24s", stem)
	name := stem
	for n := 2; ps.named(name) != nil; n++ {
		name = fmt.Sprint(stem, " ", n)
	}
	return name
}

// withID also finds a tab that has opened since the last sync.
func (ps *panes) withID(id roster.TabID) *pane {
	if ps.byID[id] == nil {
		ps.sync()
	}
	return ps.byID[id]
}

// activate brings a pane into view. The focus follows if a terminal had it.
func (ps *panes) activate(p *pane) {
	_, inTerminal := ps.w.focus.(*term.View)
	ps.active[p.workspace] = p.info.ID
	ps.w.deps.Bots.SetWorkspace(p.workspace)
	ps.w.pages.open(NoPage)
	ps.sync()
	if inTerminal {
		ps.focus()
	}
	ps.w.save()
}

func (ps *panes) enter(p *pane) {
	ps.activate(p)
	ps.focus()
}

func (ps *panes) focus() {
	if p := ps.current(); p != nil && p.shown {
		ps.w.setFocus(p.view)
	} else {
		ps.w.setFocus(ps.w.prompt)
	}
}

// follow shows the tab that has been given work, unless the user's keys go to a tab.
func (ps *panes) follow(name string) {
	_, inTerminal := ps.w.focus.(*term.View)
	if p := ps.named(name); p != nil && !inTerminal && ps.w.prompt.mode == modeAI {
		ps.active[p.workspace] = p.info.ID
	}
}

func (ps *panes) workspaceIndex() int {
	return slices.IndexFunc(ps.workspaces, func(ws roster.Workspace) bool { return ws.ID == ps.w.deps.Bots.Workspace() })
}
