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
	Key         string // written small, after the label
	Hue         fyne.ThemeColorName
	Tap         func()
}

const buttonPad = 12

var buttonLabel, buttonKey = Style{Size: 13, Bold: true, Color: look.Text}, Style{Size: 11, Mono: true}

// keyWidth is the room that a button's key takes.
func keyWidth(key string) float32 {
	if key == "" {
		return 0
	}
	return whole(buttonKey.Width(key)) + 12
}

// ButtonFits reports whether a button of at most width shows all of its label.
func ButtonFits(label, key string, width float32) bool {
	return buttonLabel.Fit(label, width-2*buttonPad-keyWidth(key)) == label
}

// ButtonRow draws a row of buttons, or more if width needs it, and returns their height.
func (s *Sketch) ButtonRow(x, y, width float32, buttons ...Button) float32 {
	const gap, pad = 6, buttonPad
	at := Rect{X: x, Y: y, H: ButtonHeight}
	for _, b := range buttons {
		st, fill := buttonLabel, look.Color(look.Text)
		fill.A = 0x22 // so that it stands out from any ground
		if b.Hue != "" {
			fill, st.Color = look.Solid(b.Hue)
		}
		label := st.Fit(b.Label, width-2*pad-keyWidth(b.Key))
		at.W = whole(st.Width(label)) + 2*pad + keyWidth(b.Key)
		if at.X > x && at.X+at.W > x+width {
			at.X, at.Y = x, at.Y+ButtonHeight+gap
		}
		s.Box(at, Box{Fill: fill, Radius: 6})
		s.Text(Rect{at.X + pad, at.Y, at.W, at.H}, label, st)
		if b.Key != "" {
			key, tint := Rect{at.X + at.W - keyWidth(b.Key) - 5, at.Y + 6, keyWidth(b.Key) - 2, at.H - 12}, look.Color(st.Color)
			tint.A = 0x26
			s.Box(key, Box{Fill: tint, Radius: 4})
			s.Text(Rect{key.X + 5, key.Y, key.W, key.H}, b.Key, buttonKey.In(st.Color))
		}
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
