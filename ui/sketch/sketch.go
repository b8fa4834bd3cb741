// Package sketch draws the cards and the window's chrome from flat lists of
// boxes, text and icons. Fyne walks and paints every object whenever a terminal
// redraws, so one widget with a short list costs far less than a tree of widgets.
// Everything here runs on the UI goroutine.
package sketch

import (
	"image/color"

	"fyne.io/fyne/v2"

	"agentzero/ui/look"
)

// Rect is an area, in Fyne's units.
type Rect struct{ X, Y, W, H float32 }

// R is short for a Rect literal.
func R(x, y, w, h float32) Rect { return Rect{x, y, w, h} }

func (r Rect) holds(p fyne.Position) bool {
	return p.X >= r.X && p.X < r.X+r.W && p.Y >= r.Y && p.Y < r.Y+r.H
}

// Box is a filled or outlined rectangle.
type Box struct {
	Fill, Stroke color.Color
	Radius       float32
	FlatRight    bool // only the left corners are round
}

// Spot is an area that answers the mouse.
type Spot struct {
	Rect
	Hint   string // shown in the status bar under the pointer
	Tap    func()
	Double func()              // the second tap of two
	Menu   func(fyne.Position) // a right click, at its place on the canvas
	Quiet  bool                // no highlight under the pointer, and no stop for the keyboard
}

type markKind uint8

const (
	boxMark markKind = iota
	textMark
	iconMark
)

type mark struct {
	Rect
	kind  markKind
	box   Box
	text  string
	style Style
	icon  glyph
}

// Sketch is a drawing, back to front. The zero value is empty.
type Sketch struct {
	marks []mark
	spots []Spot
	// passages are not carried over by Add or Under.
	passages []passage
}

// Box draws a rectangle.
func (s *Sketch) Box(r Rect, b Box) { s.marks = append(s.marks, mark{Rect: r, kind: boxMark, box: b}) }

// Fill draws a plain rectangle in a colour of the theme.
func (s *Sketch) Fill(r Rect, name fyne.ThemeColorName, radius float32) {
	s.Box(r, Box{Fill: look.Color(name), Radius: radius})
}

// Block draws a rectangle of a hue at its brightest, and returns the ink for it.
func (s *Sketch) Block(r Rect, hue fyne.ThemeColorName, radius float32) fyne.ThemeColorName {
	fill, ink := look.Solid(hue)
	s.Box(r, Box{Fill: fill, Radius: radius})
	return ink
}

// Icon draws an icon in the middle of r.
func (s *Sketch) Icon(r Rect, size float32, icon Icon, name fyne.ThemeColorName) {
	at := Rect{whole(r.X + (r.W-size)/2), whole(r.Y + (r.H-size)/2), size, size}
	s.marks = append(s.marks, mark{Rect: at, kind: iconMark, icon: glyph{icon, look.Color(name)}})
}

// Spot makes an area answer the mouse. A later spot lies over an earlier one.
func (s *Sketch) Spot(spot Spot) { s.spots = append(s.spots, spot) }

// Buttons returns the spots at which the keyboard stops.
func (s *Sketch) Buttons() []Spot {
	var stops []Spot
	for _, spot := range s.spots {
		if !spot.Quiet {
			stops = append(stops, spot)
		}
	}
	return stops
}

// Texts returns all that is written, in the order of drawing.
func (s *Sketch) Texts() []string {
	var texts []string
	for _, m := range s.marks {
		if m.kind == textMark {
			texts = append(texts, m.text)
		}
	}
	return texts
}

// Add draws other, moved by dx and dy. It leaves out what then lies above 0 or
// below height, so that a tall drawing costs no more than a short one.
func (s *Sketch) Add(other *Sketch, dx, dy, height float32) {
	for _, m := range other.marks {
		if m.X, m.Y = m.X+dx, m.Y+dy; m.Y+m.H >= 0 && m.Y <= height {
			s.marks = append(s.marks, m)
		}
	}
	for _, spot := range other.spots {
		spot.X, spot.Y = spot.X+dx, spot.Y+dy
		s.spots = append(s.spots, spot)
	}
}

// Under draws what draw does beneath all that is there, for a ground whose size
// is known only after its content.
func (s *Sketch) Under(draw func(*Sketch)) {
	var below Sketch
	draw(&below)
	s.marks, s.spots = append(below.marks, s.marks...), append(below.spots, s.spots...)
}

func (s *Sketch) spotAt(p fyne.Position) Spot {
	for i := len(s.spots) - 1; i >= 0; i-- {
		if s.spots[i].holds(p) {
			return s.spots[i]
		}
	}
	return Spot{Quiet: true}
}

// whole keeps edges and glyphs on pixels, where they are sharp.
func whole(v float32) float32 { return float32(int(v + 0.5)) }
