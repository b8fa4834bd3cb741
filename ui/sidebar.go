package ui

import (
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"agentzero/bridge/roster"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

const sidebarRow = 32

// sidebar lists the workspaces, and opens, renames and closes them.
type sidebar struct {
	sketch.Board
	w *Window
}

func newSidebar(w *Window) *sidebar {
	sb := &sidebar{w: w}
	sb.Frame, sb.Draw = actions{w}, sb.draw
	sb.ExtendBaseWidget(sb)
	return sb
}

func (sb *sidebar) draw(s *sketch.Sketch, size fyne.Size) {
	s.Fill(sketch.R(0, 0, size.Width, size.Height), look.Chrome, 0)
	s.Fill(sketch.R(size.Width-1, 0, 1, size.Height), look.Line, 0)
	row := func(y float32, icon sketch.Icon, text string, st sketch.Style, hint string, tap func()) {
		r := sketch.R(6, y, size.Width-13, sidebarRow)
		s.Icon(sketch.R(6, y, railWidth-12, r.H), 16, icon, st.Color)
		s.Text(sketch.R(40, y, size.Width-48, r.H), text, st)
		s.Spot(sketch.Spot{Rect: r, Hint: hint, Tap: tap})
	}
	row(4, sketch.Menu, "AgentZero", sketch.Style{Size: 15, Bold: true, Color: look.Text}, sb.w.command(cmdMenu).hint(), sb.w.dialogs.showMenu)

	footer := size.Height - 3*sidebarRow - 6
	y := sb.drawWorkspaces(s, sketch.R(6, barHeight+6, size.Width-13, footer-barHeight-6-sidebarRow))
	open := sb.w.command(cmdOpenFolder)
	row(y, sketch.Plus, words.T("Open folder"), label.In(look.Muted), open.hint(), open.run)

	for i, entry := range []struct {
		icon sketch.Icon
		text string
		id   commandID
		open bool
	}{
		{sketch.Search, words.T("Commands"), cmdPalette, false},
		{sketch.Clock, words.T("History"), cmdHistory, sb.w.pages.shown == HistoryPage},
		{sketch.Sliders, words.T("Settings"), cmdSettings, sb.w.pages.shown == SettingsPage || sb.w.pages.shown == ModelsPage},
	} {
		y, st, c := footer+float32(i)*sidebarRow, label.In(look.Muted), sb.w.command(entry.id)
		if entry.open {
			st = bold
			s.Fill(sketch.R(6, y, size.Width-13, sidebarRow), look.Surface, 7)
		}
		row(y, entry.icon, entry.text, st, c.hint(), c.run)
	}
}

// drawWorkspaces returns where the list ends. A long one gets shorter rows, and
// then shows those around the open one.
func (sb *sidebar) drawWorkspaces(s *sketch.Sketch, area sketch.Rect) float32 {
	list, height := slices.Concat(sb.w.panes.workspaces, sb.w.deps.Stage.Missing()), float32(46)
	if area.W < railWidth || float32(len(list))*height > area.H {
		height = sidebarRow
	}
	if fit := int(area.H / height); len(list) > fit {
		first := min(max(sb.w.panes.workspaceIndex()-fit/2, 0), len(list)-fit)
		list = list[first : first+fit]
	}
	for i, ws := range list {
		r := sketch.R(area.X, area.Y+float32(i)*height, area.W, height-2)
		st, tile := label.In(look.Muted), sketch.R(r.X+5, r.Y+(r.H-22)/2, 22, 22)
		if ws.ID == 0 {
			sb.drawMissing(s, r, tile, ws)
			continue
		}
		fill, ink, deck := look.Line, look.Text, sb.w.talk.deckOf(ws.ID)
		if ws.ID == sb.w.panes.workspace().ID {
			st, fill, ink = bold, look.Acting, look.OnColor
			s.Fill(r, look.Surface, 7)
		}
		if deck.Run.Active() {
			fill, ink = look.Thinking, look.OnColor
		}
		panes := sb.w.panes.of(ws)
		if deck.Approval() != nil || slices.ContainsFunc(panes, func(p *pane) bool { return p.info.State == roster.Blocked }) {
			s.Fill(tile, look.NeedsUser, 11)
			s.Icon(tile, 14, sketch.Bang, look.OnColor)
		} else {
			initial := strings.ToUpper(string([]rune(ws.Name + " ")[0]))
			s.Fill(tile, fill, 6)
			s.Text(sketch.R(tile.X+(tile.W-bold.Width(initial))/2, tile.Y, tile.W, tile.H), initial, bold.In(ink))
		}
		name := sketch.R(40, r.Y, r.W-54, r.H)
		if height > sidebarRow {
			name.Y, name.H = r.Y+5, 18
			s.Text(sketch.R(40, r.Y+23, r.W-40, 16), shortPath(ws.Dir, sb.w.deps.Link.Home(), r.W-40), caption)
		}
		s.Text(name, ws.Name, st)
		switch {
		case slices.ContainsFunc(panes, func(p *pane) bool { return p.rang }):
			s.Icon(sketch.R(r.X+r.W-18, name.Y, 14, name.H), 12, sketch.Bell, look.Waiting)
		case deck.Run.Active() && area.W > railWidth:
			s.Icon(sketch.R(r.X+r.W-18, name.Y, 14, name.H), 12, sketch.Spark, look.Thinking)
		case slices.ContainsFunc(panes, (*pane).working) && area.W > railWidth:
			s.Icon(sketch.R(r.X+r.W-18, name.Y, 14, name.H), 12, sketch.Busy, look.Acting)
		}
		s.Spot(sketch.Spot{
			Rect: r, Hint: ws.Dir, Tap: func() { sb.choose(ws.ID) }, Double: func() { sb.rename(ws) },
			Menu: func(at fyne.Position) {
				sb.w.dialogs.popUp(at,
					command{name: words.T("Rename workspace…"), run: func() { sb.rename(ws) }},
					command{name: words.T("Close workspace"), run: func() { sb.close(ws) }})
			},
		})
	}
	return area.Y + float32(len(list))*height
}

// shortPath keeps the end of a path, which tells folders apart.
func shortPath(dir, home string, width float32) string {
	const sep = string(filepath.Separator)
	if home != "" && strings.HasPrefix(dir+sep, home+sep) {
		dir = "~" + dir[len(home):]
	}
	for parts := strings.Split(dir, sep); len(parts) > 1 && caption.Width(dir) > width; parts = parts[1:] {
		dir = "…" + sep + strings.Join(parts[1:], sep)
	}
	return dir
}

func (sb *sidebar) choose(id roster.WorkspaceID) {
	if p := sb.w.panes.byID[sb.w.panes.arrangementOf(id).active]; p != nil {
		sb.w.panes.activate(p)
		return
	}
	sb.w.deps.Bots.SetWorkspace(id)
	sb.w.pages.open(NoPage)
	sb.w.panes.sync()
	sb.w.setFocus(sb.w.prompt)
}

func (sb *sidebar) step(by int) {
	if n := len(sb.w.panes.workspaces); n > 0 {
		sb.choose(sb.w.panes.workspaces[(sb.w.panes.workspaceIndex()+by+n)%n].ID)
	}
}

func (sb *sidebar) openFolder() {
	sb.w.dialogs.ask(question{
		title: words.T("Open folder"), yes: words.T("Open"), input: &input{placeholder: "~/project", folder: sb.w.deps.Link.Host() == ""},
		text: words.T("It becomes a workspace, with its own tabs and conversation."),
		do: func(dir string) error {
			id, err := sb.w.deps.Stage.OpenFolder(strings.Trim(dir, ` "'`))
			if id == 0 {
				return err
			}
			sb.w.panes.sync()
			sb.choose(id)
			sb.w.panes.focus()
			sb.w.dialogs.complain(err)
			return nil
		},
	})
}

func (sb *sidebar) rename(ws roster.Workspace) {
	sb.w.dialogs.ask(question{
		title: words.T("Rename workspace"), yes: words.T("Rename"), input: &input{text: ws.Name},
		do: func(name string) error { return sb.w.deps.Stage.RenameWorkspace(ws.ID, strings.TrimSpace(name)) },
	})
}

func (sb *sidebar) close(ws roster.Workspace) {
	sb.w.tabs.confirmEnding(sb.w.panes.of(ws), words.T("Close %s?", ws.Name), words.T("Close workspace"), func() { sb.w.deps.Stage.CloseWorkspace(ws.ID) })
}

// compact reports whether the sidebar is a rail, by choice or for lack of room.
func (sb *sidebar) compact(size fyne.Size) bool { return sb.w.state.Compact || size.Width < 1040 }
