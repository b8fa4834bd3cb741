package native

import (
	"fmt"
	"runtime"
	"strings"
	"unicode"

	"github.com/go-gl/glfw/v3.3/glfw"

	"agentzero/bridge/screen"
)

// keyNames has the screen's name for each key that does not depend on the layout, and glfwKeys is its inverse.
var keyNames, glfwKeys = func() (map[glfw.Key]string, map[string]glfw.Key) {
	names, keys := map[glfw.Key]string{}, map[string]glfw.Key{}
	for first, run := range map[glfw.Key]string{
		glfw.KeySpace:     "space",
		glfw.KeyEscape:    "esc enter tab backspace insert delete right left down up pageup pagedown home end",
		glfw.KeyCapsLock:  "caps_lock scroll_lock num_lock print_screen pause",
		glfw.KeyKP0:       "kp_0 kp_1 kp_2 kp_3 kp_4 kp_5 kp_6 kp_7 kp_8 kp_9 kp_. kp_/ kp_* kp_- kp_+ kp_enter kp_=",
		glfw.KeyLeftShift: "left_shift left_ctrl left_alt left_super right_shift right_ctrl right_alt right_super menu",
	} {
		for i, name := range strings.Fields(run) {
			names[first+glfw.Key(i)] = name
		}
	}
	for key := glfw.KeyF1; key <= glfw.KeyF25; key++ {
		names[key] = fmt.Sprint("f", int(key-glfw.KeyF1)+1)
	}
	for key, name := range names {
		keys[name] = key
	}
	return names, keys
}()

// keypadMoves are what kp_0 to kp_9 and the point do without Num Lock.
var keypadMoves = strings.Fields("kp_insert kp_end kp_down kp_pagedown kp_left kp_begin kp_right kp_home kp_up kp_pageup kp_delete")

var (
	actions   = map[glfw.Action]screen.Action{glfw.Press: screen.Press, glfw.Repeat: screen.Repeat, glfw.Release: screen.Release}
	modifiers = map[glfw.ModifierKey]screen.Mod{
		glfw.ModShift: screen.Shift, glfw.ModControl: screen.Ctrl, glfw.ModAlt: screen.Alt, glfw.ModSuper: screen.Super,
		glfw.ModCapsLock: screen.CapsLock, glfw.ModNumLock: screen.NumLock,
	}
)

// The US layout's pairs, for systems that do not say what Shift would make of a key.
const (
	unshifted = "`1234567890-=[]\\;',./"
	shifted   = "~!@#$%^&*()_+{}|:\"<>?"
)

func strokeOf(key glfw.Key, scancode int, action glfw.Action, mods glfw.ModifierKey) screen.Stroke {
	k := screen.Stroke{Name: keyNames[key], Action: actions[action]}
	for from, to := range modifiers {
		if mods&from != 0 {
			k.Mod |= to
		}
	}
	switch {
	case key >= glfw.KeyKP0 && key <= glfw.KeyKPDecimal && k.Mod&screen.NumLock == 0 && runtime.GOOS != "darwin":
		k.Name = keypadMoves[key-glfw.KeyKP0]
	case key >= glfw.KeyApostrophe && key <= glfw.KeyWorld2:
		if key <= glfw.KeyGraveAccent {
			k.Base = unicode.ToLower(rune(key))
		}
		name := []rune(strings.ToLower(glfw.GetKeyName(key, scancode)))
		if len(name) != 1 { // a dead key
			break
		}
		k.Name = string(name)
		if i := strings.IndexRune(unshifted, name[0]); i >= 0 && name[0] == k.Base {
			k.Shifted = rune(shifted[i])
		} else if unicode.IsLetter(name[0]) {
			k.Shifted = unicode.ToUpper(name[0])
		}
	}
	return k
}
