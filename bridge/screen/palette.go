package screen

import (
	"image/color"

	"github.com/charmbracelet/x/ansi"
)

// Palette gives colours their values. The screen has one because programs ask
// for it, to choose between their own dark and light themes.
type Palette struct {
	Fg, Bg, Cursor, Selection color.RGBA

	ANSI  [16]uint32
	Light bool
}

// The two palettes.
var (
	Dark = Palette{
		Fg: hex(0xd9dee7), Bg: hex(0x12151d), Cursor: hex(0xd9dee7), Selection: hex(0x31466b),
		ANSI: [16]uint32{
			0x252b38, 0xf0707a, 0x7fcf8a, 0xe8c069, 0x6ca9f5, 0xc792ea, 0x5ccfd6, 0xc3cad6,
			0x6b7588, 0xff9199, 0x9fe6a8, 0xf7d78c, 0x93c2ff, 0xdcb1f7, 0x88e4ea, 0xf5f7fa,
		},
	}
	Light = Palette{
		Fg: hex(0x222833), Bg: hex(0xf4f3ef), Cursor: hex(0x222833), Selection: hex(0xc2d8f7), Light: true,
		ANSI: [16]uint32{
			0x222833, 0xc22f3c, 0x23803a, 0x946800, 0x1d62c9, 0x8d3fc0, 0x0e7c88, 0xc5cad3,
			0x687182, 0xdb4450, 0x2c9647, 0xab7a06, 0x3579e0, 0xa358d4, 0x14919f, 0xffffff,
		},
	}
)

func hex(v uint32) color.RGBA { return color.RGBA{uint8(v >> 16), uint8(v >> 8), uint8(v), 0xff} }

// Resolve returns a colour's value, or def for the default colour.
func (p *Palette) Resolve(c Color, def color.RGBA) color.RGBA {
	switch {
	case c == 0:
		return def
	case c&direct != 0:
		return hex(uint32(c))
	case uint8(c) < 16:
		return hex(p.ANSI[uint8(c)])
	}
	r, g, b, _ := ansi.IndexedColor(c).RGBA()
	return color.RGBA{uint8(r >> 8), uint8(g >> 8), uint8(b >> 8), 0xff}
}

func (p *Palette) schemeReport() string {
	if p.Light {
		return "\x1b[?997;2n"
	}
	return "\x1b[?997;1n"
}

// SetPalette sets the colours that queries are answered with. It returns the
// report to send, if the program asked to be told of a change.
func (s *Screen) SetPalette(p Palette) (report []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.modes.scheme && p != s.palette {
		report = []byte(p.schemeReport())
	}
	s.palette = p
	return report
}
