package ui

import (
	"slices"

	"agentzero/bridge/roster"
	"agentzero/ui/layout"
	"agentzero/ui/term"
	"agentzero/ui/words"
)

const (
	narrowestTile = 320
	nudge         = 24 // how far a key moves a seam
	// An AI CLI is not put in a smaller pane than this, where its dialogs would not fit.
	peerWidth, peerHeight = 480, 300
)

type (
	desk = layout.Desk[roster.TabID]
	tree = layout.Node[roster.TabID]
)

// arrangement is how one workspace's tabs are laid out.
type arrangement struct {
	desk
	active roster.TabID
	zoomed roster.TabID // fills the area for as long as it is the active one
}

// keep makes these its tabs. If the active one has gone, its neighbour takes its place.
func (a *arrangement) keep(tabs []roster.TabID) {
	heir, _ := a.Heir(a.active)
	a.Keep(tabs)
	for _, id := range slices.Concat([]roster.TabID{a.active, heir}, a.Tabs()) {
		if slices.Contains(tabs, id) {
			a.active = id
			return
		}
	}
}

// here is the arrangement of the workspace in view.
func (ps *panes) here() *arrangement { return ps.arrangementOf(ps.workspace().ID) }

func (ps *panes) arrangementOf(id roster.WorkspaceID) *arrangement {
	if a := ps.arrangements[id]; a != nil {
		return a
	}
	return &arrangement{}
}

func (ps *panes) tiled() bool { return slices.Contains(ps.w.state.Tiled, ps.workspace().Dir) }

// tree is the active tab's splits, or the grid of all tabs while they are tiled.
func (ps *panes) tree() *tree {
	if a := ps.here(); ps.tiled() {
		return layout.Grid(a.Tabs(), int(ps.area().W/narrowestTile))
	}
	return ps.here().Tree(ps.here().active)
}

func (ps *panes) area() layout.Rect {
	return layout.Rect{W: ps.board.Size().Width, H: ps.board.Size().Height}
}

func (ps *panes) zoomed() bool { return ps.here().zoomed == ps.here().active && ps.tree().Split() }

// place returns the panes on show, and the seams between them.
func (ps *panes) place() ([]layout.Pane[roster.TabID], []layout.Seam[roster.TabID]) {
	if ps.zoomed() {
		return (&tree{Tab: ps.here().active}).Place(ps.area())
	}
	return ps.tree().Place(ps.area())
}

// inSplit reports whether the keys go to one of several panes. Elsewhere, the arrow keys keep their own meanings.
func (ps *panes) inSplit() bool {
	_, inTerminal := ps.w.win.Canvas().Focused().(*term.View)
	return inTerminal && ps.tree().Split()
}

// rearrange shows and stores what a change makes of the workspace in view.
func (ps *panes) rearrange(change func(*arrangement)) {
	change(ps.here())
	ps.w.pages.open(NoPage)
	ps.w.save()
}

func (ps *panes) setTiled(on bool) {
	dir := ps.workspace().Dir
	if ps.w.state.Tiled = slices.DeleteFunc(ps.w.state.Tiled, func(other string) bool { return other == dir }); on {
		ps.w.state.Tiled = append(ps.w.state.Tiled, dir)
	}
}

func (ps *panes) toggleTiles() {
	ps.rearrange(func(a *arrangement) {
		a.zoomed = 0
		ps.setTiled(!ps.tiled())
	})
}

func (ps *panes) toggleZoom(p *pane) {
	zoom := !ps.zoomed()
	ps.rearrange(func(a *arrangement) {
		if a.active, a.zoomed = p.info.ID, 0; zoom {
			a.zoomed = a.active
		}
	})
	ps.focus()
}

// split opens a shell on one side of a pane. Among tiles, it is one more tile.
func (ps *panes) split(of *pane, side layout.Direction) {
	ps.here().zoomed = 0
	ps.activate(of)
	placed, _ := ps.place()
	if !ps.tiled() && slices.ContainsFunc(placed, func(p layout.Pane[roster.TabID]) bool { return p.Tab == of.info.ID && !p.Fits(side) }) {
		actions{ps.w}.Hint(words.T("This pane is too small to split."))
		return
	}
	ps.w.tabs.start(roster.TabSpec{}, func(p *pane) {
		ps.here().Put(p.info.ID, side, of.info.ID)
		ps.enter(p)
	})
}

func (ps *panes) detach(p *pane) {
	ps.rearrange(func(a *arrangement) { a.Detach(p.info.ID) })
	ps.enter(p)
}

func (ps *panes) neighbor(side layout.Direction) (roster.TabID, bool) {
	return ps.tree().Neighbor(ps.area(), ps.here().active, side)
}

func (ps *panes) focusToward(side layout.Direction) {
	if id, ok := ps.neighbor(side); ok {
		ps.enter(ps.byID[id])
	}
}

// moveToward swaps the active pane with its neighbour. With none there, it goes along the strip.
func (ps *panes) moveToward(side layout.Direction) {
	ps.rearrange(func(a *arrangement) {
		at := slices.Index(a.desk, a.Tree(a.active))
		if id, ok := ps.neighbor(side); ok {
			a.Swap(a.active, id)
		} else if side == layout.Left && at > 0 {
			a.Move(a.active, a.desk[at-1].Tabs()[0])
		} else if side == layout.Right && at+1 < len(a.desk) {
			a.Move(a.active, a.desk[at+1].Tabs()[0])
		}
	})
}

func (ps *panes) nudgeToward(side layout.Direction) {
	ps.rearrange(func(a *arrangement) { ps.tree().Nudge(ps.area(), a.active, side, nudge) })
}

func (ps *panes) even() { ps.rearrange(func(*arrangement) { ps.tree().Even() }) }

// seat gives a new peer half of the largest pane on show, if that leaves both enough. The keyboard stays where it is.
func (ps *panes) seat(name string) {
	p, a := ps.named(name), ps.here()
	placed, _ := ps.place()
	if p == nil || len(placed) == 0 || !ps.w.prefs.Terminal.PeersBeside || ps.tiled() || ps.zoomed() || a.Tree(p.info.ID) == nil || a.Tree(p.info.ID).Split() {
		return
	}
	switch largest := slices.MaxFunc(placed, func(a, b layout.Pane[roster.TabID]) int { return int(a.W*a.H - b.W*b.H) }); {
	case largest.W >= 2*peerWidth:
		a.Put(p.info.ID, layout.Right, largest.Tab)
	case largest.W >= peerWidth && largest.H >= 2*peerHeight:
		a.Put(p.info.ID, layout.Down, largest.Tab)
	}
	ps.w.save()
}
