package native

// #cgo LDFLAGS: -framework Cocoa
// void joinInputMethod(void *window);
// void resetInputMethod(void);
import "C"

import (
	"unicode/utf16"

	"agentzero/bridge/screen"
)

type system struct{}

func (b *keyboard) attach()                    { C.joinInputMethod(b.window.GetCocoaWindow()) }
func (b *keyboard) reset()                     { C.resetInputMethod() }
func (b *keyboard) focus(bool)                 {}
func (b *keyboard) refine(*screen.Stroke, int) {}

//export takesText
func takesText() bool { return attached.Wanted() }

//export keyWasUsed
func keyWasUsed() bool { return attached.used }

//export keyEndsComposing
func keyEndsComposing() { attached.composed = true }

//export commitText
func commitText(text *C.char) { attached.Commit(C.GoString(text)) }

// markText is given the cursor in UTF-16.
//
//export markText
func markText(text *C.char, cursor C.int) {
	units := utf16.Encode([]rune(C.GoString(text)))
	attached.Preedit(C.GoString(text), len(utf16.Decode(units[:min(max(int(cursor), 0), len(units))])))
}

//export caretBox
func caretBox() (x, y, width, height C.int) {
	r := attached.caret()
	return C.int(r.Min.X), C.int(r.Min.Y), C.int(r.Dx()), C.int(r.Dy())
}
