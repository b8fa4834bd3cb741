package term

import (
	"cmp"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"agentzero/bridge/screen"
)

const (
	shift = fyne.KeyModifierShift
	ctrl  = fyne.KeyModifierControl
	alt   = fyne.KeyModifierAlt
	cmd   = fyne.KeyModifierSuper
)

// key presses a key, and reports whether its text is to be dropped.
func (r *rig) key(name fyne.KeyName, mod fyne.KeyModifier) bool {
	names := map[fyne.KeyName]string{fyne.KeyReturn: "enter", fyne.KeyEscape: "esc", fyne.KeyPageUp: "pageup", fyne.KeyPageDown: "pagedown"}
	k := screen.Stroke{Name: cmp.Or(names[name], strings.ToLower(string(name))), Mod: toMod(mod)}
	if mod&cmd != 0 {
		k.Mod |= screen.Super
	}
	return r.Key(k)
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
		{"linux", fyne.KeyReturn, shift, "\n"},
		{"linux", fyne.KeyTab, shift, "\x1b[Z"},
		{"linux", fyne.KeyPageDown, 0, "\x1b[6~"},
		{"linux", fyne.KeyDelete, shift, "\x1b[3;2~"},
		{"linux", fyne.KeySpace, ctrl, "\x00"},
		{"linux", fyne.KeyB, alt, "\x1bb"},
		{"linux", fyne.KeyV, ctrl, "\x16"},
		{"linux", fyne.KeyInsert, shift, "pasted"},
		{"linux", fyne.KeyA, cmd, ""},
		{"linux", "left_shift", shift, ""},
		{"linux", fyne.KeyUnknown, ctrl, ""},
		{"windows", fyne.KeyV, ctrl, "pasted"},
		{"windows", fyne.KeyC, ctrl, "\x03"},
		{"darwin", fyne.KeyLeft, cmd, "\x01"},
	} {
		platform = c.platform
		r.key(c.name, c.mod)
		equal(t, c.platform+" "+string(c.name), r.sent(), c.want)
	}
}

func TestAltGrAndOption(t *testing.T) {
	r := newRig(t, "raster")
	platform = "darwin"
	equal(t, "left Option types nothing more", r.key(fyne.KeyF, alt), true)
	equal(t, "left Option", r.sent(), "\x1bf")

	r.key("right_alt", alt)
	equal(t, "right Option is used", r.key(fyne.KeyL, alt), false)
	platform = "windows"
	equal(t, "AltGr is used", r.key(fyne.KeyQ, ctrl|alt), false)
	r.TypedRune('@')
	equal(t, "right Option, and AltGr", r.sent(), "@")
}

func TestReleaseFollowsOnlyItsPress(t *testing.T) {
	r := newRig(t, "raster")
	r.program.screen.Feed([]byte("\x1b[>27u"))
	r.Key(screen.Stroke{Name: "l", Action: screen.Release})
	r.key(fyne.KeyA, shift)
	r.TypedRune('A')
	r.Key(screen.Stroke{Name: "a", Action: screen.Release})
	equal(t, "sent", r.sent(), "\x1b[97;2;65u\x1b[97;1:3u")
}

func TestPreeditLiesOverTheScreen(t *testing.T) {
	for _, c := range []struct {
		output, preedit, want string
		column                int
	}{
		{"$ ", "한", "$ 한", 2},
		{"a가나\r", "글", "글_나", 0},
		{"\x1b[40G", "한", strings.Repeat("_", 38) + "한", 38},
		{"", strings.Repeat("あ", 30) + "ん", strings.Repeat("あ", 18) + "ん", 0},
	} {
		r := newRig(t, "raster")
		row := func() (text string) {
			for _, cell := range r.frame.Rows[0].Cells {
				if cell.Part != screen.Right {
					text += string(cmp.Or(cell.Rune, '_'))
				}
			}
			return strings.TrimRight(text, "_")
		}
		r.program.screen.Feed([]byte(c.output))
		r.paint()
		before := row()
		r.Compose(c.preedit, 1)
		equal(t, "the row", row(), c.want)
		at, cell := r.Caret()
		equal(t, "the caret", at.X, float32(c.column)*cell.Width)
		r.Compose("", 0)
		equal(t, "the row after", row(), before)
		equal(t, "sent", r.sent(), "")
	}
}

func TestDrafting(t *testing.T) {
	r := newRig(t, "raster")
	for _, step := range []struct {
		typed, output string
		want          bool
	}{
		{"\r", "$ ", false}, {"a", "", true}, {"\x1b", "a", true}, {"\x1b", "\b", true}, {"x", "\x1b[K", false}, {"ib", "b", true}, {"\r", "\r\n$ ", false},
	} {
		r.Commit(step.typed)
		r.program.screen.Feed([]byte(step.output))
		equal(t, step.typed, r.Drafting(), step.want)
	}
}
