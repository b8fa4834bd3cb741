package ui

import (
	"cmp"
	"runtime"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"agentzero/bridge/screen"
	"agentzero/ui/prefs"
)

const mac = runtime.GOOS == "darwin"

// A terminal needs Ctrl with every letter, so commands take Ctrl+Shift, and plain
// Ctrl only with keys that it has no code for. On a Mac, Cmd is free.
var primary, bare = func() (fyne.KeyModifier, fyne.KeyModifier) {
	if mac {
		return fyne.KeyModifierSuper, fyne.KeyModifierSuper
	}
	return fyne.KeyModifierControl | fyne.KeyModifierShift, fyne.KeyModifierControl
}()

// key is a key with its modifiers, as a command is bound to it.
type key struct {
	name fyne.KeyName
	mod  fyne.KeyModifier
}

// keyNames has the keys that Fyne does not name by the screen's name in capitals.
var keyNames = map[string]fyne.KeyName{
	"esc": fyne.KeyEscape, "enter": fyne.KeyReturn, "tab": fyne.KeyTab, "backspace": fyne.KeyBackspace, "space": fyne.KeySpace,
	"up": fyne.KeyUp, "down": fyne.KeyDown, "left": fyne.KeyLeft, "right": fyne.KeyRight, "home": fyne.KeyHome, "end": fyne.KeyEnd,
	"pageup": fyne.KeyPageUp, "pagedown": fyne.KeyPageDown, "insert": fyne.KeyInsert, "delete": fyne.KeyDelete,
}

var modifiers = []struct {
	mod    fyne.KeyModifier
	stroke screen.Mod
	name   string
}{
	{fyne.KeyModifierControl, screen.Ctrl, "Ctrl+"}, {fyne.KeyModifierAlt, screen.Alt, "Alt+"},
	{fyne.KeyModifierSuper, screen.Super, map[bool]string{true: "Cmd+", false: "Super+"}[mac]}, {fyne.KeyModifierShift, screen.Shift, "Shift+"},
}

// chordOf goes by the keyboard's layout. It goes by the key's place for the digits, and on a layout without Latin letters.
func chordOf(stroke screen.Stroke) (c prefs.Chord) {
	c.Name, c.Mod = stroke.Plain(), stroke.Mod&^(screen.CapsLock|screen.NumLock)
	if stroke.Base != 0 && (len(c.Name) != 1 || stroke.Base >= '0' && stroke.Base <= '9' && c.Name != "-") {
		c.Name = string(stroke.Base)
	}
	return c
}

func keyOf(stroke screen.Stroke) (k key) {
	name := chordOf(stroke).Name
	k.name = cmp.Or(keyNames[name], fyne.KeyName(strings.ToUpper(name)))
	for _, m := range modifiers {
		if stroke.Mod&m.stroke != 0 {
			k.mod |= m.mod
		}
	}
	if name == "+" || k == (key{fyne.KeyEqual, bare | fyne.KeyModifierShift}) {
		return key{fyne.KeyEqual, k.mod &^ fyne.KeyModifierShift} // Ctrl and plus, on any keyboard
	}
	return k
}

func (k key) String() string {
	var text strings.Builder
	for _, m := range modifiers {
		if k.mod&m.mod != 0 {
			text.WriteString(m.name)
		}
	}
	return text.String() + strings.NewReplacer("Escape", "Esc", "Prior", "PgUp", "Next", "PgDn", "Return", "Enter", "BackSpace", "Backspace").Replace(string(k.name))
}

func (k key) shortcut() fyne.Shortcut {
	if k.name == "" {
		return nil
	}
	return &desktop.CustomShortcut{KeyName: k.name, Modifier: k.mod}
}
