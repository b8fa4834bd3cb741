package term

import (
	"image/color"

	"fyne.io/fyne/v2"

	"agentzero/bridge/screen"
)

// painter draws rows of cells. The selection, search marks and block cursor
// reach it as plain colours, so it knows of none of them.
type painter interface {
	object() fyne.CanvasObject
	cell() fyne.Size
	// paint returns how many rows it had to draw. It may not keep the frame.
	paint(f *screen.Frame) int
	close()
}

func (v *View) newPainter() painter {
	if v.options.Painter == "classic" {
		return newClassic(v.options.FontSize, &v.palette, v.paint)
	}
	return newRaster(v.options, v.scale, &v.palette, v.layout)
}

// Search marks are dark text on yellow or orange, in either palette.
var (
	markText    = screen.RGB(0x1c, 0x20, 0x29)
	markAny     = screen.RGB(0xf2, 0xd9, 0x7c)
	markCurrent = screen.RGB(0xff, 0x96, 0x3c)
)

func (v *View) paint() {
	if v.painter == nil {
		return
	}
	f := &v.frame
	wasAlt := f.Modes.AltScreen
	v.screen.Snapshot(f, v.top)
	if f.Below == 0 {
		v.top = nil
	}
	if f.Modes.AltScreen != wasAlt {
		v.selection, v.link = selection{}, screen.Span{}
	}
	if text := v.screen.Copied(); text != "" {
		fyne.CurrentApp().Clipboard().SetContent(text)
	}

	if f.Modes.ReverseVideo {
		v.restyle(screen.Everything, func(st *screen.Style) { st.Attr ^= screen.Inverse })
	}
	v.restyle(v.link, func(st *screen.Style) { st.Attr = st.Attr&^screen.AnyUnderline | screen.Underline })
	v.restyle(v.selection.span, func(st *screen.Style) {
		st.Bg, st.Attr = toColor(v.palette.Selection), st.Attr&^screen.Inverse
	})
	if v.finder != nil {
		v.finder.mark()
	}
	v.blocks.show(f)
	v.pictures.show(f)
	v.placePreedit()
	v.placeCursor()
	v.pacer.rest(f, v.painter.paint(f))
	v.bar.show(f)
	v.retryHeld()
}

// restyle changes the frame's copy of the cells in a span.
func (v *View) restyle(span screen.Span, change func(*screen.Style)) {
	for y := range v.frame.Rows {
		row := &v.frame.Rows[y]
		if from, to := span.Columns(row, v.frame.Cols); from < to {
			row.Extend(to)
			for x := from; x < to; x++ {
				change(&row.Cells[x].Style)
			}
		}
	}
}

// placeCursor recolours the cell for a block, and uses the caret for the other
// shapes. Without the keyboard, the cursor is an outline.
func (v *View) placeCursor() {
	f, cell := &v.frame, v.painter.cell()
	var (
		at           fyne.Position
		size         fyne.Size
		fill, stroke color.RGBA
	)
	if c := f.Cursor; !f.Modes.HideCursor && c.Y < len(f.Rows) {
		row, width := &f.Rows[c.Y], 1
		row.Extend(c.X + 1)
		if part := row.Cells[c.X].Part; part != screen.Whole {
			c.X, width = c.X-int(part-screen.Left), 2
		}
		at = v.surface.Position().AddXY(float32(c.X)*cell.Width, float32(c.Y)*cell.Height)
		size, fill = fyne.NewSize(float32(width)*cell.Width, cell.Height), v.palette.Cursor
		switch {
		case !v.focused:
			fill, stroke = stroke, fill
		case c.Shape == screen.Bar:
			size.Width = 2
		case c.Shape == screen.Underscore:
			at.Y, size.Height = at.Y+size.Height-2, 2
		default:
			for x := c.X; x < c.X+width; x++ {
				st := &row.Cells[x].Style
				st.Fg, st.Bg, st.Attr = toColor(v.palette.Bg), toColor(fill), st.Attr&^(screen.Inverse|screen.Faint)
			}
			at, size, fill = fyne.Position{}, fyne.Size{}, color.RGBA{}
		}
	}
	if k := v.caret; k.Position() != at || k.Size() != size || k.FillColor != fill || k.StrokeColor != stroke {
		k.FillColor, k.StrokeColor, k.StrokeWidth = fill, stroke, float32(stroke.A/0xff)
		k.Move(at)
		k.Resize(size)
		k.Refresh()
	}
}

func toColor(c color.RGBA) screen.Color { return screen.RGB(c.R, c.G, c.B) }

// vanishes reports black text on the dark palette, and white on the light one,
// as printed by a program that assumed the other.
func vanishes(c screen.Color, p *screen.Palette) bool {
	if !p.Light {
		return c == screen.Indexed(0)
	}
	return c == screen.Indexed(7) || c == screen.Indexed(15)
}

// mix is three parts of a to two of b.
func mix(a, b color.RGBA) color.RGBA {
	const share = 0xff * 2 / 5
	return color.RGBA{blend(a.R, b.R, share), blend(a.G, b.G, share), blend(a.B, b.B, share), 0xff}
}

// colors returns what a style's text and background come to.
func colors(p *screen.Palette, st screen.Style) (fg, bg color.RGBA) {
	fg, bg = p.Resolve(st.Fg, p.Fg), p.Resolve(st.Bg, p.Bg)
	if st.Bg == 0 && st.Attr&screen.Inverse == 0 && vanishes(st.Fg, p) {
		fg = mix(p.Fg, fg)
	}
	// Our light theme's hues are dark enough to be text, so black on them, as in htop's bars, turns white.
	if st.Fg == screen.Indexed(0) && p.Bg == screen.Light.Bg && st.Bg > screen.Indexed(0) && st.Bg < screen.Indexed(7) {
		fg = p.Resolve(screen.Indexed(15), fg)
	}
	if st.Attr&screen.Faint != 0 {
		fg = mix(fg, bg)
	}
	if st.Attr&screen.Inverse != 0 {
		fg, bg = bg, fg
	}
	if st.Attr&screen.Hidden != 0 {
		fg = bg
	}
	return fg, bg
}
