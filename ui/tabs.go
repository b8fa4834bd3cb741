package ui

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"agentzero/bridge/roster"
	"agentzero/ui/layout"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

// The chrome's styles of text.
var (
	heading = sketch.Style{Size: 18, Bold: true, Color: look.Text}
	bold    = sketch.Style{Size: 13, Bold: true, Color: look.Text}
	label   = sketch.Style{Size: 13, Color: look.Text}
	caption = sketch.Style{Size: look.Small, Color: look.Muted}
)

// tabStrip lists the tabs of the workspace in view, and opens, renames and closes them.
type tabStrip struct{ gripBoard }

func newTabStrip(w *Window) *tabStrip {
	ts := &tabStrip{gripBoard{w: w}}
	ts.Frame, ts.Draw = actions{w}, ts.draw
	ts.ExtendBaseWidget(ts)
	return ts
}

func (ts *tabStrip) draw(s *sketch.Sketch, size fyne.Size) {
	const tool, narrowest, widest, trim = 32, 92, 190, 62
	ts.grips = nil
	s.Fill(sketch.R(0, 0, size.Width, size.Height), look.Chrome, 0)
	if ts.w.pages.shown != NoPage {
		ts.w.pages.drawTitle(s, size)
		return
	}
	if len(ts.w.panes.workspaces) == 0 {
		return
	}
	panes, room := ts.w.panes.of(ts.w.panes.workspace()), size.Width-3*tool-16
	// Tabs that do not fit give way to those around the active one.
	if fit := int(room / narrowest); len(panes) > fit {
		room -= tool
		fit = max(int(room/narrowest), 1)
		first := min(max(slices.Index(panes, ts.w.panes.current())-fit/2, 0), len(panes)-fit)
		panes = panes[first : first+fit]
		s.IconButton(sketch.R(size.Width-3*tool-8, 6, tool-4, 28), sketch.Down, look.Muted, words.T("All tabs"), ts.list)
	}
	// The active tab keeps its whole name, and the others share what is left.
	wanted := func(p *pane) float32 {
		if p.info.Title != "" || p.info.Work.Dir != "" { // which may change all the time
			return widest
		}
		return min(max(bold.Width(p.info.Name)+trim, narrowest), widest)
	}
	if ts.w.panes.current() != nil {
		room -= wanted(ts.w.panes.current())
	}
	var x float32
	for _, p := range panes {
		width := wanted(p)
		if p != ts.w.panes.current() {
			width = min(width, room/float32(max(len(panes)-1, 1)))
		}
		width = float32(int(width))
		ts.drawTab(s, p, sketch.R(x, 0, width, size.Height))
		ts.grips = append(ts.grips, grip{layout.Rect{X: x, W: width, H: size.Height}, p})
		x += width
	}
	plus := sketch.R(x+4, 6, tool-4, 28)
	s.IconButton(plus, sketch.Plus, look.Muted, words.T("New tab: a shell or an AI CLI"), func() {
		ts.showNewMenu(ts.Position().AddXY(plus.X, barHeight))
	})
	hue := look.Muted
	if ts.w.panes.tiled() {
		hue = look.Acting
	}
	s.IconButton(sketch.R(size.Width-2*tool-8, 6, tool-4, 28), sketch.Tiles, hue, ts.w.command(cmdTile).hint(), ts.w.panes.toggleTiles)
	if hue = look.Muted; ts.w.state.NoCards && ts.w.talk.deck.Run.Active() {
		hue = look.Thinking
	}
	s.IconButton(sketch.R(size.Width-tool-8, 6, tool-4, 28), sketch.Panel, hue, ts.w.command(cmdToggleCards).hint(), ts.w.talk.toggle)
}

