package native

import (
	"time"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"

	"agentzero/bridge/screen"
)

var (
	user32           = windows.NewLazySystemDLL("user32.dll")
	setWindowLongPtr = user32.NewProc("SetWindowLongPtrW")
	callWindowProc   = user32.NewProc("CallWindowProcW")

	imm32                = windows.NewLazySystemDLL("imm32.dll")
	getContext           = imm32.NewProc("ImmGetContext")
	releaseContext       = imm32.NewProc("ImmReleaseContext")
	getCompositionString = imm32.NewProc("ImmGetCompositionStringW")
	setCompositionWindow = imm32.NewProc("ImmSetCompositionWindow")
	setCandidateWindow   = imm32.NewProc("ImmSetCandidateWindow")
	notifyIME            = imm32.NewProc("ImmNotifyIME")
)

// The values of imm.h and winuser.h.
const (
	gwlpWndProc = ^uintptr(3) // -4

	wmIMEStartComposition = 0x10d
	wmIMEEndComposition   = 0x10e
	wmIMEComposition      = 0x10f
	wmIMESetContext       = 0x281

	iscShowCompositionWindow = 0x80000000
	gcsCompStr               = 0x8
	gcsCursorPos             = 0x80
	gcsResultStr             = 0x800
	csNoMoveCaret            = 0x4000
	niCompositionStr         = 0x15
	cpsCancel                = 4
	cfsPoint                 = 0x2
	cfsExclude               = 0x80
)

// resendTime is how soon after a commit the Korean input method sends on the key that caused it.
const resendTime = 50 * time.Millisecond

type system struct {
	handle, glfwProc uintptr
	resetting        bool
	committedAt      time.Time
}

// attach puts our window procedure before GLFW's, which drops the keys that an input method takes.
func (b *keyboard) attach() {
	b.handle = uintptr(unsafe.Pointer(b.window.GetWin32Window()))
	b.glfwProc, _, _ = setWindowLongPtr.Call(b.handle, gwlpWndProc, windows.NewCallback(b.message))
}

func (b *keyboard) message(window, message, wParam, lParam uintptr) uintptr {
	switch message {
	case wmIMESetContext:
		lParam &^= iscShowCompositionWindow
	case wmIMEStartComposition:
		b.withContext(b.place)
		return 0
	case wmIMEComposition:
		if !b.resetting {
			b.withContext(func(context uintptr) { b.compose(context, lParam) })
		}
		return 0 // or the text would come again, as WM_CHAR
	case wmIMEEndComposition:
		b.Preedit("", 0)
	}
	result, _, _ := callWindowProc.Call(b.glfwProc, window, message, wParam, lParam)
	return result
}

func (b *keyboard) withContext(do func(context uintptr)) {
	if context, _, _ := getContext.Call(b.handle); context != 0 {
		do(context)
		_, _, _ = releaseContext.Call(b.handle, context)
	}
}

func (b *keyboard) compose(context, changed uintptr) {
	read := func(which uintptr) []uint16 {
		size, _, _ := getCompositionString.Call(context, which, 0, 0)
		if int32(size) < 2 {
			return nil
		}
		text := make([]uint16, int32(size)/2)
		_, _, _ = getCompositionString.Call(context, which, uintptr(unsafe.Pointer(&text[0])), uintptr(2*len(text)))
		return text
	}
	if changed&gcsResultStr != 0 {
		b.Commit(string(utf16.Decode(read(gcsResultStr))))
		b.committedAt = time.Now()
	}
	var text []uint16
	if changed&gcsResultStr == 0 || changed&gcsCompStr != 0 {
		text = read(gcsCompStr)
	}
	cursor := len(text)
	if changed&csNoMoveCaret == 0 { // which the Korean one sets, for a cursor that covers the syllable
		at, _, _ := getCompositionString.Call(context, gcsCursorPos, 0, 0)
		cursor = min(int(uint16(at)), cursor)
	}
	b.Preedit(string(utf16.Decode(text)), len(utf16.Decode(text[:cursor])))
	b.place(context)
}

// place says where the caret is in both ways, since input methods differ in which they read.
func (b *keyboard) place(context uintptr) {
	type form struct {
		style uint32
		x, y  int32
		area  windows.Rect
	}
	r := b.caret()
	area := windows.Rect{Left: int32(r.Min.X), Top: int32(r.Min.Y), Right: int32(r.Max.X), Bottom: int32(r.Max.Y)}
	composition := form{cfsPoint, area.Left, area.Top, area}
	candidates := struct {
		index uint32
		form
	}{0, form{cfsExclude, area.Left, area.Bottom, area}}
	_, _, _ = setCompositionWindow.Call(context, uintptr(unsafe.Pointer(&composition)))
	_, _, _ = setCandidateWindow.Call(context, uintptr(unsafe.Pointer(&candidates)))
}

func (b *keyboard) reset() {
	b.resetting = true
	b.withContext(func(context uintptr) { _, _, _ = notifyIME.Call(context, niCompositionStr, cpsCancel, 0) })
	b.resetting = false
}

func (b *keyboard) focus(bool) {}

func (b *keyboard) refine(*screen.Stroke, int) { b.composed = time.Since(b.committedAt) < resendTime }
