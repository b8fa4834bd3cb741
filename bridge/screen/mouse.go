package screen

import "github.com/charmbracelet/x/ansi"

// Mouse is one mouse event in cell X, Y, counted from zero.
type Mouse struct {
	Button          ansi.MouseButton
	X, Y            int
	Mod             Mod
	Motion, Release bool
}

// maxLegacyCell is the last cell that the one-byte encoding can name.
const maxLegacyCell = 222

// MouseReport returns what to send for e, or nil if the program did not ask for it.
func (m Modes) MouseReport(e Mouse) []byte {
	needs := MousePress
	switch {
	case e.Motion && e.Button == ansi.MouseNone:
		needs = MouseMotion
	case e.Motion:
		needs = MouseDrag
	case e.Release:
		needs = MouseClick
	}
	if m.Mouse < needs || !m.MouseSGR && max(e.X, e.Y) > maxLegacyCell {
		return nil
	}
	if e.Release && !m.MouseSGR {
		e.Button = ansi.MouseNone
	}
	code := ansi.EncodeMouseButton(e.Button, e.Motion, e.Mod&Shift != 0, e.Mod&Alt != 0, e.Mod&Ctrl != 0)
	if m.MouseSGR {
		return []byte(ansi.MouseSgr(code, e.X, e.Y, e.Release))
	}
	return []byte{0x1b, '[', 'M', code + 32, byte(e.X + 33), byte(e.Y + 33)}
}
