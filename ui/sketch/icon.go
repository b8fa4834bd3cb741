package sketch

import (
	"fmt"
	"image"
	"image/color"
	"strings"

	"github.com/fyne-io/oksvg"
	"github.com/srwiley/rasterx"
)

// Icon is an SVG path on a grid of 24, drawn with a round pen.
type Icon string

const ring = "M3 12A9 9 0 0 1 21 12A9 9 0 0 1 3 12Z"

// The icons.
const (
	Flag      Icon = "M6 21V4H19L15.5 8.5L19 13H6"
	Spark     Icon = "M12 3Q13 11 21 12Q13 13 12 21Q11 13 3 12Q11 11 12 3Z"
	Prompt    Icon = "M5 6L11 12L5 18M13.5 18H20"
	Hourglass Icon = "M6 3H18M6 21H18M7.5 3V7L12 12L7.5 17V21M16.5 3V7L12 12L16.5 17V21"
	Check     Icon = "M4.5 12.5L9.5 17.5L19.5 6.5"
	Cross     Icon = "M6 6L18 18M18 6L6 18"
	Bubble    Icon = "M4 5H20V16H12L7.5 20V16H4Z"
	Answer    Icon = "M4 6H20M4 12H20M4 18H13"
	Shield    Icon = "M12 3L20 6V11Q20 18 12 21Q4 18 4 11V6Z"
	Ask       Icon = "M7.5 8.5Q7.5 4 12 4Q16.5 4 16.5 8Q16.5 10.5 14 11.8Q12 12.8 12 15M12 19.8V20"
	Bang      Icon = "M12 4V14M12 19.3V19.5"
	Warning   Icon = "M12 3.5L21.5 20H2.5ZM12 10V13.5M12 16.8V17"
	Info      Icon = ring + "M12 11.5V16M12 7.8V8"
	Stop      Icon = "M6 6H18V18H6Z"
	People    Icon = "M5.5 8A3.5 3.5 0 0 1 12.5 8A3.5 3.5 0 0 1 5.5 8ZM2.5 20Q3 15 9 15Q15 15 15.5 20M16.5 4.8Q20.5 8 16.5 11.2M18.5 15.3Q21.2 16.5 21.5 20"
	Copy      Icon = "M9 9H20V20H9ZM5 15H4V4H15V5"
	Jump      Icon = "M20 12H8M12.5 7L7.5 12L12.5 17M3.5 5V19"
	Down      Icon = "M6 9L12 15L18 9"
	Up        Icon = "M6 15L12 9L18 15"
	Left      Icon = "M15 6L9 12L15 18"
	Right     Icon = "M9 6L15 12L9 18"
	Plus      Icon = "M12 5V19M5 12H19"
	Menu      Icon = "M4 6H20M4 12H20M4 18H20"
	Tiles     Icon = "M4 4H20V20H4ZM12 4V20M4 12H20"
	Panel     Icon = "M3 5H21V19H3ZM14.5 5V19"
	Grow      Icon = "M4 10V4H10M20 14V20H14"
	Folder    Icon = "M3 5H9L11.5 8H21V19H3Z"
	Clock     Icon = ring + "M12 7V12L15.5 14"
	Sliders   Icon = "M4 7H20M4 17H20M9 4V10M15 14V20"
	Search    Icon = "M4 10.5A6.5 6.5 0 0 1 17 10.5A6.5 6.5 0 0 1 4 10.5ZM15.5 15.5L20.5 20.5"
	Bell      Icon = "M4.5 17H19.5Q17.5 15 17.5 10Q17.5 4 12 4Q6.5 4 6.5 10Q6.5 15 4.5 17ZM10.5 20.5H13.5"
	Lock      Icon = "M5 11H19V20H5ZM8 11V8Q8 4 12 4Q16 4 16 8V11"
	Globe     Icon = ring + "M3 12H21M12 3Q5 12 12 21Q19 12 12 3"
	Send      Icon = "M12 19V5M6 11L12 5L18 11"
	Busy      Icon = "M12 4A8 8 0 1 1 4 12"
	Page      Icon = "M6 3H14L19 8V21H6ZM13.5 3V8.5H19"
	Undo      Icon = "M4 9H14Q20 9 20 14.5Q20 20 14 20H9M8.5 4.5L4 9L8.5 13.5"
	Joined    Icon = "M20 5V14H5M10 9L5 14L10 19"
	Circle    Icon = "M6 12A6 6 0 0 1 18 12A6 6 0 0 1 6 12Z"
)

type glyph struct {
	icon  Icon
	color color.NRGBA
}

type glyphSize struct {
	glyph
	pixels int
}

var glyphs = map[glyphSize]image.Image{}

// image draws at the screen's own size. Fyne's SVG images would not scale the pen.
func (g glyph) image(pixels, _ int) image.Image {
	key := glyphSize{g, pixels}
	if img, ok := glyphs[key]; ok {
		return img
	}
	const svg = `<svg viewBox="0 0 24 24"><path d="%s" fill="none" stroke="#%02x%02x%02x" stroke-width="%f" stroke-linecap="round" stroke-linejoin="round"/></svg>`
	size := float64(pixels)
	img := image.NewRGBA(image.Rect(0, 0, pixels, pixels))
	shape, err := oksvg.ReadIconStream(strings.NewReader(fmt.Sprintf(svg, g.icon, g.color.R, g.color.G, g.color.B, size/10)))
	if err == nil {
		shape.SetTarget(0, 0, size, size)
		shape.Draw(rasterx.NewDasher(pixels, pixels, rasterx.NewScannerGV(pixels, pixels, img, img.Bounds())), 1)
	}
	glyphs[key] = img
	return img
}
