package term

import (
	"runtime"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"agentzero/bridge/screen"
)

var _ fyne.Tabbable = (*View)(nil)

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
	down    map[string]bool // the keys whose press came here, and whose release is the program's too
	typing  screen.Stroke   // the key whose text is about to come
	preedit preedit
}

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

// TypedKey implements fyne.Focusable. Keys come by Key, which is told more of them.
func (v *View) TypedKey(*fyne.KeyEvent) {}

// TypedRune sends the text of the last key, or what dead keys have made.
func (v *View) TypedRune(r rune) {
	k := v.keyboard.typing
	k.Text, v.keyboard.typing = string(r), screen.Stroke{}
	v.input(v.screen.Modes().Encode(k))
}

// Key takes a stroke, and reports whether it is done with. If not, its text may follow by TypedRune.
func (v *View) Key(k screen.Stroke) (used bool) {
	board := &v.keyboard
	board.typing = screen.Stroke{}
	switch {
	case k.Action == screen.Release && !board.down[k.Name]:
		return false
	case k.Action != screen.Release && v.command(k.Plain(), k.Mod&^(screen.CapsLock|screen.NumLock)):
		return true
	case board.down == nil:
		board.down = map[string]bool{}
	}
	board.down[k.Name] = k.Action != screen.Release
	if k.Action != screen.Release && v.types(k) {
		board.typing = k
		return false
	}
	quiet := k.Action == screen.Release || k.Modifier()
	switch p := v.screen.Modes().Encode(k); {
	case p == nil:
	case quiet: // Ctrl, on its way to a copy, leaves the selection alone
		v.session.Input(p)
	default:
		v.input(p)
	}
	return !quiet
}

// types reports whether the system makes text of a key.
func (v *View) types(k screen.Stroke) bool {
	// Windows reports AltGr as Ctrl+Alt, and on macOS the right Option key composes.
	switch mod, right := k.Mod&(screen.Ctrl|screen.Alt|screen.Super), v.keyboard.down["right_alt"]; {
	case k.Name == "":
		return true
	case right && platform == "windows" && mod == screen.Ctrl|screen.Alt, right && platform == "darwin" && mod == screen.Alt:
		return k.Printable()
	case k.Name == "space" && mod == 0 && k.Mod&screen.Shift != 0:
		return v.screen.Modes().OtherKeys < 2
	default:
		return mod == 0 && k.Printable()
	}
}

// macKeys are the line-editing keys that Mac users expect of Cmd.
var macKeys = map[string]string{"left": "\x01", "right": "\x05", "backspace": "\x15"}

// command runs the View's own keys, and reports whether this was one.
func (v *View) command(name string, mod screen.Mod) bool {
	cmd := platform == "darwin" && mod == screen.Super
	windows := platform == "windows" && mod == screen.Ctrl
	scrolls := mod == screen.Shift && !v.screen.Modes().AltScreen
	switch {
	case name == "insert" && mod == screen.Ctrl:
		v.Copy()
	case name == "c" && windows && !v.selection.empty():
		v.Copy()
		v.selectSpan(screen.Span{}) // so that the next Ctrl+C interrupts
	case name == "v" && windows, name == "insert" && mod == screen.Shift:
		v.Paste()
	case name == "a" && (cmd || platform != "darwin" && mod == screen.Ctrl|screen.Shift):
		v.SelectAll()
	case cmd && macKeys[name] != "":
		v.input([]byte(macKeys[name]))
	case name == "pageup" && scrolls:
		v.scrollBy(1 - len(v.frame.Rows))
	case name == "pagedown" && scrolls:
		v.scrollBy(len(v.frame.Rows) - 1)
	case name == "home" && scrolls:
		v.scrollToRow(0)
	case name == "end" && scrolls:
		v.scrollBy(v.frame.Below + len(v.frame.Rows))
	default:
		return false
	}
	return true
}

// input sends what the user typed.
func (v *View) input(p []byte) {
	v.showCursor()
	v.noteDraft(p)
	v.pacer.actedAt = time.Now()
	v.session.Input(p)
}

func (v *View) showCursor() {
	if v.top != nil || !v.selection.empty() || v.blocks.chosen != nil {
		v.top = nil
		v.selectSpan(screen.Span{})
	}
}
