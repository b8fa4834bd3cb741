package term

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

const (
	shift = fyne.KeyModifierShift
	ctrl  = fyne.KeyModifierControl
	alt   = fyne.KeyModifierAlt
	cmd   = fyne.KeyModifierSuper
)

// key delivers a key as Fyne's desktop driver does.
func (r *rig) key(name fyne.KeyName, mod fyne.KeyModifier) {
	held = mod
	if mod&^shift == 0 {
		r.TypedKey(&fyne.KeyEvent{Name: name})
	} else {
		r.TypedShortcut(&desktop.CustomShortcut{KeyName: name, Modifier: mod})
	}
	held = 0
}

func TestKeys(t *testing.T) {
	r := newRig(t, "raster")
	r.Clipboard().SetContent("pasted")
	for _, c := range []struct {
		platform string
		name     fyne.KeyName
		mod      fyne.KeyModifier
		want     string
	}{
		{"linux", fyne.KeyReturn, 0, "\r"},
		{"linux", fyne.KeyEnter, 0, "\r"},
		{"linux", fyne.KeyReturn, shift, "\n"},
		{"linux", fyne.KeyTab, shift, "\x1b[Z"},
		{"linux", fyne.KeyBackspace, 0, "\x7f"},
		{"linux", fyne.KeyEscape, 0, "\x1b"},
		{"linux", fyne.KeyPageDown, 0, "\x1b[6~"},
		{"linux", fyne.KeyF5, ctrl, "\x1b[15;5~"},
		{"linux", fyne.KeyLeft, shift, "\x1b[1;2D"},
		{"linux", fyne.KeySpace, ctrl, "\x00"},
		{"linux", fyne.KeyBackslash, ctrl, "\x1c"},
		{"linux", fyne.KeyMinus, ctrl | shift, "\x1f"},
		{"linux", fyne.KeyB, alt, "\x1bb"},
		{"linux", fyne.KeyPeriod, alt | shift, "\x1b>"},
		{"linux", fyne.KeyV, ctrl, "\x16"},
		{"linux", fyne.KeyV, ctrl | shift, "pasted"},
		{"linux", fyne.KeyA, cmd, ""},
		{"linux", desktop.KeyShiftLeft, shift, ""},
		{"linux", fyne.KeyUnknown, ctrl, ""},
		{"windows", fyne.KeyV, ctrl, "pasted"},
		{"windows", fyne.KeyC, ctrl, "\x03"},
		{"darwin", fyne.KeyV, cmd, "pasted"},
		{"darwin", fyne.KeyLeft, cmd, "\x01"},
	} {
		platform = c.platform
		r.key(c.name, c.mod)
		equal(t, c.platform+" "+string(c.name), r.sent(), c.want)
	}
}

func TestEditingShortcutsAreControlKeys(t *testing.T) {
	if fyne.KeyModifierShortcutDefault != ctrl {
		t.Skip("here they are on Cmd")
	}
	r := newRig(t, "raster")
	for _, s := range []fyne.Shortcut{
		&fyne.ShortcutSelectAll{}, &fyne.ShortcutCopy{}, &fyne.ShortcutPaste{}, &fyne.ShortcutCut{},
		&fyne.ShortcutRedo{}, &fyne.ShortcutUndo{}, &fyne.ShortcutCut{Secondary: true},
	} {
		r.TypedShortcut(s)
	}
	equal(t, "sent", r.sent(), "\x01\x03\x16\x18\x19\x1a\x1b[3;2~")
}

func TestAltGrAndOption(t *testing.T) {
	r := newRig(t, "raster")
	platform = "darwin"
	r.key(fyne.KeyF, alt)
	r.TypedRune('ƒ')
	equal(t, "left Option", r.sent(), "\x1bf")

	r.KeyDown(&fyne.KeyEvent{Name: desktop.KeyAltRight})
	r.key(fyne.KeyL, alt)
	r.TypedRune('@')
	platform = "windows"
	r.key(fyne.KeyQ, ctrl|alt)
	r.TypedRune('@')
	equal(t, "right Option, and AltGr", r.sent(), "@@")
}

// compose presses the keys in upper case, ⌫ and ⏎, and commits the other characters.
func (r *rig) compose(events string) {
	for _, e := range events {
		switch {
		case e == '⌫':
			r.key(fyne.KeyBackspace, 0)
		case e == '⏎':
			r.key(fyne.KeyReturn, 0)
		case e >= 'A' && e <= 'Z':
			r.key(fyne.KeyName(e), 0)
		default:
			r.TypedRune(e)
		}
	}
	r.until("the held key", func() bool { return r.keyboard.held == nil })
}

func TestInputMethod(t *testing.T) {
	for events, want := range map[string]string{
		"TKRW삭P⏎제":    "삭제\r",
		"삭제⏎":         "삭제\r",
		"LlSs⌫⏎":      "ls\x7f\r",
		"TKRW삭P⌫⌫⌫":   "삭\x7f",
		"RKSK가⌫⌫TK⏎사": "가사\r",
		"NIHON⏎日本":    "日本\r",
		"TK⏎":         "\r",
	} {
		r := newRig(t, "raster")
		r.compose(events)
		equal(t, events, r.sent(), want)
	}
}
