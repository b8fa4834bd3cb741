package ui

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"agentzero/bridge/roster"
	"agentzero/ui/layout"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/term"
	"agentzero/ui/words"
)

const (
	tileHeader = 26
	seamGrip   = 3 // on each side of the line
)

// headed reports whether the panes have headers: one by itself needs none.
func (ps *panes) headed() bool { return ps.tiled() || ps.tree().Split() }

func (ps *panes) arrange(area sketch.Rect, put func(fyne.CanvasObject, sketch.Rect)) {
	const edge = 6
	within := func(r layout.Rect, top float32) sketch.Rect {
		return sketch.R(area.X+r.X+term.Gutter, area.Y+r.Y+top+edge, max(r.W-term.Gutter-1, 1), max(r.H-top-edge, 1))
	}
	if a := ps.here(); a.zoomed != a.active && slices.Contains(ps.tree().Tabs(), a.zoomed) {
		a.zoomed = 0 // going to a pane behind it has ended the zoom
	}
	var top float32
	if ps.headed() {
		top = tileHeader
	}
	ps.board.Resize(fyne.NewSize(area.W, area.H)) // also under a page
	placed, seams := ps.place()
	if ps.w.pages.shown != NoPage {
		placed, seams = nil, nil
	}
	onShow := map[roster.TabID]bool{}
	for _, p := range placed {
		put(ps.byID[p.Tab].view, within(p.Rect, top))
		onShow[p.Tab] = true
	}
	for i := 0; i < len(seams) && !ps.tiled(); i++ {
		if i == len(ps.seams) {
			ps.seams = append(ps.seams, newSeam(ps))
		}
		s := seams[i]
		ps.seams[i].at = s
		put(ps.seams[i], sketch.R(area.X+s.X-seamGrip, area.Y+s.Y-seamGrip, s.W+2*seamGrip, s.H+2*seamGrip))
	}
	full := within(ps.area(), 0)
	for id, p := range ps.byID {
		// A new tab needs a size even out of sight. Others reflow when they are next shown.
		if p.view.Size().IsZero() {
			p.view.Resize(fyne.NewSize(full.W, full.H))
		}
		if shown := onShow[id]; shown != p.shown {
			p.shown, p.rang, p.printed = shown, false, false
			p.view.SetActive(shown)
		}
	}
}

// draw draws what lies under the terminals: their ground and headers, or why there is none.
func (ps *panes) draw(s *sketch.Sketch, size fyne.Size) {
	placed, _ := ps.place()
	switch {
	case len(ps.workspaces) == 0:
		drawVacancy(s, size, words.T("No workspace is open"), words.T("A workspace is a folder with its tabs."), ps.w.button(cmdOpenFolder))
	case len(placed) == 0:
		drawVacancy(s, size, words.T("No tab is open"), words.T("A tab runs a shell or an AI CLI, for you and for the model."), ps.w.button(cmdNewTab))
	case ps.scheme.Bg.A != 0:
		s.Box(sketch.R(0, 0, size.Width+dividerWidth, size.Height), sketch.Box{Fill: ps.scheme.Bg})
	}
	ps.board.grips = nil
	for _, tile := range placed {
		if p := ps.byID[tile.Tab]; p != nil && ps.headed() {
			ps.drawHeader(s, p, sketch.R(tile.X, tile.Y, tile.W, tileHeader))
			ps.board.grips = append(ps.board.grips, grip{layout.Rect{X: tile.X, Y: tile.Y, W: tile.W, H: tileHeader}, p})
		}
		if tile.X > 0 {
			s.Fill(sketch.R(tile.X, tile.Y, 1, tile.H), look.Line, 0)
		}
	}
}

func (ps *panes) drawHeader(s *sketch.Sketch, p *pane, header sketch.Rect) {
	m, st, r := p.mark(), label.In(look.Muted), sketch.R(header.X+28, header.Y, header.W-32, header.H)
	s.Fill(header, look.Surface, 0)
	s.Icon(sketch.R(header.X+6, header.Y, 18, tileHeader), 13, m.icon, m.hue)
	s.Spot(sketch.Spot{Rect: header, Quiet: true, Tap: func() { ps.enter(p) }, Double: func() { ps.toggleZoom(p) }, Menu: ps.w.tabs.menu(p)})
	if p == ps.current() {
		s.Fill(sketch.R(header.X, header.Y+tileHeader-2, header.W, 2), look.Acting, 0)
		st, r.W = bold, r.W-22
		icon, hue := sketch.Grow, look.Muted
		if ps.zoomed() {
			icon, hue = sketch.Tiles, look.Acting
			r.W -= s.TextRight(r, words.T("%d more", len(ps.tree().Tabs())-1), caption.In(hue)) + 6
		}
		s.IconButton(sketch.R(header.X+header.W-25, header.Y+2, 21, 21), icon, hue, ps.w.command(cmdZoomPane).hint(), func() { ps.toggleZoom(p) })
	}
	for _, part := range []sketch.Span{{Text: p.info.Name, Style: st}, {Text: m.word, Style: caption.In(m.hue)}, {Text: cmp.Or(p.info.Title, p.info.Running), Style: caption}} {
		if taken := s.Text(r, part.Text, part.Style); taken > 0 {
			r.X, r.W = r.X+taken+8, r.W-taken-8
		}
	}
}

func drawVacancy(s *sketch.Sketch, size fyne.Size, title, text string, button sketch.Button) {
	const width = 300
	x, y := (size.Width-width)/2, float32(int(size.Height/2-60))
	y += s.Paragraph(x, y, width, title, heading) + 6
	y += s.Paragraph(x, y, width, text, label.In(look.Muted)) + 14
	s.ButtonRow(x, y, width, button)
}

// seam is the line between two panes, which the user can drag. A double click evens the panes out.
type seam struct {
	sketch.Board
	ps *panes
	at layout.Seam[roster.TabID]
}

var _ fyne.Draggable = (*seam)(nil)

func newSeam(ps *panes) *seam {
	s := &seam{ps: ps}
	s.Frame = actions{ps.w}
	s.Draw = func(to *sketch.Sketch, size fyne.Size) {
		to.Spot(sketch.Spot{Rect: sketch.R(0, 0, size.Width, size.Height), Quiet: true, Double: ps.even})
	}
	s.ExtendBaseWidget(s)
	return s
}

func (s *seam) Cursor() desktop.Cursor {
	if s.at.Node.Stacked {
		return desktop.VResizeCursor
	}
	return desktop.HResizeCursor
}

func (s *seam) Dragged(e *fyne.DragEvent) {
	s.at.MoveTo(e.AbsolutePosition.Subtract(s.ps.board.Position()).Components())
	s.ps.w.arrange(s.ps.w.root.Size())
	s.ps.board.Refresh()
}

func (s *seam) DragEnd() {
	s.ps.w.refocus()
	s.ps.w.save()
}
