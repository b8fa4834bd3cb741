package ui

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

const (
	paletteWidth = 560
	paletteRows  = 10
	paletteRow   = 32
)

// palette finds a command, a tab or a workspace by a few letters of its name.
type palette struct {
	sketch.Board
	w             *Window
	all, found    []command
	first, chosen int
}

var _ fyne.Scrollable = (*palette)(nil)

func (ds *dialogs) showPalette() {
	p := &palette{w: ds.w}
	p.all = slices.Concat(ds.w.commands, ds.w.statusBar.providerCommands())
	for _, ws := range ds.w.panes.workspaces {
		p.all = append(p.all, command{name: words.T("Go to workspace %s", ws.Name), run: func() { ds.w.sidebar.choose(ws.ID) }})
		for _, pane := range ds.w.panes.of(ws) {
			p.all = append(p.all, command{name: words.T("Go to %s", pane.info.Name), run: func() { ds.w.panes.enter(pane) }})
		}
	}
	p.found, p.Draw, p.Frame = p.all, p.draw, actions{ds.w}
	p.ExtendBaseWidget(p)

	search := widget.NewEntry()
	search.PlaceHolder, search.OnChanged = words.T("Type a command, a tab or a workspace"), p.filter
	list := container.NewGridWrap(fyne.NewSize(paletteWidth, paletteRows*paletteRow), p)
	ds.float(look.Inset(4, 4, container.NewVBox(search, list)), fyne.NewPos(float32(int(ds.w.root.Size().Width-paletteWidth)/2), 64), p.key)
	ds.w.win.Canvas().Focus(search)
	ds.w.tabs.findPeers(func(peers []command) {
		p.all = slices.Insert(p.all, int(cmdNewTab)+1, peers...)
		p.filter(search.Text)
	})
}

func (p *palette) filter(text string) {
	parts := strings.Fields(words.Spell(text))
	p.found = slices.DeleteFunc(slices.Clone(p.all), func(c command) bool {
		names := words.Spell(strings.Join(append(words.English(c.name), c.name), "\n"))
		return slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(names, part) })
	})
	p.chosen = 0
	p.move(0)
}

func (p *palette) move(by int) {
	p.chosen = max(min(p.chosen+by, len(p.found)-1), 0)
	p.first = max(min(p.first, p.chosen), p.chosen-paletteRows+1)
	p.Refresh()
}

func (p *palette) key(k key) bool {
	switch k.name {
	case fyne.KeyUp:
		p.move(-1)
	case fyne.KeyDown:
		p.move(1)
	case fyne.KeyReturn:
		if len(p.found) > 0 {
			p.w.dialogs.pick(p.found[p.chosen])
		}
	default:
		return false
	}
	return true
}

// Scrolled implements fyne.Scrollable.
func (p *palette) Scrolled(e *fyne.ScrollEvent) {
	if e.Scrolled.DY > 0 {
		p.move(-1)
	} else {
		p.move(1)
	}
}

func (p *palette) draw(s *sketch.Sketch, size fyne.Size) {
	if len(p.found) == 0 {
		s.Text(sketch.R(inset, 0, size.Width, paletteRow), words.T("Nothing has that name."), label.In(look.Muted))
	}
	for i := p.first; i < min(p.first+paletteRows, len(p.found)); i++ {
		p.w.dialogs.drawCommand(s, sketch.R(0, float32(i-p.first)*paletteRow, size.Width, paletteRow), p.found[i], i == p.chosen)
	}
}
