// Package native takes from the window system what Fyne does not pass on: every key
// before any widget has it, and what an input method says. All of it runs on the main thread.
package native

import (
	"image"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"

	"agentzero/bridge/screen"
	"agentzero/ui/ime"
)

// Keys is what a window does with its keyboard.
type Keys interface {
	// Key reports whether it has used a stroke. composed says that the key ended an input method's composing.
	Key(k screen.Stroke, composed bool) bool
	Typing() fyne.Focusable
}

// keyboard stands between GLFW and Fyne. Each system gives it a field, system,
// and the methods attach, reset, focus and refine.
type keyboard struct {
	system
	ime.Composer
	keys   Keys
	canvas fyne.Canvas
	window *glfw.Window

	fyneKey  glfw.KeyCallback
	fyneChar glfw.CharCallback
	composed bool // the key in hand found a pre-edit
	used     bool // the key in hand must type nothing
}

// attached is the process's one keyboard, for the system's callbacks.
var attached *keyboard

// windowOf returns what lies under a window that has been shown.
func windowOf(win fyne.Window) (native *glfw.Window) {
	win.(interface{ RunWithContext(func()) }).RunWithContext(func() { native = glfw.GetCurrentContext() })
	return native
}

// TakeKeys lets keys see each stroke before Fyne, which gives them only to the focused widget, and joins the input method.
func TakeKeys(win fyne.Window, keys Keys) {
	b := &keyboard{keys: keys, canvas: win.Canvas(), window: windowOf(win)}
	b.Target, b.Reset, attached = keys.Typing, b.reset, b
	b.window.SetInputMode(glfw.LockKeyMods, glfw.True)
	b.fyneKey, b.fyneChar = b.window.SetKeyCallback(b.key), b.window.SetCharCallback(b.char)
	var (
		click glfw.MouseButtonCallback
		focus glfw.FocusCallback
	)
	click = b.window.SetMouseButtonCallback(func(w *glfw.Window, button glfw.MouseButton, action glfw.Action, mods glfw.ModifierKey) {
		b.Finish()
		click(w, button, action, mods)
	})
	focus = b.window.SetFocusCallback(func(w *glfw.Window, on bool) {
		b.focus(on)
		b.Finish()
		focus(w, on)
	})
	b.attach()
	// Fyne ticks an animation before each frame.
	fyne.CurrentApp().Driver().StartAnimation(&fyne.Animation{RepeatCount: fyne.AnimationRepeatForever, Tick: func(float32) { b.Follow() }})
}

func (b *keyboard) key(w *glfw.Window, key glfw.Key, scancode int, action glfw.Action, mods glfw.ModifierKey) {
	stroke := strokeOf(key, scancode, action, mods)
	b.refine(&stroke, scancode)
	composed := b.composed || b.Composing()
	if action != glfw.Release && !stroke.Modifier() {
		b.Finish()
	}
	b.composed = false
	if b.used = b.keys.Key(stroke, composed); b.used {
		return
	}
	// Fyne knows neither the keypad's arrows nor a key that the layout has moved.
	if plain, ok := glfwKeys[stroke.Plain()]; ok {
		key = plain
	}
	b.fyneKey(w, key, scancode, action, mods)
}

func (b *keyboard) char(w *glfw.Window, r rune) {
	if !b.used {
		b.fyneChar(w, r)
	}
}

// caret is the place of the caret within the window, in the system's units.
func (b *keyboard) caret() image.Rectangle {
	at, size := b.Caret()
	unit := func(x float32) int { return int(x * b.canvas.Scale()) }
	return image.Rect(unit(at.X), unit(at.Y), unit(at.X+size.Width), unit(at.Y+size.Height))
}
