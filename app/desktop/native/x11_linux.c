//go:build !wayland

// The linker sends two of GLFW's calls here.
#include <X11/XKBlib.h>
#include <X11/Xutil.h>

#include "_cgo_export.h"

char *__real_XSetLocaleModifiers(const char *);
int __real_XNextEvent(Display *, XEvent *);

static Display *windows; // GLFW's connection

// GLFW gets Xlib's own input method, which has dead keys and Compose, and no server to wait for.
char *__wrap_XSetLocaleModifiers(const char *list) { return __real_XSetLocaleModifiers(list && !*list ? "@im=none" : list); }

int __wrap_XNextEvent(Display *display, XEvent *event) {
	static Time presses;
	int result = __real_XNextEvent(display, event);
	// A key with no code is Xlib's own, and carries what Compose has made.
	if (display != windows || (event->type != KeyPress && event->type != KeyRelease) || !event->xkey.keycode) return result;
	KeySym sym = NoSymbol;
	XLookupString(&event->xkey, NULL, 0, &sym, NULL);
	if (event->type == KeyPress) event->xkey.time = ++presses; // GLFW drops a press in the same millisecond as the last
	if (offerKey(sym, event->xkey.keycode, event->xkey.state, event->type == KeyRelease)) event->type = 0;
	return result;
}

void watchKeys(void *display) { windows = display; }

int textOfSymbol(unsigned long sym, char *text, int size) { return XkbTranslateKeySym(windows, &sym, 0, text, size, NULL); }
