package desktop

import (
	"errors"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"

	_ "agentzero/app/desktop/xim" // for what it links
)

var errNoDisplay = errors.New(`cannot open a display: start AgentZero from a desktop, or use "agentzero run GOAL", which needs none`)

// openDisplay does what Fyne is about to, where a failure can still be worded.
// GLFW only logs it, and panics at the next call.
func openDisplay() (err error) {
	defer func() {
		if recover() != nil {
			err = errNoDisplay
		}
	}()
	if glfw.Init() != nil {
		return errNoDisplay
	}
	glfw.DefaultWindowHints()
	return nil
}

// takeKeys lets first see each key before Fyne does. Fyne gives keys only to the
// focused widget, and Shift+Esc must stop a run wherever the focus is.
func takeKeys(win fyne.Window, first func(fyne.KeyName, fyne.KeyModifier, bool) bool) {
	var native *glfw.Window
	win.(interface{ RunWithContext(func()) }).RunWithContext(func() { native = glfw.GetCurrentContext() })
	var rest glfw.KeyCallback
	rest = native.SetKeyCallback(func(w *glfw.Window, key glfw.Key, scancode int, action glfw.Action, mods glfw.ModifierKey) {
		if action == glfw.Release || !first(keyName(key, scancode), modifier(mods), action == glfw.Repeat) {
			rest(w, key, scancode, action, mods)
		}
	})
}

var keyNames = map[glfw.Key]fyne.KeyName{
	glfw.KeyEscape: fyne.KeyEscape, glfw.KeyEnter: fyne.KeyReturn, glfw.KeyKPEnter: fyne.KeyReturn, glfw.KeyTab: fyne.KeyTab,
	glfw.KeyUp: fyne.KeyUp, glfw.KeyDown: fyne.KeyDown, glfw.KeyLeft: fyne.KeyLeft, glfw.KeyRight: fyne.KeyRight,
	glfw.KeyPageUp: fyne.KeyPageUp, glfw.KeyPageDown: fyne.KeyPageDown,
	glfw.KeyKPAdd: fyne.KeyEqual, glfw.KeyKPSubtract: fyne.KeyMinus,
}

// keyName goes by the keyboard's layout, or for one without Latin letters by the key's place.
func keyName(key glfw.Key, scancode int) fyne.KeyName {
	if key < glfw.KeyApostrophe || key > glfw.KeyGraveAccent {
		return keyNames[key]
	}
	if name := glfw.GetKeyName(key, scancode); len(name) == 1 {
		return fyne.KeyName(strings.ToUpper(name))
	}
	return fyne.KeyName(rune(key))
}

func modifier(mods glfw.ModifierKey) (mod fyne.KeyModifier) {
	for from, to := range map[glfw.ModifierKey]fyne.KeyModifier{
		glfw.ModShift: fyne.KeyModifierShift, glfw.ModControl: fyne.KeyModifierControl,
		glfw.ModAlt: fyne.KeyModifierAlt, glfw.ModSuper: fyne.KeyModifierSuper,
	} {
		if mods&from != 0 {
			mod |= to
		}
	}
	return mod
}
