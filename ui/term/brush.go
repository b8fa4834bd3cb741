package term

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"

	"agentzero/bridge/screen"
	"agentzero/ui/term/glyph"
)

// brush draws a row of cells. Fyne copies each picture before it asks for the
// next, so one buffer serves every row.
type brush struct {
	glyphs  *glyph.Set
	palette *screen.Palette
	picture image.RGBA
}

// width leaves room for an italic to lean out of the last cell.
func (b *brush) width(cells []screen.Cell) int {
	return len(cells)*b.glyphs.Width + b.glyphs.Width/2
}

func (b *brush) draw(cells []screen.Cell) *image.RGBA {
	w, h, cell := b.width(cells), b.glyphs.Height, b.glyphs.Width
	pix := slices.Grow(b.picture.Pix[:0], 4*w*h)[:4*w*h]
	b.picture = image.RGBA{Pix: pix, Stride: 4 * w, Rect: image.Rect(0, 0, w, h)}

	// All backgrounds come first, since a glyph may reach into the next cell.
	// The default one is left clear, for the window to show through.
	clear(pix[:4*w])
	for from, run := range runs(cells) {
		if _, bg := colors(b.palette, run[0].Style); bg != b.palette.Bg {
			b.fill(from*cell, 0, len(run)*cell, 1, bg)
		}
	}
	for y := 1; y < h; y++ {
		copy(pix[4*w*y:], pix[:4*w])
	}
	for from, run := range runs(cells) {
		st := run[0].Style
		if st.Attr&screen.Hidden != 0 {
			continue
		}
		fg, _ := colors(b.palette, st)
		b.decorate(from*cell, len(run)*cell, st, fg)
		for i := range run {
			c := &run[i]
			if marks := c.Marks(); c.Rune > ' ' || marks != "" {
				b.stamp((from+i)*cell, fg, b.glyphs.Get(glyph.Key{
					Rune: c.Rune, Marks: marks, Wide: c.Part == screen.Left,
					Bold: st.Attr&screen.Bold != 0, Italic: st.Attr&screen.Italic != 0,
				}))
			}
		}
	}
	return &b.picture
}

// runs yields each stretch of cells in one style, after its first column.
func runs(cells []screen.Cell) func(yield func(int, []screen.Cell) bool) {
	return func(yield func(int, []screen.Cell) bool) {
		for from, to := 0, 0; from < len(cells); from = to {
			for to < len(cells) && cells[to].Style == cells[from].Style {
				to++
			}
			if !yield(from, cells[from:to]) {
				return
			}
		}
	}
}

func (b *brush) fill(x, y, w, h int, c color.RGBA) {
	r := image.Rect(x, y, x+w, y+h).Intersect(b.picture.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row := b.picture.Pix[b.picture.PixOffset(r.Min.X, y):][:4*r.Dx()]
		for n := copy(row, []byte{c.R, c.G, c.B, 0xff}); n < len(row); {
			n += copy(row[n:], row[:n])
		}
	}
}

func (b *brush) stamp(x int, c color.RGBA, g *glyph.Glyph) {
	if g.Color != nil {
		draw.Draw(&b.picture, g.Color.Rect.Add(image.Pt(x, 0)), g.Color, g.Color.Rect.Min, draw.Over)
	}
	if g.Mask == nil {
		return
	}
	r := g.Mask.Rect.Add(image.Pt(x, 0)).Intersect(b.picture.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row := b.picture.Pix[b.picture.PixOffset(r.Min.X, y):]
		for i, a := range g.Mask.Pix[g.Mask.PixOffset(r.Min.X-x, y):][:r.Dx()] {
			if a != 0 {
				p := row[4*i : 4*i+4 : 4*i+4]
				p[0], p[1], p[2], p[3] = blend(p[0], c.R, a), blend(p[1], c.G, a), blend(p[2], c.B, a), blend(p[3], 0xff, a)
			}
		}
	}
}

func blend(under, over, alpha uint8) uint8 {
	return uint8((uint32(under)*uint32(255-alpha) + uint32(over)*uint32(alpha) + 127) / 255)
}

// decorate draws a run's underline, strike and overline.
func (b *brush) decorate(x, w int, st screen.Style, fg color.RGBA) {
	g := b.glyphs
	t := g.Stroke
	if st.Attr&screen.Strike != 0 {
		b.fill(x, g.Baseline*7/10, w, t, fg)
	}
	if st.Attr&screen.Overline != 0 {
		b.fill(x, 0, w, t, fg)
	}
	y, c := min(g.Baseline+2*t, g.Height-2*t), b.palette.Resolve(st.Line, fg)
	switch kind := st.Attr & screen.AnyUnderline; kind {
	case 0:
	case screen.Underline:
		b.fill(x, y, w, t, c)
	case screen.DoubleUnderline:
		b.fill(x, y-t, w, t, c)
		b.fill(x, y+t, w, t, c)
	default:
		for x, stop := x, x+w; x < stop; x++ {
			switch {
			case kind == screen.CurlyUnderline:
				b.fill(x, y+int(math.Round(float64(t)*math.Sin(2*math.Pi*float64(x)/float64(g.Width)))), 1, t, c)
			case kind == screen.DottedUnderline && x/t%2 == 0, kind == screen.DashedUnderline && x%g.Width < g.Width*2/3:
				b.fill(x, y, 1, t, c)
			}
		}
	}
}
