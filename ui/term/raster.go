package term

import (
	"image"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"agentzero/bridge/screen"
	"agentzero/ui/term/glyph"
)

// raster paints each row into a texture of its own, from cached glyphs. A row
// that only moved keeps its texture.
type raster struct {
	brush  brush
	scale  float32
	box    *fyne.Container
	strips []*strip
	spare  []*strip
	redo   func() // asks the View to lay out and paint again

	searching bool // some glyphs are still being looked for
}

// strip is one row's cells, and the object that shows them.
type strip struct {
	*canvas.Raster
	cells []screen.Cell
}

func newRaster(o Options, scale float32, palette *screen.Palette, redo func()) *raster {
	return &raster{
		brush: brush{glyphs: glyph.Open(o.Font, o.FontSize*scale), palette: palette},
		scale: scale, box: container.NewWithoutLayout(), redo: redo,
	}
}

func (r *raster) object() fyne.CanvasObject { return r.box }

func (r *raster) cell() fyne.Size {
	return fyne.NewSize(float32(r.brush.glyphs.Width)/r.scale, float32(r.brush.glyphs.Height)/r.scale)
}

// close has Fyne free the textures now, and not when its cache expires.
func (r *raster) close() { r.refresh() }

func (r *raster) found() {
	r.searching = false
	r.refresh()
}

func (r *raster) refresh() {
	for _, s := range r.strips {
		s.Refresh()
	}
}

// newStrip draws only when Fyne asks for the texture, so a row that changes
// many times between two frames is drawn once.
func (r *raster) newStrip() *strip {
	s := &strip{}
	s.Raster = canvas.NewRaster(func(_, height int) image.Image {
		if height != r.brush.glyphs.Height {
			later(0, r.redo) // the window is now on a screen with another scale
		}
		picture := r.brush.draw(s.cells)
		r.searching = r.searching || r.brush.glyphs.Search(onUI, r.found)
		return picture
	})
	s.ScaleMode = canvas.ImageScalePixels
	return s
}

func (r *raster) paint(f *screen.Frame) (changed int) {
	r.setRows(len(f.Rows))
	r.spare = append(r.spare[:0], r.strips...)
	for y := range f.Rows {
		cells := visible(f.Rows[y].Cells)
		r.strips[y] = r.takeSpare(func(s *strip) bool { return slices.Equal(s.cells, cells) })
	}
	cell := r.cell()
	for y, s := range r.strips {
		if s == nil {
			s = r.takeSpare(func(*strip) bool { return true })
			s.cells = append(s.cells[:0], visible(f.Rows[y].Cells)...)
			s.Refresh()
			r.strips[y] = s
			changed++
		}
		s.Resize(fyne.NewSize(float32(r.brush.width(s.cells))/r.scale, cell.Height))
		s.Move(fyne.NewPos(0, float32(y)*cell.Height))
	}
	return changed
}

func (r *raster) takeSpare(fits func(*strip) bool) *strip {
	i := slices.IndexFunc(r.spare, fits)
	if i < 0 {
		return nil
	}
	s := r.spare[i]
	r.spare = slices.Delete(r.spare, i, i+1)
	return s
}

func (r *raster) setRows(rows int) {
	if rows == len(r.strips) {
		return
	}
	r.refresh()
	for len(r.strips) < rows {
		r.strips = append(r.strips, r.newStrip())
	}
	r.strips, r.box.Objects = r.strips[:rows], nil
	for _, s := range r.strips {
		r.box.Objects = append(r.box.Objects, s.Raster)
	}
	canvas.Refresh(r.box)
}

// visible drops the cells at a row's end that show only the window behind them.
func visible(cells []screen.Cell) []screen.Cell {
	const drawn = screen.Inverse | screen.AnyUnderline | screen.Strike | screen.Overline
	for n := len(cells); n > 0; n-- {
		if c := &cells[n-1]; c.Rune > ' ' || c.Part != screen.Whole || c.Bg != 0 || c.Attr&drawn != 0 || c.Marks() != "" {
			return cells[:n]
		}
	}
	return nil
}
