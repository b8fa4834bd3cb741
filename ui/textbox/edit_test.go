package textbox

import (
	"strings"
	"testing"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"
)

func TestEdit(t *testing.T) {
	const ctrl, alt = fyne.KeyModifierControl, fyne.KeyModifierAlt
	for _, c := range []struct {
		text string
		mod  fyne.KeyModifier
		name fyne.KeyName
		want string
	}{
		{"look at src/한글.go  |now", ctrl, fyne.KeyW, "look at |now"},
		{"look at src/한글.go|", alt, fyne.KeyBackspace, "look at src/한글.|"},
		{"look at src/한글.|go", alt, fyne.KeyB, "look at src/|한글.go"},
		{"one\na line that has to wrap| here", ctrl, fyne.KeyU, "one\n| here"},
		{"a| line that has to wrap\ntwo", ctrl, fyne.KeyK, "a|\ntwo"},
		{"a| line that has to wrap\ntwo", ctrl, fyne.KeyE, "a line that has to wrap|\ntwo"},
		{"one|, two three", alt, fyne.KeyD, "one| three"},
		{"|", ctrl, fyne.KeyW, "|"},
	} {
		test.NewTempApp(t)
		before, after, _ := strings.Cut(c.text, "|")
		e := &widget.Entry{MultiLine: true, Wrapping: fyne.TextWrapWord, Text: before + after}
		test.NewTempWindow(t, e).Resize(fyne.NewSize(120, 200))
		MoveTo(e, utf8.RuneCountInString(before))
		Edit(e, c.name, c.mod)
		if e.TypedRune('|'); e.Text != c.want {
			t.Errorf("%s on %q gives %q, want %q", c.name, c.text, e.Text, c.want)
		}
	}
}
