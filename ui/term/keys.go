package term

import (
	"runtime"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"agentzero/bridge/screen"
)

var (
	_ fyne.Tabbable     = (*View)(nil)
	_ fyne.Shortcutable = (*View)(nil)
	_ desktop.Keyable   = (*View)(nil)
)

// platform and heldModifiers are variables so that tests can stand in for a desktop.
var (
	platform      = runtime.GOOS
	heldModifiers = func() fyne.KeyModifier {
		if d, ok := fyne.CurrentApp().Driver().(desktop.Driver); ok {
			return d.CurrentKeyModifiers()
		}
		return 0
	}
)

// keyboard is what one key event leaves for the next.
type keyboard struct {
	rightAlt bool
	dropRune bool // macOS also types a character for a key that we took as Meta
	composer
}

// keyNames has the keys whose names the screen spells otherwise than Fyne in lower case.
var keyNames = map[fyne.KeyName]string{
	fyne.KeyReturn: "enter", fyne.KeyEnter: "enter", fyne.KeyEscape: "esc",
	fyne.KeyPageUp: "pageup", fyne.KeyPageDown: "pagedown",
}

// Fyne names a shortcut's key without Shift. These are the US layout's pairs.
const (
	unshifted = "`1234567890-=[]\\;',./"
	shifted   = "~!@#$%^&*()_+{}|:\"<>?"
)

// lineFeedKey is X11's code for a key that Fyne has no name for. Tools that type
// for the user press it for a new line.
const lineFeedKey = 109

func printable(name fyne.KeyName) bool { return len(name) == 1 || name == fyne.KeySpace }

func toMod(mod fyne.KeyModifier) (m screen.Mod) {
	if mod&fyne.KeyModifierShift != 0 {
		m |= screen.Shift
	}
	if mod&fyne.KeyModifierAlt != 0 {
		m |= screen.Alt
	}
	if mod&fyne.KeyModifierControl != 0 {
		m |= screen.Ctrl
	}
	return m
}

// AcceptsTab keeps Tab and Shift+Tab from moving the focus.
func (v *View) AcceptsTab() bool { return true }

// KeyDown implements desktop.Keyable.
func (v *View) KeyDown(e *fyne.KeyEvent) {
	v.keyboard.rightAlt = v.keyboard.rightAlt || e.Name == desktop.KeyAltRight
}

// KeyUp implements desktop.Keyable.
func (v *View) KeyUp(e *fyne.KeyEvent) {
	v.keyboard.rightAlt = v.keyboard.rightAlt && e.Name != desktop.KeyAltRight
}

// TypedRune sends text, whether typed, composed with AltGr or committed by an IME.
func (v *View) TypedRune(r rune) {
	if v.keyboard.dropRune {
		v.keyboard.dropRune = false
		return
	}
	v.input([]byte(string(r)))
	v.committed(r)
}

// TypedKey takes the keys pressed alone or with Shift.
func (v *View) TypedKey(e *fyne.KeyEvent) {
	v.keyboard.dropRune = false
	if printable(e.Name) {
		v.composing(e.Name) // its text follows as a rune
		return
	}
	if platform == "linux" && e.Physical.ScanCode == lineFeedKey {
		v.press(fyne.KeyJ, fyne.KeyModifierControl)
		return
	}
	v.press(e.Name, heldModifiers()&fyne.KeyModifierShift)
}

// TypedShortcut takes the keys pressed with Ctrl, Alt or Cmd. Fyne has already
// read some as editing commands, so those are turned back into keys.
func (v *View) TypedShortcut(s fyne.Shortcut) {
	v.keyboard.dropRune = false
	switch s := s.(type) {
	case *fyne.ShortcutCopy:
		if s.Secondary {
			v.Copy()
			return
		}
	case *fyne.ShortcutPaste:
		if s.Secondary {
			v.Paste()
			return
		}
	case *fyne.ShortcutCut:
		if s.Secondary {
			v.press(fyne.KeyDelete, fyne.KeyModifierShift)
			return
		}
	}
	if key, ok := s.(fyne.KeyboardShortcut); ok {
		v.press(key.Key(), key.Mod())
	}
}

func (v *View) press(name fyne.KeyName, mod fyne.KeyModifier) {
	if v.command(name, mod) || mod&fyne.KeyModifierSuper != 0 {
		return
	}
	if printable(name) && mod&fyne.KeyModifierAlt != 0 {
		// Windows reports AltGr as Ctrl+Alt, and on macOS the right Option key composes.
		ctrl := mod&fyne.KeyModifierControl != 0
		if v.keyboard.rightAlt && (platform == "windows" && ctrl || platform == "darwin") {
			return
		}
		v.keyboard.dropRune = platform == "darwin" && !ctrl
	}
	key, ok := keyNames[name]
	if !ok {
		key = strings.ToLower(string(name))
	}
	if i := strings.Index(unshifted, key); len(key) == 1 && i >= 0 && mod&fyne.KeyModifierShift != 0 {
		key = shifted[i : i+1]
	}
	if p := v.screen.Modes().Key(key, toMod(mod)); p != nil {
		v.inputAfterCommit(name, p)
	}
}

// macKeys are the line-editing keys that Mac users expect of Cmd.
var macKeys = map[fyne.KeyName]string{fyne.KeyLeft: "\x01", fyne.KeyRight: "\x05", fyne.KeyBackspace: "\x15"}

// command runs the View's own keys, and reports whether this was one.
func (v *View) command(name fyne.KeyName, mod fyne.KeyModifier) bool {
	own := mod == fyne.KeyModifierControl|fyne.KeyModifierShift
	if platform == "darwin" {
		own = mod == fyne.KeyModifierSuper
	}
	windows := platform == "windows" && mod == fyne.KeyModifierControl
	scrolls := mod == fyne.KeyModifierShift && !v.screen.Modes().AltScreen
	switch {
	case name == fyne.KeyC && own:
		v.Copy()
	case name == fyne.KeyC && windows && !v.selection.empty():
		v.Copy()
		v.selectSpan(screen.Span{}) // so that the next Ctrl+C interrupts
	case name == fyne.KeyV && (own || windows):
		v.Paste()
	case name == fyne.KeyA && own:
		v.SelectAll()
	case name == fyne.KeyF && own:
		v.Find()
	case platform == "darwin" && own && macKeys[name] != "":
		v.input([]byte(macKeys[name]))
	case name == fyne.KeyPageUp && scrolls:
		v.scrollBy(1 - len(v.frame.Rows))
	case name == fyne.KeyPageDown && scrolls:
		v.scrollBy(len(v.frame.Rows) - 1)
	case name == fyne.KeyHome && scrolls:
		v.scrollToRow(0)
	case name == fyne.KeyEnd && scrolls:
		v.scrollBy(v.frame.Below + len(v.frame.Rows))
	default:
		return false
	}
	return true
}

// input sends what the user typed, and brings the cursor back into view.
func (v *View) input(p []byte) {
	if v.top != nil || !v.selection.empty() {
		v.top = nil
		v.selectSpan(screen.Span{})
	}
	v.awaitEcho(func() { v.session.Input(p) })
}
