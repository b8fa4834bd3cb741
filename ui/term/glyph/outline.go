package glyph

import (
	"image"
	"math"
	"slices"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/vector"
)

// slant makes an italic of a face that has none.
const slant = 0.2

// weight darkens the edges a little, since unhinted stems otherwise look faint.
var weight = func() (table [256]uint8) {
	for i := range table {
		table[i] = uint8(math.Round(255 * math.Pow(float64(i)/255, 0.85)))
	}
	return table
}()

// placement maps ems to pixels.
type placement struct{ x, y, scaleX, scaleY, slant float32 }

// drawOutline draws from the chosen and the bundled fonts, or returns nil.
func (s *Set) drawOutline(k Key) *image.Alpha {
	text := k.text()
	if isEmoji(k) {
		return nil
	}
	text = slices.DeleteFunc(text, func(r rune) bool { return unicode.In(r, unicode.Cf, unicode.Variation_Selector) })
	own := s.family[k.style()]
	for i, load := range []func() *face{own, bundled[k.style()], hangul[k.style()&1], symbols2, symbols} {
		f := load()
		// The bundled text font's ❯, the prompt of Claude Code and of many shells, looks like a bracket.
		poor := (k.Rune == '❯' || k.Rune == '❮') && f == bundled[k.style()]()
		if poor || slices.ContainsFunc(text, func(r rune) bool { return f.index(r) == 0 }) {
			continue
		}
		var at placement
		if i == 0 && !k.Wide {
			at = s.placeText(f)
		} else {
			at = s.placeOther(f, k, text[0])
		}
		if k.Italic && (i > 1 || f == s.family[k.style()&1]()) {
			at.slant = slant
		}
		return s.rasterize(f, text, at, s.box(k))
	}
	return nil
}

func isEmoji(k Key) bool {
	return k.Wide && (k.Rune >= 0x2300 && k.Rune < 0x2C00 || k.Rune >= 0x1F000 && k.Rune < 0x1FB00)
}

// placeText fits the advance to the cell and the x-height to whole pixels,
// which does most of what hinting would.
func (s *Set) placeText(f *face) placement {
	m := f.measure()
	at := placement{y: float32(s.Baseline), scaleX: s.size, scaleY: s.size}
	if m.advance > 0 && m.xHeight > 0 {
		at.scaleX = float32(s.Width) / m.advance
		at.scaleY = float32(round(m.xHeight*s.size)) / m.xHeight
	}
	return at
}

// placeOther centres a character from another font, and shrinks one that is too wide.
func (s *Set) placeOther(f *face, k Key, r rune) placement {
	bounds, advance, _ := f.GlyphBounds(&f.buf, f.index(r), em, font.HintingNone)
	width := float32(s.box(k).Dx())
	if k.Wide {
		scale := min(width/max(inEms(advance), 0.5), s.size*1.1)
		return placement{x: (width - inEms(advance)*scale) / 2, y: float32(s.Baseline), scaleX: scale, scaleY: scale}
	}
	ink := max(inEms(bounds.Max.X-bounds.Min.X), 0.1)
	scale := min(s.size, 1.1*width/ink)
	middle := inEms(bounds.Min.Y+bounds.Max.Y) / 2
	return placement{
		x:      max(width-ink*scale, 0)/2 - inEms(bounds.Min.X)*scale,
		y:      float32(s.Baseline) + middle*(s.size-scale),
		scaleX: scale, scaleY: scale,
	}
}

func (s *Set) rasterize(f *face, text []rune, at placement, box image.Rectangle) *image.Alpha {
	box.Min.X, box.Max.X = -s.Width, box.Max.X+s.Width
	z := vector.NewRasterizer(box.Dx(), box.Dy())
	at.x += float32(s.Width)
	for i, r := range text {
		at := at
		if advance, _ := f.GlyphAdvance(&f.buf, f.index(r), em, font.HintingNone); i > 0 && advance == 0 {
			at.x += float32(s.Width) // a mark is drawn back from the end of its letter
		}
		segments, _ := f.LoadGlyph(&f.buf, f.index(r), em, nil)
		at.trace(z, segments)
	}
	mask := image.NewAlpha(box)
	z.Draw(mask, box, image.Opaque, image.Point{})
	for i, a := range mask.Pix {
		mask.Pix[i] = weight[a]
	}
	return trim(mask)
}

func (at placement) trace(z *vector.Rasterizer, segments sfnt.Segments) {
	for _, seg := range segments {
		var p [6]float32
		for i, arg := range seg.Args {
			y := inEms(arg.Y) * at.scaleY
			p[2*i], p[2*i+1] = at.x+inEms(arg.X)*at.scaleX-y*at.slant, at.y+y
		}
		switch seg.Op {
		case sfnt.SegmentOpMoveTo:
			z.MoveTo(p[0], p[1])
		case sfnt.SegmentOpLineTo:
			z.LineTo(p[0], p[1])
		case sfnt.SegmentOpQuadTo:
			z.QuadTo(p[0], p[1], p[2], p[3])
		case sfnt.SegmentOpCubeTo:
			z.CubeTo(p[0], p[1], p[2], p[3], p[4], p[5])
		}
	}
}

// trim returns a copy of the part of mask that has ink.
func trim(mask *image.Alpha) *image.Alpha {
	var ink image.Rectangle
	for i, a := range mask.Pix {
		if a != 0 {
			ink = ink.Union(image.Rect(0, 0, 1, 1).Add(mask.Rect.Min).Add(image.Pt(i%mask.Stride, i/mask.Stride)))
		}
	}
	out := image.NewAlpha(ink)
	for y := ink.Min.Y; y < ink.Max.Y; y++ {
		copy(out.Pix[out.PixOffset(ink.Min.X, y):][:ink.Dx()], mask.Pix[mask.PixOffset(ink.Min.X, y):])
	}
	return out
}
