//go:build !wayland

package native

// #cgo LDFLAGS: -Wl,--wrap=XSetLocaleModifiers -Wl,--wrap=XNextEvent -lX11
// void watchKeys(void *display);
// int textOfSymbol(unsigned long sym, char *text, int size);
import "C"

import (
	"image"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"

	"agentzero/app/desktop/inputmethod"
	"agentzero/bridge/screen"
)

type system struct {
	method *inputmethod.Client
	last   inputmethod.Key // the X event behind the key in hand
}

func (b *keyboard) attach() {
	C.watchKeys(unsafe.Pointer(glfw.GetX11Display()))
	b.method = inputmethod.New(uint64(b.window.GetX11Window()), func() { fyne.Do(func() { b.hear(nil) }) })
}

func (b *keyboard) reset() { b.method.Reset() }

func (b *keyboard) focus(on bool) {
	b.hear(nil)
	b.Finish()
	b.method.Focus(on)
}

// offerKey gives the input method a key before GLFW has it, and reports whether that has taken it.
//
//export offerKey
func offerKey(sym, code, state uint32, release bool) bool {
	b, k := attached, inputmethod.Key{Sym: sym, Code: code, State: state, Release: release}
	b.hear(nil)
	b.Follow()
	composed, taken := b.Composing(), false
	if b.Wanted() {
		var caret image.Rectangle
		if !release {
			caret = b.caret().Add(image.Pt(b.window.GetPos()))
		}
		taken = b.method.Key(k, caret)
		taken = !b.hear(&k) && taken
	}
	b.last, b.composed = k, composed
	return taken && !release // GLFW ignores the release of a key that it has not seen pressed
}

// hear acts on what the input method has said, and reports whether it has given back the key in hand.
func (b *keyboard) hear(inHand *inputmethod.Key) (returned bool) {
	for _, e := range b.method.Events() {
		switch {
		case e.Kind == inputmethod.Preedit:
			b.Preedit(e.Text, e.Cursor)
		case e.Kind == inputmethod.Commit:
			b.Commit(e.Text)
		case e.Kind == inputmethod.Lost:
			b.Keep()
		case e.Key.Release:
		case inHand != nil && !inHand.Release && e.Key.Sym == inHand.Sym:
			returned = true
		default:
			b.forward(e.Key)
		}
	}
	return returned
}

// forward presses a key that the input method has made up, or has given back late.
func (b *keyboard) forward(k inputmethod.Key) {
	key := glfw.KeyUnknown
	for known := glfw.KeyApostrophe; known <= glfw.KeyGraveAccent; known++ {
		if strings.ContainsRune(unshifted, rune(known)) || unicode.IsUpper(rune(known)) {
			if glfw.GetKeyScancode(known) == int(k.Code) {
				key = known
			}
		}
	}
	var mods glfw.ModifierKey
	for bit, mod := range []glfw.ModifierKey{glfw.ModShift, glfw.ModCapsLock, glfw.ModControl, glfw.ModAlt, glfw.ModNumLock, 0, glfw.ModSuper} {
		if k.State&(1<<bit) != 0 {
			mods |= mod
		}
	}
	b.last = k
	b.key(b.window, key, int(k.Code), glfw.Press, mods)
	if r := runeOf(k.Sym); r != 0 && mods&(glfw.ModControl|glfw.ModAlt) == 0 {
		b.char(b.window, r)
	}
}

const lineFeed = 0xff0a // tools that type for the user press it for a new line

// symbolNames has the screen's name for keysyms.
var symbolNames = func() map[uint32]string {
	names := map[uint32]string{}
	for first, run := range map[uint32]string{
		0x20: "space", 0xfe20: "tab", 0xff08: "backspace tab", 0xff0d: "enter", 0xff1b: "esc", 0xff63: "insert", 0xffff: "delete",
		0xff50: "home left up right down pageup pagedown end", 0xff8d: "kp_enter",
		0xff95: "kp_home kp_left kp_up kp_right kp_down kp_pageup kp_pagedown kp_end kp_begin kp_insert kp_delete",
		0xffaa: "kp_* kp_+ kp_, kp_- kp_. kp_/ kp_0 kp_1 kp_2 kp_3 kp_4 kp_5 kp_6 kp_7 kp_8 kp_9",
		0xffbe: "f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12",
		0xffe1: "left_shift right_shift left_ctrl right_ctrl caps_lock", 0xffe9: "left_alt right_alt left_super right_super",
	} {
		for i, name := range strings.Fields(run) {
			names[first+uint32(i)] = name
		}
	}
	return names
}()

var modifierOf = map[string]screen.Mod{"shift": screen.Shift, "ctrl": screen.Ctrl, "alt": screen.Alt, "super": screen.Super}

// refine goes by the keysym, where GLFW goes by the key's place: Caps Lock may be Esc.
func (b *keyboard) refine(k *screen.Stroke, scancode int) {
	const altGr = 1 << 7
	if scancode != int(b.last.Code) { // GLFW releases every key itself when the focus goes
		return
	}
	r := runeOf(b.last.Sym)
	switch name := symbolNames[b.last.Sym]; {
	case name != "":
		k.Name, k.Shifted, k.Base = name, 0, 0
	case b.last.Sym == lineFeed:
		k.Name, k.Mod = "j", screen.Ctrl
	case r != 0 && b.last.State&altGr != 0:
		k.Name, k.Shifted, k.Base = string(r), 0, 0
	case r != 0 && !k.Printable():
		k.Name = string(unicode.ToLower(r))
	case r != 0 && k.Mod&(screen.Shift|screen.CapsLock) == screen.Shift:
		k.Shifted = r
	}
	// X gives the modifiers as they were before the key.
	if _, side, _ := strings.Cut(k.Name, "_"); k.Action == screen.Release {
		k.Mod &^= modifierOf[side]
	} else {
		k.Mod |= modifierOf[side]
	}
}

// runeOf is the character of a keysym, or 0.
func runeOf(sym uint32) rune {
	const unicodeSymbol = 0x01000000
	r := rune(sym &^ unicodeSymbol)
	if sym > unicode.MaxLatin1 && sym&unicodeSymbol == 0 {
		var text [8]byte
		n := C.textOfSymbol(C.ulong(sym), (*C.char)(unsafe.Pointer(&text)), C.int(len(text)))
		r, _ = utf8.DecodeRune(text[:max(n, 0)])
	}
	if r == utf8.RuneError || !unicode.IsGraphic(r) {
		return 0
	}
	return r
}
