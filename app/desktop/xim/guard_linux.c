//go:build !wayland

// Xlib sends a request to the input method's server, and waits for the reply
// without end. If the server has just died, the send is a fatal error and the
// reply never comes. Each call that may talk to it is made between these two.
#define _GNU_SOURCE
#include <X11/Xlib.h>
#include <X11/Xproto.h>
#include <dlfcn.h>
#include <poll.h>
#include <string.h>
#include <time.h>

#include "guard_linux.h"

enum { patienceSeconds = 10, lookMillis = 100 };

Bool __real_XFilterEvent(XEvent *, Window);

static _Thread_local int talking;
static XErrorHandler others;

static int forgive(Display *display, XErrorEvent *error) {
	int request = error->request_code;
	if (error->error_code == BadWindow && (request == X_SendEvent || request == X_ChangeProperty ||
		request == X_GetProperty || request == X_ChangeWindowAttributes)) return 0;
	return others(display, error);
}

// xim_begin first lets Xlib learn of a death that is still in the queue. GLFW has no use for those events.
void xim_begin(Display *display) {
	XErrorHandler was = XSetErrorHandler(forgive);
	if (was != forgive) others = was;
	talking++;
	XSync(display, False);
	for (XEvent event; XCheckTypedEvent(display, DestroyNotify, &event);) __real_XFilterEvent(&event, None);
}

void xim_end(void) { talking--; }

// XIfEvent is where Xlib waits, and this takes its place unless Xlib was linked
// to call only its own. An empty event is a failed read there.
int XIfEvent(Display *display, XEvent *event, Bool (*wanted)(Display *, XEvent *, XPointer), XPointer arg) {
	if (!talking) return ((__typeof__(&XIfEvent))dlsym(RTLD_NEXT, "XIfEvent"))(display, event, wanted, arg);
	for (time_t late = time(NULL) + patienceSeconds; time(NULL) < late;) {
		int queued = XEventsQueued(display, QueuedAfterFlush);
		if (XCheckIfEvent(display, event, wanted, arg)) return 0;
		if (XCheckTypedEvent(display, DestroyNotify, event)) {
			XPutBackEvent(display, event);
			break;
		}
		if (XQLength(display) == queued)
			poll(&(struct pollfd){ConnectionNumber(display), POLLIN, 0}, 1, lookMillis);
	}
	memset(event, 0, sizeof *event);
	return 0;
}
