package term

import (
	"strings"

	"fyne.io/fyne/v2"

	"agentzero/bridge/screen"
)

// unit is what a drag selects by. Its value is the number of clicks less one.
type unit int

const (
	byCell unit = iota
	byWord
	byLine
	units
)

// selection is held as places in the text, so it follows scrolling and reflow.
type selection struct {
	span, anchor screen.Span
	unit         unit
}

func (s *selection) empty() bool { return s.span.From == s.span.To }

func lineAt(at screen.Pos) screen.Span {
	return screen.Span{From: screen.Pos{Line: at.Line}, To: screen.Pos{Line: at.Line + 1}}
}

// unitAt returns the cell boundary nearest to a point, or the word or line there.
func (v *View) unitAt(point fyne.Position, u unit) screen.Span {
	switch u {
	case byWord:
		return v.screen.WordAt(v.posAt(point))
	case byLine:
		return lineAt(v.posAt(point))
	}
	x, y := v.cellAt(point)
	row, width := &v.frame.Rows[y], v.painter.cell().Width
	part := screen.Whole
	if x < len(row.Cells) {
		part = row.Cells[x].Part
	}
	if part == screen.Right || part == screen.Whole && point.X > (float32(x)+0.5)*width {
		x++
	}
	return screen.Span{From: row.Start.Add(x), To: row.Start.Add(x)}
}

func (v *View) cellAt(point fyne.Position) (x, y int) {
	cell := v.painter.cell()
	return min(max(int(point.X/cell.Width), 0), v.frame.Cols-1), min(max(int(point.Y/cell.Height), 0), len(v.frame.Rows)-1)
}

func (v *View) posAt(point fyne.Position) screen.Pos {
	x, y := v.cellAt(point)
	return v.frame.Rows[y].Start.Add(x)
}

func (v *View) selectSpan(span screen.Span) {
	v.selection, v.blocks.chosen = selection{span: span, anchor: span}, nil
	v.paint()
}

func (v *View) tellSelecting() {
	if v.OnSelect != nil {
		v.OnSelect()
	}
}

func (v *View) startSelection(point fyne.Position, u unit) {
	v.tellSelecting()
	v.selectSpan(v.unitAt(point, u))
	v.selection.unit = u
}

func (v *View) extendSelection(point fyne.Position) {
	s := &v.selection
	to := v.unitAt(point, s.unit)
	if s.span = s.anchor; to.From.Compare(s.span.From) < 0 {
		s.span.From = to.From
	}
	if to.To.Compare(s.span.To) > 0 {
		s.span.To = to.To
	}
	v.paint()
}

// selected leaves off the last line's end, so that pasting a line does not run it.
func (v *View) selected() string { return strings.TrimRight(v.screen.TextIn(v.selection.span), "\n") }

// SelectAll selects the screen and its scrollback.
func (v *View) SelectAll() {
	last := v.screen.RowStart(v.frame.Above + v.frame.Below + len(v.frame.Rows))
	v.selectSpan(screen.Span{To: lineAt(last).To})
}

// Copy puts the selected text, or else a chosen command's output, on the clipboard.
func (v *View) Copy() {
	if text := v.selected(); text != "" {
		fyne.CurrentApp().Clipboard().SetContent(text)
	} else if v.blocks.chosen != nil {
		v.CopyOutput()
	}
}

// Paste sends the clipboard's text to the program.
func (v *View) Paste() { v.paste(fyne.CurrentApp().Clipboard().Content()) }
