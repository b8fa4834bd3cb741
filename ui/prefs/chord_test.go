package prefs

import (
	"strings"
	"testing"
)

func TestKeysAreTidiedOrRefused(t *testing.T) {
	for text, want := range map[string]string{
		" Shift + Control + T ": "ctrl+shift+t", "Cmd-Page Up": "super+pageup", "ctrl++": "ctrl+=", "ctrl+-": "ctrl+-", `alt+\`: `alt+\`,
		"F5": "f5", "shift+Escape": "shift+esc", "NONE": "none", " ": "",
		"t": "needed for typing", "shift+enter": "needed for typing", "esc": "needed for typing",
		"ctrl+": "such as", "hyper+t": "such as", "ctrl+shift+!": "such as", "f26": "such as", "alt+q": "also the key of new_tab",
	} {
		s := Defaults()
		s.Keys.NewTab, s.Keys.Quit = "Alt+Q", text
		if err := s.Check(); err == nil && s.Keys.Quit != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %q and %v, want %q", text, s.Keys.Quit, err, want)
		}
	}
}

func FuzzParseChord(f *testing.F) {
	f.Add("Ctrl+Shift+T")
	f.Fuzz(func(t *testing.T, text string) {
		if chord, err := ParseChord(text); err == nil {
			if again, err := ParseChord(chord.String()); err != nil || again != chord {
				t.Errorf("%q is saved as %q, which reads as %v, %v", text, chord, again, err)
			}
		}
	})
}
