//go:build !wayland

// All of this runs on GLFW's thread.
#include <X11/Xlib.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "guard_linux.h"

XIM __real_XOpenIM(Display *, struct _XrmHashBucketRec *, char *, char *);
Status __real_XCloseIM(XIM);
Bool __real_XFilterEvent(XEvent *, Window);
XIC __real_XCreateIC(XIM, ...);
void __real_XDestroyIC(XIC);
char *__real_XGetICValues(XIC, ...);
void __real_XSetICFocus(XIC);
void __real_XUnsetICFocus(XIC);
int __real_Xutf8LookupString(XIC, XKeyPressedEvent *, char *, int, KeySym *, Status *);

// context is what GLFW takes for a window's XIC.
typedef struct context {
	XIC ic;
	Window window;
	Bool focused;
	struct context *next;
} context;

static Display *display;
static context *contexts;
static XIM method;
static Bool chosen;  // method is the user's, and not Xlib's own
static Bool changed; // a server has gone or come

// Xlib is in the middle of its own lists during these two, so they only take note.
static void gone(XIM im, XPointer data, XPointer unused) {
	method = NULL;
	chosen = False;
	changed = True;
	for (context *c = contexts; c; c = c->next) c->ic = NULL;
}

static void come(Display *d, XPointer data, XPointer unused) { changed = True; }

static void attach(context *c) {
	if (!method) return;
	c->ic = __real_XCreateIC(method, XNInputStyle, XIMPreeditNothing | XIMStatusNothing,
		XNClientWindow, c->window, XNFocusWindow, c->window, NULL);
	if (c->ic && c->focused) __real_XSetICFocus(c->ic);
}

static void detach(context *c) {
	if (c->ic) __real_XDestroyIC(c->ic);
	c->ic = NULL;
}

// choose opens the user's input method, or while that is away Xlib's own, which
// still gives every layout's letters and dead keys.
static void choose(void) {
	changed = False;
	if (chosen) return;
	XIM next = __real_XOpenIM(display, NULL, NULL, NULL);
	if (next) {
		chosen = True;
		XSetIMValues(next, XNDestroyCallback, &(XIMCallback){NULL, gone}, NULL);
	} else if (!method) {
		XSetLocaleModifiers("@im=none");
		next = __real_XOpenIM(display, NULL, NULL, NULL);
		XSetLocaleModifiers("");
	}
	if (!next) return;
	for (context *c = contexts; c; c = c->next) detach(c);
	if (method) __real_XCloseIM(method);
	method = next;
	for (context *c = contexts; c; c = c->next) attach(c);
}

XIM __wrap_XOpenIM(Display *d, struct _XrmHashBucketRec *db, char *name, char *class) {
	xim_begin(display = d);
	choose();
	XRegisterIMInstantiateCallback(display, NULL, NULL, NULL, come, NULL);
	xim_end();
	return method;
}

Status __wrap_XCloseIM(XIM stale) {
	xim_begin(display);
	XUnregisterIMInstantiateCallback(display, NULL, NULL, NULL, come, NULL);
	if (method) __real_XCloseIM(method);
	method = NULL;
	chosen = changed = False;
	xim_end();
	return True;
}

static void begin(void) {
	xim_begin(display);
	if (changed) choose();
}

Bool __wrap_XFilterEvent(XEvent *event, Window window) {
	switch (event->type) {
	case KeyPress: case KeyRelease: case ClientMessage: case PropertyNotify: case DestroyNotify:
		break;
	default: // such as each move of the pointer, which no server is asked about
		return __real_XFilterEvent(event, window);
	}
	begin();
	Bool filtered = __real_XFilterEvent(event, window);
	if (changed) choose();
	xim_end();
	return filtered;
}

XIC __wrap_XCreateIC(XIM stale, ...) {
	context *c = calloc(1, sizeof *c);
	if (!c) return NULL;
	va_list args;
	va_start(args, stale);
	for (char *name; (name = va_arg(args, char *));) {
		unsigned long value = va_arg(args, unsigned long);
		if (!strcmp(name, XNClientWindow)) c->window = value;
	}
	va_end(args);
	begin();
	attach(c);
	c->next = contexts;
	contexts = c;
	xim_end();
	return (XIC)c;
}

void __wrap_XDestroyIC(XIC ic) {
	begin();
	context *c = (context *)ic, **link = &contexts;
	while (*link != c) link = &(*link)->next;
	*link = c->next;
	detach(c);
	free(c);
	xim_end();
}

// GLFW asks for one value.
char *__wrap_XGetICValues(XIC ic, char *name, void *value, void *end) {
	context *c = (context *)ic;
	begin();
	char *failed = c->ic ? __real_XGetICValues(c->ic, name, value, NULL) : name;
	xim_end();
	return failed;
}

static void focus(context *c, Bool focused) {
	begin();
	c->focused = focused;
	if (c->ic) (focused ? __real_XSetICFocus : __real_XUnsetICFocus)(c->ic);
	xim_end();
}

void __wrap_XSetICFocus(XIC ic) { focus((context *)ic, True); }
void __wrap_XUnsetICFocus(XIC ic) { focus((context *)ic, False); }

int __wrap_Xutf8LookupString(XIC ic, XKeyPressedEvent *event, char *text, int size, KeySym *key, Status *status) {
	context *c = (context *)ic;
	if (c->ic) return __real_Xutf8LookupString(c->ic, event, text, size, key, status);
	*status = XLookupNone;
	return 0;
}
