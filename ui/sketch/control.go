package sketch

import (
	"fyne.io/fyne/v2"

	"agentzero/ui/look"
)

// Heights of the controls.
const (
	ButtonHeight = 28
	PillHeight   = 20
)

// Button is a labelled action. With a Hue it is the one that stands out.
type Button struct {
	Label, Hint string
	Hue         fyne.ThemeColorName
	Tap         func()
}

// ButtonRow draws a row of buttons, or more if width needs it, and returns their height.
func (s *Sketch) ButtonRow(x, y, width float32, buttons ...Button) float32 {
	const gap, pad = 6, 12
	at := Rect{X: x, Y: y, H: ButtonHeight}
	for _, b := range buttons {
		st, fill := Style{Size: 13, Bold: true, Color: look.Text}, look.Color(look.Text)
		fill.A = 0x22 // so that it stands out from any ground
		if b.Hue != "" {
			fill, st.Color = look.Solid(b.Hue)
		}
		label := st.Fit(b.Label, width-2*pad)
		at.W = whole(st.Width(label)) + 2*pad
		if at.X > x && at.X+at.W > x+width {
			at.X, at.Y = x, at.Y+ButtonHeight+gap
		}
		s.Box(at, Box{Fill: fill, Radius: 6})
		s.Text(Rect{at.X + pad, at.Y, at.W, at.H}, label, st)
		s.Spot(Spot{Rect: at, Hint: b.Hint, Tap: b.Tap})
		at.X += at.W + gap
	}
	return at.Y + ButtonHeight - y
}

// IconButton draws an icon that can be tapped. The hint is all that names it.
func (s *Sketch) IconButton(r Rect, icon Icon, name fyne.ThemeColorName, hint string, tap func()) {
	s.Icon(r, min(16, r.H-8), icon, name)
	s.Spot(Spot{Rect: r, Hint: hint, Tap: tap})
}

// Pill draws a state that ends at right, and returns its width. A solid one is
// for what is going on now.
func (s *Sketch) Pill(right, y float32, icon Icon, text string, hue fyne.ThemeColorName, solid bool) float32 {
	const pad, iconSize = 8, 12
	st, fill := Style{Size: look.Small, Bold: true, Color: hue}, look.Mix(look.Surface, hue, 0.16)
	if solid {
		fill, st.Color = look.Solid(hue)
	}
	var lead float32
	if icon != "" {
		lead = iconSize + 3
	}
	width := whole(st.Width(text)) + lead + 2*pad
	x := right - width
	s.Box(Rect{x, y, width, PillHeight}, Box{Fill: fill, Radius: PillHeight / 2})
	if icon != "" {
		s.Icon(Rect{x + pad - 1, y, iconSize, PillHeight}, iconSize, icon, st.Color)
	}
	s.Text(Rect{x + pad + lead, y, width, PillHeight}, text, st)
	return width
}
