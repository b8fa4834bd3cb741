package glyph

import (
	"image"
	"image/color"
	"image/draw"
	"math"
)

// drawShape draws the characters that must meet their neighbours exactly, which
// a font's outlines do only at some sizes. It returns nil for any other.
func (s *Set) drawShape(r rune) *image.Alpha {
	var drawInto func(*image.Alpha, rune)
	switch {
	case r >= 0x2500 && r < 0x2580:
		drawInto = s.drawLines
	case r >= 0x2580 && r < 0x25A0:
		drawInto = s.drawBlock
	case r >= 0x2800 && r < 0x2900:
		drawInto = s.drawBraille
	case r >= 0xE0B0 && r <= 0xE0B7:
		drawInto = s.drawPowerline
	default:
		return nil
	}
	mask := image.NewAlpha(image.Rect(0, 0, s.Width, s.Height))
	drawInto(mask, r)
	return trim(mask)
}

func fill(mask *image.Alpha, r image.Rectangle, alpha uint8) {
	draw.Draw(mask, r, image.NewUniform(color.Alpha{A: alpha}), image.Point{}, draw.Src)
}

// shade inks the pixels whose centres are at a negative distance, with a soft edge.
func shade(mask *image.Alpha, distance func(x, y float64) float64) {
	for i := range mask.Pix {
		d := distance(float64(i%mask.Stride)+0.5, float64(i/mask.Stride)+0.5)
		mask.Pix[i] = uint8(math.Round(255 * min(max(0.5-d, 0), 1)))
	}
}

// quadrants has, from '▖' on, one bit each for upper left, upper right, lower left and lower right.
var quadrants = [...]int{4, 8, 1, 13, 9, 7, 11, 2, 6, 14}

func (s *Set) drawBlock(mask *image.Alpha, r rune) {
	eighths := func(x0, y0, x1, y1 int, alpha uint8) {
		w, h := s.Width, s.Height
		fill(mask, image.Rect((x0*w+4)/8, (y0*h+4)/8, (x1*w+4)/8, (y1*h+4)/8), alpha)
	}
	switch {
	case r == '▀':
		eighths(0, 0, 8, 4, 0xff)
	case r <= '█':
		eighths(0, int('█'-r), 8, 8, 0xff)
	case r <= '▏':
		eighths(0, 0, int('▐'-r), 8, 0xff)
	case r == '▐':
		eighths(4, 0, 8, 8, 0xff)
	case r <= '▓':
		eighths(0, 0, 8, 8, uint8(r-'▐')*0x40)
	case r == '▔':
		eighths(0, 0, 8, 1, 0xff)
	case r == '▕':
		eighths(7, 0, 8, 8, 0xff)
	default:
		for i := range 4 {
			if x, y := i%2*4, i/2*4; quadrants[r-'▖']>>i&1 != 0 {
				eighths(x, y, x+4, y+4, 0xff)
			}
		}
	}
}

// brailleDots gives the column and row of each bit's dot.
var brailleDots = [8]image.Point{{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}, {0, 3}, {1, 3}}

func (s *Set) drawBraille(mask *image.Alpha, r rune) {
	size := max(s.Width/4, 1)
	for bit, dot := range brailleDots {
		if r>>bit&1 != 0 {
			at := image.Pt((2*dot.X+1)*s.Width/4-size/2, (2*dot.Y+1)*s.Height/8-size/2)
			fill(mask, image.Rect(0, 0, size, size).Add(at), 0xff)
		}
	}
}

// drawPowerline draws prompt separators: pointed or round, right or left, solid or thin.
func (s *Set) drawPowerline(mask *image.Alpha, r rune) {
	w, h := float64(s.Width), float64(s.Height)/2
	shade(mask, func(x, y float64) float64 {
		if y = math.Abs(y - h); r&2 != 0 {
			x = w - x
		}
		distance := (x*h + y*w - w*h) / math.Hypot(w, h)
		if r&4 != 0 {
			distance = (math.Hypot(x/w, y/h) - 1) * w
		}
		if r&1 != 0 {
			return math.Abs(distance) - float64(s.Stroke)/2
		}
		return distance
	})
}
