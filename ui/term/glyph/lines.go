package glyph

import (
	"image"
	"math"
)

// arms gives each box-drawing character, from U+2500 on, the weight of its left,
// right, upper and lower arm: none, light, heavy or double.
const arms = "" +
	"1100 2200 0011 0022 1100 2200 0011 0022 1100 2200 0011 0022 0101 0201 0102 0202 " + // ─━│┃┄┅┆┇┈┉┊┋┌┍┎┏
	"1001 2001 1002 2002 0110 0210 0120 0220 1010 2010 1020 2020 0111 0211 0121 0112 " + // ┐┑┒┓└┕┖┗┘┙┚┛├┝┞┟
	"0122 0221 0212 0222 1011 2011 1021 1012 1022 2021 2012 2022 1101 2101 1201 2201 " + // ┠┡┢┣┤┥┦┧┨┩┪┫┬┭┮┯
	"1102 2102 1202 2202 1110 2110 1210 2210 1120 2120 1220 2220 1111 2111 1211 2211 " + // ┰┱┲┳┴┵┶┷┸┹┺┻┼┽┾┿
	"1121 1112 1122 2121 1221 2112 1212 2221 2212 2122 1222 2222 1100 2200 0011 0022 " + // ╀╁╂╃╄╅╆╇╈╉╊╋╌╍╎╏
	"3300 0033 0301 0103 0303 3001 1003 3003 0310 0130 0330 3010 1030 3030 0311 0133 " + // ═║╒╓╔╕╖╗╘╙╚╛╜╝╞╟
	"0333 3011 1033 3033 3301 1103 3303 3310 1130 3330 3311 1133 3333 0101 1001 1010 " + // ╠╡╢╣╤╥╦╧╨╩╪╫╬╭╮╯
	"0110 0000 0000 0000 1000 0010 0100 0001 2000 0020 0200 0002 1200 0012 2100 0021 " //   ╰╱╲╳╴╵╶╷╸╹╺╻╼╽╾╿

const double = 3

func (s *Set) drawLines(mask *image.Alpha, r rune) {
	var weights [4]int
	for i := range weights {
		weights[i] = int(arms[int(r-0x2500)*5+i] - '0')
	}
	switch {
	case r >= '╭' && r <= '╰':
		s.drawArc(mask, weights[1] != 0, weights[3] != 0)
	case r >= '╱' && r <= '╳':
		s.drawDiagonals(mask, r != '╲', r != '╱')
	default:
		s.drawArms(mask, weights)
	}
	switch {
	case r >= '┄' && r <= '┋':
		s.dash(mask, 3+int(r-'┄')/4, weights[0] != 0)
	case r >= '╌' && r <= '╏':
		s.dash(mask, 2, weights[0] != 0)
	}
}

// arm returns the rectangle of arm i, thick pixels wide, that runs from the
// cell's edge across a crossing line of the given thickness.
func (s *Set) arm(i, thick, crossing int) image.Rectangle {
	length, breadth := s.Width, s.Height
	if i >= 2 {
		length, breadth = breadth, length
	}
	side, middle := (breadth-thick)/2, (length-crossing)/2
	from, to := 0, middle+crossing
	if i%2 == 1 {
		from, to = middle, length
	}
	if i >= 2 {
		return image.Rect(side, from, side+thick, to)
	}
	return image.Rect(from, side, to, side+thick)
}

// drawArms draws a double arm as a thick one, and then hollows it.
func (s *Set) drawArms(mask *image.Alpha, weights [4]int) {
	t := s.Stroke
	crossing := func(i int) int { return max(weights[i^2], weights[i^3], 1) * t }
	for i, w := range weights {
		if w == double {
			fill(mask, s.arm(i, double*t, crossing(i)), 0xff)
		}
	}
	for i, w := range weights {
		if w == double {
			fill(mask, s.arm(i, t, t), 0)
		}
	}
	for i, w := range weights {
		switch {
		case w == 0 || w == double:
		case weights[i^1] == 0 && weights[i^2] == double && weights[i^3] == double:
			fill(mask, s.arm(i, w*t, -t), 0xff) // it stops at the nearer line
		default:
			fill(mask, s.arm(i, w*t, crossing(i)), 0xff)
		}
	}
}

func (s *Set) dash(mask *image.Alpha, dashes int, level bool) {
	for i := 1; i <= dashes; i++ {
		x, y := s.Width*i/dashes, s.Height*i/dashes
		gap := image.Rect(0, y-max(s.Height/dashes/3, 1), s.Width, y)
		if level {
			gap = image.Rect(x-max(s.Width/dashes/3, 1), 0, x, s.Height)
		}
		fill(mask, gap, 0)
	}
}

func (s *Set) drawArc(mask *image.Alpha, right, down bool) {
	half := float64(s.Stroke) / 2
	midX, midY := float64((s.Width-s.Stroke)/2)+half, float64((s.Height-s.Stroke)/2)+half
	radius := min(midX, float64(s.Width)-midX)
	shade(mask, func(x, y float64) float64 {
		if x -= midX; !right {
			x = -x
		}
		if y -= midY; !down {
			y = -y
		}
		return math.Abs(math.Hypot(max(radius-x, 0), max(radius-y, 0))-radius) - half
	})
}

func (s *Set) drawDiagonals(mask *image.Alpha, rising, falling bool) {
	w, h := float64(s.Width), float64(s.Height)
	shade(mask, func(x, y float64) float64 {
		distance := math.Inf(1)
		if rising {
			distance = math.Abs(x*h + y*w - w*h)
		}
		if falling {
			distance = min(distance, math.Abs(x*h-y*w))
		}
		return distance/math.Hypot(w, h) - float64(s.Stroke)/2
	})
}
