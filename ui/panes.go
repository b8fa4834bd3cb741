package ui

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2/canvas"

	"agentzero/bridge/editor"
	"agentzero/bridge/roster"
	"agentzero/bridge/screen"
	"agentzero/ui/engine"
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
	editor        bool   // it was opened for a file, and closes with its program
	opener        *pane  // to go back to then
	awaited       string // a command to type once the shell is at its prompt
}

// panes holds a view of every tab, and which of them are on show.
type panes struct {
	w            *Window
	workspaces   []roster.Workspace
	byID         map[roster.TabID]*pane
	arrangements map[roster.WorkspaceID]*arrangement
	scheme       screen.Palette // the user's own colours, or zero

	board    *gripBoard // under the views
	seams    []*seam
	dropMark canvas.Rectangle
}

func newPanes(w *Window) *panes {
	ps := &panes{w: w, byID: map[roster.TabID]*pane{}, board: &gripBoard{w: w}}
	ps.board.Frame, ps.board.Draw, ps.dropMark.Hidden = actions{w}, ps.draw, true
	ps.board.ExtendBaseWidget(ps.board)
	return ps
}

// sync brings the panes in line with the stage.
func (ps *panes) sync() {
	ps.workspaces = ps.w.deps.Stage.Workspaces()
	alive, arrangements, renamed := map[roster.TabID]bool{}, map[roster.WorkspaceID]*arrangement{}, false
	for _, ws := range ps.workspaces {
		var tabs []roster.TabID
		for _, info := range ws.Tabs {
			if p := ps.adopt(ws.ID, info); p != nil {
				tabs, alive[info.ID], renamed = append(tabs, info.ID), true, renamed || p.info.Name != info.Name
				ps.update(p, info)
			}
		}
		if arrangements[ws.ID] = ps.arrangements[ws.ID]; arrangements[ws.ID] == nil {
			arrangements[ws.ID] = ps.w.state.arrangement(ws)
		}
		arrangements[ws.ID].keep(tabs)
	}
	ps.arrangements = arrangements
	lostFocus := false
	for id, p := range ps.byID {
		if !alive[id] {
			if a := ps.arrangementOf(p.workspace); p.shown && p.opener != nil && alive[p.opener.info.ID] {
				a.active = p.opener.info.ID
			}
			lostFocus = lostFocus || ps.w.focus == p.view
			p.view.Close()
			delete(ps.byID, id)
		}
	}
	if ps.workspace().ID == 0 && len(ps.workspaces) > 0 {
		ps.w.deps.Bots.SetWorkspace(ps.workspaces[0].ID)
	}
	ps.w.redraw()
	if lostFocus {
		ps.focus()
	}
	if renamed {
		ps.w.save()
	}
}

func (ps *panes) update(p *pane, now roster.Tab) {
	if ps.leftByUser(p, now) || p.editor && now.State == roster.Exited && now.ExitStatus == 0 {
		ps.w.deps.Stage.CloseTab(now.ID)
	}
	p.rang = p.rang || now.Bells > p.info.Bells && !p.shown
	if p.info = now; p.awaited != "" && now.State == roster.Idle {
		p.sendLine(p.awaited)
		p.awaited = ""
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
	var own string
	if p := w.panes.current(); p != nil {
		own = p.info.Title
	}
	return strings.Join(slices.DeleteFunc([]string{own, w.panes.workspace().Name, w.deps.Link.Host(), "AgentZero"}, func(part string) bool { return part == "" }), " — ")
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
	p.view.OnZoom, p.view.OnLines = ps.zoomText, ps.w.dialogs.askPaste
	p.view.OnSelect = ps.w.talk.field.Deselect // so that Copy takes what was selected last
	p.view.OnAsk = func(c screen.Command) { ps.w.talk.askWhy(p, c) }
	p.view.OnOpen = func(place editor.Place) { ps.w.tabs.openFile(p, place) }
	p.view.OnActivity = func() {
		// A first prompt is not news.
		if p.printed = !p.shown && p.info.State != roster.Starting; p.printed {
			ps.w.tabs.Refresh()
		}
	}
	p.view.OnFocus = func(focused bool) {
		if focused {
			ps.w.focus, ps.arrangementOf(p.workspace).active = p.view, p.info.ID
			ps.w.redraw()
		}
	}
	ps.byID[info.ID] = p
	return p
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
func (ps *panes) current() *pane { return ps.byID[ps.here().active] }

// of returns a workspace's panes in the order of the strip.
func (ps *panes) of(ws roster.Workspace) []*pane {
	var panes []*pane
	for _, id := range ps.arrangementOf(ws.ID).Tabs() {
		panes = append(panes, ps.byID[id])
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
	ps.arrangementOf(p.workspace).active = p.info.ID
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

// follow shows the tab that has been given work, unless it is in the split on show or the user's keys go to a tab.
func (ps *panes) follow(name string) {
	_, inTerminal := ps.w.focus.(*term.View)
	if p := ps.named(name); p != nil && !inTerminal && ps.w.prompt.mode == modeAI && (ps.zoomed() || ps.here().Tree(p.info.ID) != ps.tree()) {
		ps.arrangementOf(p.workspace).active = p.info.ID
	}
}

func (ps *panes) workspaceIndex() int {
	return slices.IndexFunc(ps.workspaces, func(ws roster.Workspace) bool { return ws.ID == ps.w.deps.Bots.Workspace() })
}
