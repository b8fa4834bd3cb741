package look

import (
	"math"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

func luminance(t Theme, name fyne.ThemeColorName) float64 {
	linear := func(v uint32) float64 { return math.Pow((float64(v)/0xffff+0.055)/1.055, 2.4) }
	r, g, b, _ := t.Color(name, theme.VariantDark).RGBA()
	return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b)
}

// 4.5 to 1 is what WCAG's level AA asks of text.
func TestTextStandsOutFromItsGround(t *testing.T) {
	for _, th := range []Theme{"dark", "light"} {
		for _, ink := range []fyne.ThemeColorName{Text, Muted, Thinking, Acting, Waiting, Peer, NeedsUser, Good, Bad} {
			for _, ground := range []fyne.ThemeColorName{Chrome, Ground, Surface, Sunken, OnColor} {
				a, b := luminance(th, ink)+0.05, luminance(th, ground)+0.05
				if ratio := max(a/b, b/a); ratio < 4.5 {
					t.Errorf("%s: %s against %s is %.2f to 1", th, ink, ground, ratio)
				}
			}
		}
	}
}