func (ts *tabStrip) drawTab(s *sketch.Sketch, p *pane, r sketch.Rect) {
	m, st, active := p.mark(), label.In(look.Muted), p == ts.w.panes.current()
	a := ts.w.panes.here()
	group := a.Tree(p.info.ID)
	if group == a.Tree(a.active) {
		s.Fill(r, look.Ground, 0)
	}
	if tabs := group.Tabs(); len(tabs) > 1 { // one line joins the tabs of a split
		line := sketch.R(r.X, 0, r.W, 2)
		if tabs[len(tabs)-1] == p.info.ID {
			line.W -= 4
		}
		s.Box(line, sketch.Box{Fill: look.Mix(look.Chrome, look.Acting, 0.4)})
	}
	if active {
		st = bold
		s.Fill(sketch.R(r.X, 0, r.W, 2), look.Acting, 0)
	}
	icon := sketch.R(r.X+9, 11, 18, 18)
	if p.info.State == roster.Blocked {
		s.Fill(icon, m.hue, 9)
		st.Color, m.hue = m.hue, look.OnColor
	}
	s.Icon(icon, 14, m.icon, m.hue)
	room := r.W - 36
	if active || p.printed {
		room -= 18
	}
	name := drawWork(s, p.info.Work, sketch.R(r.X+32, 0, room, r.H))
	if taken := s.Text(name, p.info.Name, st) + 6; room-taken > 30 {
		s.Text(sketch.R(name.X+taken, name.Y, room-taken, name.H), p.info.Title, caption)
	}
	s.Spot(sketch.Spot{
		Rect: r, Quiet: active, Tap: func() { ts.w.panes.enter(p) }, Double: func() { ts.rename(p) }, Menu: ts.menu(p),
		Hint: dotted(p.info.Name, p.info.Work.Branch, m.word, cmp.Or(p.info.Running, p.info.Title, p.info.Dir)),
	})
	if active {
		s.IconButton(sketch.R(r.X+r.W-25, 10, 20, 20), sketch.Cross, look.Muted, ts.w.command(cmdCloseTab).hint(), func() { ts.close(p) })
	} else if p.printed {
		s.Fill(sketch.R(r.X+r.W-18, 17, 6, 6), look.Acting, 3)
	}
}

func dotted(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

func (ts *tabStrip) menu(p *pane) func(fyne.Position) {
	return func(at fyne.Position) {
		ps := ts.w.panes
		item := func(id commandID, run func()) command {
			return command{name: ts.w.command(id).name, key: ts.w.command(id).key, run: run}
		}
		items := []command{item(cmdSplitRight, func() { ps.split(p, layout.Right) }), item(cmdSplitDown, func() { ps.split(p, layout.Down) })}
		if ps.here().Tree(p.info.ID).Split() {
			items = append(items, item(cmdDetach, func() { ps.detach(p) }))
		}
		items = append(items, ts.w.review.menu(p)...)
		ts.w.dialogs.popUp(at, append(items, item(cmdRenameTab, func() { ts.rename(p) }), item(cmdCloseTab, func() { ts.close(p) }))...)
	}
}

func (ts *tabStrip) list() {
	var items []command
	for _, p := range ts.w.panes.of(ts.w.panes.workspace()) {
		items = append(items, command{name: dotted(p.info.Name, p.mark().word), run: func() { ts.w.panes.enter(p) }, checked: p == ts.w.panes.current()})
	}
	ts.w.dialogs.popUp(ts.Position().AddXY(ts.Size().Width-160, barHeight), items...)
}

// goTo shows the nth tab, and for 9 the last.
func (ts *tabStrip) goTo(n int) {
	if panes := ts.w.panes.of(ts.w.panes.workspace()); n == 9 && len(panes) > 0 {
		ts.w.panes.activate(panes[len(panes)-1])
	} else if n <= len(panes) {
		ts.w.panes.activate(panes[n-1])
	}
}

func (ts *tabStrip) step(by int) {
	if panes := ts.w.panes.of(ts.w.panes.workspace()); len(panes) > 0 {
		ts.w.panes.activate(panes[(slices.Index(panes, ts.w.panes.current())+by+len(panes))%len(panes)])
	}
}
