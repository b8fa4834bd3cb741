package ui

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

const menuRow = 28

// group is a part of the main menu.
type group struct {
	name        string
	first, last commandID
}

func groups() []group {
	return []group{
		{words.T("Tab"), cmdNewTab, cmdFind},
		{words.T("Split"), cmdSplitRight, cmdEven},
		{words.T("Commands"), cmdPreviousCommand, cmdClearScrollback},
		{words.T("Workspace"), cmdOpenFolder, cmdPreviousWorkspace},
		{words.T("Run"), cmdNewConversation, cmdStop},
		{words.T("View"), cmdFocus, cmdZoomReset},
		{words.T("App"), cmdPalette, cmdQuit},
	}
}

// showMenu shows every command with its key, all at once.
func (ds *dialogs) showMenu() {
	var parts [][]command
	for _, g := range groups() {
		parts = append(parts, append([]command{{name: g.name}}, ds.w.commands[g.first:g.last+1]...))
	}
	// Three columns fit the smallest window.
	ds.showColumns(fyne.NewPos(6, barHeight), slices.Concat(parts[:3]...), slices.Concat(parts[3:5]...), slices.Concat(parts[5:]...))
}

// setNativeMenu fills a Mac's menu bar. Elsewhere, Fyne's would take Alt from the terminal.
func (w *Window) setNativeMenu() {
	var menus []*fyne.Menu
	for _, g := range groups() {
		menu := fyne.NewMenu(g.name)
		// The system's own menu has Quit, and it asks through the close intercept.
		for _, c := range w.commands[g.first:min(g.last+1, cmdQuit)] {
			menu.Items = append(menu.Items, &fyne.MenuItem{Label: c.name, Action: c.run, Shortcut: c.key.shortcut()})
		}
		menus = append(menus, menu)
	}
	w.win.SetMainMenu(fyne.NewMainMenu(menus...))
}

// menu is columns of commands. One with nothing to run is a heading.
type menu struct {
	w           *Window
	board       *sketch.Board
	columns     [][]command
	widths      []float32
	rowHeight   float32
	column, row int // the keyboard's choice; the row is -1 until an arrow key is pressed
}

func (ds *dialogs) popUp(at fyne.Position, commands ...command) {
	// A long list goes on in further columns.
	ds.showColumns(at, slices.Collect(slices.Chunk(commands, int(ds.w.root.Size().Height/menuRow)-4))...)
}

func (ds *dialogs) showColumns(at fyne.Position, columns ...[]command) {
	m := &menu{w: ds.w, columns: columns, row: -1, rowHeight: menuRow}
	var size fyne.Size
	for _, column := range columns {
		m.rowHeight = min(m.rowHeight, float32(int((ds.w.root.Size().Height-2*inset)/float32(max(len(column), 1)))))
	}
	for _, column := range columns {
		var width float32
		for _, c := range column {
			width = max(width, min(label.Width(c.name), 320)+caption.Width(c.key.String())+4*inset)
		}
		m.widths = append(m.widths, float32(int(width)))
		size = fyne.NewSize(size.Width+float32(int(width)), max(size.Height, float32(len(column))*m.rowHeight))
	}
	if room := ds.w.root.Size().Width - 2*inset; size.Width > room {
		for i := range m.widths {
			m.widths[i] = float32(int(m.widths[i] * room / size.Width))
		}
		size.Width = room
	}
	m.board = sketch.NewBoard(actions{ds.w}, m.draw)
	ds.float(container.NewGridWrap(size, m.board), at, m.key)
}

// float shows content over the window until a click outside it, or Esc.
func (ds *dialogs) float(content fyne.CanvasObject, at fyne.Position, typed func(key) bool) {
	ds.dismiss()
	popUp := widget.NewPopUp(content, ds.w.win.Canvas())
	// A click outside closes the pop-up without a word, so later keys may be for another.
	ds.top = &dialog{hide: popUp.Hide, key: func(k key, _ bool) bool {
		if k.name == fyne.KeyEscape && popUp.Visible() {
			ds.dismiss()
			return true
		}
		return popUp.Visible() && typed(k)
	}}
	popUp.ShowAtPosition(at)
}

func (m *menu) draw(s *sketch.Sketch, _ fyne.Size) {
	var x float32
	for i, column := range m.columns {
		for j, c := range column {
			r := sketch.R(x, float32(j)*m.rowHeight, m.widths[i], m.rowHeight)
			if c.run == nil {
				s.Text(sketch.R(r.X+inset, r.Y+4, r.W, r.H-4), c.name, bold.In(look.Acting))
			} else {
				m.w.dialogs.drawCommand(s, r, c, i == m.column && j == m.row)
			}
		}
		x += m.widths[i]
	}
}

func (ds *dialogs) drawCommand(s *sketch.Sketch, r sketch.Rect, c command, chosen bool) {
	if chosen {
		s.Fill(r, theme.ColorNameSelection, 6)
	}
	if c.checked {
		s.Icon(sketch.R(r.X+r.W-28, r.Y, 20, r.H), 14, sketch.Check, look.Acting)
	}
	text := sketch.R(r.X+inset, r.Y, r.W-2*inset, r.H)
	text.W -= s.TextRight(text, c.key.String(), caption) + 6
	s.Text(text, c.name, label)
	s.Spot(sketch.Spot{Rect: r, Tap: func() { ds.pick(c) }})
}

func (ds *dialogs) pick(c command) {
	ds.dismiss()
	c.run()
}

func (m *menu) key(k key) bool {
	step := 1
	switch k.name {
	case fyne.KeyReturn:
		if m.row >= 0 {
			m.w.dialogs.pick(m.columns[m.column][m.row])
		}
		return true
	case fyne.KeyUp:
		step, m.row = -1, max(m.row, 0)-1
	case fyne.KeyDown:
		m.row++
	case fyne.KeyLeft:
		m.column = max(m.column-1, 0)
	case fyne.KeyRight:
		m.column = min(m.column+1, len(m.columns)-1)
	default:
		return false
	}
	column := m.columns[m.column]
	for m.row = (m.row + len(column)) % len(column); column[m.row].run == nil; {
		m.row = (m.row + step + len(column)) % len(column)
	}
	m.board.Refresh()
	return true
}
