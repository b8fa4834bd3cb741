// Package look is the window's one theme, in dark and light, and the few widgets
// that its screens share. It holds no state of the app.
package look

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// Colours beyond Fyne's own. They work wherever a theme colour's name does.
const (
	Chrome  fyne.ThemeColorName = "chrome"  // the sidebar, the tab strip and the status bar
	Surface fyne.ThemeColorName = "surface" // a card or a panel
	Sunken  fyne.ThemeColorName = "sunken"  // code and output inside a card
	Muted   fyne.ThemeColorName = "muted"   // text of second rank
	Text                        = theme.ColorNameForeground
	Line                        = theme.ColorNameSeparator
	Ground                      = theme.ColorNameBackground
	OnColor                     = theme.ColorNameForegroundOnPrimary // text on any of the hues below
	onSolid fyne.ThemeColorName = "onSolid"
)

// A hue means the same everywhere: on a card, a tab, the timeline and the icon.
const (
	Thinking  fyne.ThemeColorName = "thinking"
	Acting                        = theme.ColorNamePrimary
	Waiting                       = theme.ColorNameWarning
	Peer      fyne.ThemeColorName = "peer"
	NeedsUser fyne.ThemeColorName = "needsUser"
	Good                          = theme.ColorNameSuccess
	Bad                           = theme.ColorNameError
)

// palette has each colour as 0xRRGGBBAA, dark and then light.
var palette = map[fyne.ThemeColorName][2]uint32{
	Chrome:    {0x0c0e14ff, 0xe9e7e1ff},
	Ground:    {0x12151dff, 0xf4f3efff},
	Surface:   {0x1b202bff, 0xffffffff},
	Sunken:    {0x0f1218ff, 0xf3f2eeff},
	Line:      {0x2a3140ff, 0xd6d3caff},
	Text:      {0xe8ebf2ff, 0x1c2029ff},
	Muted:     {0x939cb0ff, 0x5d6472ff},
	onSolid:   {0x0c0e14ff, 0x0c0e14ff},
	OnColor:   {0x0c0e14ff, 0xffffffff},
	Thinking:  {0xa98bffff, 0x6a43d6ff},
	Acting:    {0x3fc9e6ff, 0x006d85ff},
	Waiting:   {0xffbe45ff, 0x915800ff},
	Peer:      {0x7ea6ffff, 0x2a5bd0ff},
	NeedsUser: {0xff85c2ff, 0xbf2479ff},
	Good:      {0x56d696ff, 0x107443ff},
	Bad:       {0xff7070ff, 0xbf2b2bff},

	theme.ColorNameButton:              {0x313a4dff, 0xe4e2dbff},
	theme.ColorNameDisabledButton:      {0x1b202bff, 0xecebe6ff},
	theme.ColorNameDisabled:            {0x8d96aaff, 0x666d7aff},
	theme.ColorNamePlaceHolder:         {0x8590a5ff, 0x6b7280ff},
	theme.ColorNameInputBackground:     {0x1b202bff, 0xffffffff},
	theme.ColorNameInputBorder:         {0x394256ff, 0xc2beb3ff},
	theme.ColorNameMenuBackground:      {0x2a3142ff, 0xffffffff},
	theme.ColorNameOverlayBackground:   {0x232938ff, 0xfdfcfaff},
	theme.ColorNameHeaderBackground:    {0x1b202bff, 0xe9e7e1ff},
	theme.ColorNameHover:               {0xffffff14, 0x0000000f},
	theme.ColorNamePressed:             {0xffffff29, 0x0000001f},
	theme.ColorNameFocus:               {0x3fc9e655, 0x00738c40},
	theme.ColorNameSelection:           {0x3fc9e638, 0x00738c2b},
	theme.ColorNameHyperlink:           {0x3fc9e6ff, 0x006d85ff},
	theme.ColorNameScrollBar:           {0xffffff40, 0x00000047},
	theme.ColorNameScrollBarBackground: {0x00000000, 0x00000000},
	theme.ColorNameShadow:              {0x00000066, 0x0000002b},
	theme.ColorNameForegroundOnError:   {0x0c0e14ff, 0xffffffff},
	theme.ColorNameForegroundOnSuccess: {0x0c0e14ff, 0xffffffff},
	theme.ColorNameForegroundOnWarning: {0x0c0e14ff, 0xffffffff},
}

