package ui

import (
	"slices"

	"fyne.io/fyne/v2"

	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

func (ps *panes) tiled() bool { return slices.Contains(ps.w.state.Tiled, ps.workspace().Dir) }

func (ps *panes) toggleTiles() {
	dir := ps.workspace().Dir
	if at := slices.Index(ps.w.state.Tiled, dir); at >= 0 {
		ps.w.state.Tiled = slices.Delete(ps.w.state.Tiled, at, at+1)
	} else {
		ps.w.state.Tiled = append(ps.w.state.Tiled, dir)
	}
	ps.w.pages.open(NoPage)
	ps.w.save()
}

const tileHeader = 26

// grid shares out an area, in as many columns as stay wide enough to use. A short
// last row is stretched.
func grid(n int, size fyne.Size) []sketch.Rect {
	const narrowest = 320
	columns := min(n, max(int(size.Width/narrowest), 1))
	rows := (n + columns - 1) / columns
	columns = (n + rows - 1) / rows
	tiles := make([]sketch.Rect, n)
	for i := range tiles {
		row := i / columns
		width, height := float32(int(size.Width)/min(columns, n-row*columns)), float32(int(size.Height)/rows)
		tiles[i] = sketch.R(float32(i%columns)*width, float32(row)*height, width, height)
	}
	return tiles
}

func (ps *panes) arrange(area sketch.Rect, put func(fyne.CanvasObject, sketch.Rect)) {
	const edge = 6
	within := func(r sketch.Rect, top float32) sketch.Rect {
		return sketch.R(area.X+r.X+edge, area.Y+r.Y+top+edge, r.W-edge-1, max(r.H-top-edge, 1))
	}
	full := within(sketch.R(0, 0, area.W, area.H), 0)
	places := map[*pane]sketch.Rect{}
	panes := ps.of(ps.workspace())
	switch {
	case ps.w.pages.shown != NoPage || ps.current() == nil:
	case ps.tiled():
		for i, tile := range grid(len(panes), fyne.NewSize(area.W, area.H)) {
			places[panes[i]] = within(tile, tileHeader)
		}
	default:
		places[ps.current()] = full
	}
	for _, p := range panes {
		if r, ok := places[p]; ok {
			put(p.view, r)
		}
	}
	for _, p := range ps.byID {
		// A new tab needs a size even out of sight. Others reflow when they are next shown.
		if p.view.Size().IsZero() {
			p.view.Resize(fyne.NewSize(full.W, full.H))
		}
		_, shown := places[p]
		if shown != p.shown {
			p.shown, p.rang, p.printed = shown, false, false
			p.view.SetActive(shown)
		}
	}
}

// draw draws what lies under the terminals: the tiles' headers, or why there is none.
func (ps *panes) draw(s *sketch.Sketch, size fyne.Size) {
	panes := ps.of(ps.workspace())
	switch {
	case len(ps.workspaces) == 0:
		drawVacancy(s, size, words.T("No workspace is open"), words.T("A workspace is a folder with its tabs."), ps.w.button(cmdOpenFolder))
	case len(panes) == 0:
		drawVacancy(s, size, words.T("No tab is open"), words.T("A tab runs a shell or an AI CLI, for you and for the model."), ps.w.button(cmdNewTab))
	case ps.tiled():
		for i, tile := range grid(len(panes), size) {
			p, header, st := panes[i], sketch.R(tile.X, tile.Y, tile.W, tileHeader), label.In(look.Muted)
			s.Fill(header, look.Surface, 0)
			if p == ps.current() {
				s.Fill(sketch.R(tile.X, tile.Y+tileHeader-2, tile.W, 2), look.Acting, 0)
				st = bold
			}
			m := p.mark()
			s.Icon(sketch.R(tile.X+6, tile.Y, 18, tileHeader), 13, m.icon, m.hue)
			taken := s.Text(sketch.R(tile.X+28, tile.Y, tile.W-36, tileHeader), p.info.Name, st) + 36
			s.Text(sketch.R(tile.X+taken, tile.Y, tile.W-taken-8, tileHeader), m.word, caption.In(m.hue))
			s.Spot(sketch.Spot{Rect: header, Quiet: true, Tap: func() { ps.enter(p) }, Double: ps.toggleTiles, Menu: ps.w.tabs.menu(p)})
			if tile.X > 0 {
				s.Fill(sketch.R(tile.X, tile.Y, 1, tile.H), look.Line, 0)
			}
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
