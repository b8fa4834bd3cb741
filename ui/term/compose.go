package term

import (
	"fyne.io/fyne/v2"

	"agentzero/bridge/screen"
)

// preedit is an input method's unfinished text. It lies over the screen, and the program knows nothing of it.
type preedit struct {
	cells  []screen.Cell
	cursor int // a column within it
}

// Compose implements ime.Field.
func (v *View) Compose(text string, cursor int) {
	runes := []rune(text)
	v.keyboard.preedit = preedit{cellsOf(text), len(cellsOf(string(runes[:min(max(cursor, 0), len(runes))])))}
	if text != "" {
		v.showCursor()
	}
	v.paint()
}

// cellsOf lays text out as a screen would.
func cellsOf(text string) []screen.Cell {
	var f screen.Frame
	s := screen.New(2*len(text)+2, 1, 0)
	s.Feed(append([]byte("\x1b[4m"), s.Paste(text)...))
	s.Snapshot(&f, nil)
	return f.Rows[0].Cells
}

// Commit implements ime.Field.
func (v *View) Commit(text string) { v.input(v.screen.Modes().Encode(screen.Stroke{Text: text})) }

// Caret implements ime.Field.
func (v *View) Caret() (fyne.Position, fyne.Size) {
	if v.painter == nil {
		return fyne.Position{}, fyne.Size{}
	}
	at, cell := v.caretCell, v.painter.cell()
	return v.surface.Position().AddXY(float32(at.X)*cell.Width, float32(at.Y)*cell.Height), cell
}

// placePreedit draws it at the cursor, even a hidden one, and moves it left where the row is too short.
func (v *View) placePreedit() {
	f, p := &v.frame, v.keyboard.preedit
	v.caretCell = screen.Cursor{X: f.Cursor.X, Y: min(f.Cursor.Y, len(f.Rows)-1)}
	if len(p.cells) == 0 || f.Cursor.Y >= len(f.Rows) {
		return
	}
	for len(p.cells) >= f.Cols || len(p.cells) > 0 && p.cells[0].Part == screen.Right {
		p.cells, p.cursor = p.cells[1:], max(p.cursor-1, 0)
	}
	row, x := &f.Rows[f.Cursor.Y], min(f.Cursor.X, f.Cols-len(p.cells))
	end := x + len(p.cells)
	row.Extend(min(end+1, f.Cols))
	copy(row.Cells[x:], p.cells)
	// Half of a wide character is not left on either side.
	if x > 0 && row.Cells[x-1].Part == screen.Left {
		row.Cells[x-1] = screen.Cell{}
	}
	if end < len(row.Cells) && row.Cells[end].Part == screen.Right {
		row.Cells[end] = screen.Cell{}
	}
	for i := x; i < end; i++ {
		row.Cells[i].Bg = toColor(v.palette.Selection)
	}
	v.caretCell.X = x
	f.Cursor.X, f.Cursor.Shape = min(x+p.cursor, f.Cols-1), screen.Bar
}