// Sizes of text.
const (
	Small float32 = 12
	Body  float32 = 14
	Large float32 = 16
)

var sizes = map[fyne.ThemeSizeName]float32{
	theme.SizeNameText:            Body,
	theme.SizeNameCaptionText:     Small,
	theme.SizeNameSubHeadingText:  Large,
	theme.SizeNameHeadingText:     22,
	theme.SizeNameInlineIcon:      18,
	theme.SizeNameInputRadius:     7,
	theme.SizeNameSelectionRadius: 6,
	theme.SizeNameScrollBar:       10,
}

// Theme is the app's theme for the setting of that name: "dark", "light", or
// anything else to follow the system.
type Theme string

var _ fyne.Theme = Theme("")

func (t Theme) variant(system fyne.ThemeVariant) fyne.ThemeVariant {
	switch t {
	case "dark":
		return theme.VariantDark
	case "light":
		return theme.VariantLight
	}
	return system
}

// Color implements fyne.Theme.
func (t Theme) Color(name fyne.ThemeColorName, system fyne.ThemeVariant) color.Color {
	pair, ok := palette[name]
	if !ok {
		return theme.DefaultTheme().Color(name, t.variant(system))
	}
	if t.variant(system) == theme.VariantLight {
		return unpack(pair[1])
	}
	return unpack(pair[0])
}

func unpack(c uint32) color.NRGBA {
	return color.NRGBA{R: uint8(c >> 24), G: uint8(c >> 16), B: uint8(c >> 8), A: uint8(c)}
}

// Font implements fyne.Theme. Hangul has no italics, so neither has the theme.
func (Theme) Font(style fyne.TextStyle) fyne.Resource {
	switch {
	case style.Monospace:
		return mono()
	case style.Symbol:
		return theme.DefaultTheme().Font(style)
	case style.Bold:
		return bold()
	}
	return regular()
}

// Icon implements fyne.Theme.
func (Theme) Icon(name fyne.ThemeIconName) fyne.Resource { return theme.DefaultTheme().Icon(name) }

// Size implements fyne.Theme.
func (Theme) Size(name fyne.ThemeSizeName) float32 {
	if size, ok := sizes[name]; ok {
		return size
	}
	return theme.DefaultTheme().Size(name)
}

// Color returns a colour of the theme as it is now.
func Color(name fyne.ThemeColorName) color.NRGBA {
	return color.NRGBAModel.Convert(theme.Color(name)).(color.NRGBA)
}

// Dark reports whether the theme is dark now.
func Dark() bool { return Color(Ground).G < 0x80 }

// Solid returns a hue as a block of colour, and the ink for what is written on it.
// Blocks stay bright in the light theme, whose hues are darkened only to serve as text.
func Solid(hue fyne.ThemeColorName) (fill color.NRGBA, ink fyne.ThemeColorName) {
	if hue == Text {
		return Color(Text), OnColor
	}
	return unpack(palette[hue][0]), onSolid
}

// Mix returns the opaque colour of a share of hue over base.
func Mix(base, hue fyne.ThemeColorName, share float32) color.NRGBA {
	a := Color(base)
	b, _ := Solid(hue)
	mix := func(x, y uint8) uint8 { return uint8(float32(x)*(1-share) + float32(y)*share) }
	return color.NRGBA{R: mix(a.R, b.R), G: mix(a.G, b.G), B: mix(a.B, b.B), A: 0xff}
}
