// The child that speaks XIM. It runs before Go's runtime starts, and ends with its
// input, with the server, or when a request takes too long.
//
// A request is "VERB KEYCODE STATE X Y": a key goes (d)own or (u)p, the focus comes
// (i)n or goes (o)ut, or (r)eset. Its answer is "taken" or "passed". At any time may
// come "commit RUNE...", "preedit CURSOR RUNE..." and "forward KEYSYM KEYCODE STATE".
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <locale.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <wchar.h>

enum { longest = 1024, limitSeconds = 6, mostRounds = 4 };

static Display *display;
static Window window;
static XIC context;
static wchar_t preedit[longest];
static int length;

static void print(const wchar_t *text, int n) {
	for (int i = 0; i < n; i++) printf(" %d", (int)text[i]);
	puts("");
}

static int clamp(int n, int most) { return n < 0 ? 0 : n > most ? most : n; }

static int started(XIC ic, XPointer data, XPointer unused) { return longest; }
static void ignored(XIM im, XPointer data, XPointer unused) {}
static void gone(XIM im, XPointer data, XPointer unused) { _exit(0); }

static void ended(XIM im, XPointer data, XPointer unused) {
	length = 0;
	puts("preedit 0");
}

static void drawn(XIM im, XPointer data, XPointer call) {
	XIMPreeditDrawCallbackStruct *change = (XIMPreeditDrawCallbackStruct *)call;
	wchar_t text[longest];
	int added = 0;
	if (change->text && !change->text->string.multi_byte) return; // only its style has changed
	if (change->text && change->text->encoding_is_wchar)
		wmemcpy(text, change->text->string.wide_char, added = clamp(change->text->length, longest));
	else if (change->text)
		added = (int)mbstowcs(text, change->text->string.multi_byte, longest);
	int from = clamp(change->chg_first, length), to = from + clamp(change->chg_length, length - from);
	added = clamp(added, longest - (length - (to - from)));
	wmemmove(preedit + from + added, preedit + to, length - to);
	wmemcpy(preedit + from, text, added);
	length += added - (to - from);
	printf("preedit %d", change->caret);
	print(preedit, length);
}

// pump tells what the server has sent, and reports whether there was anything. The
// child selects no input, so each key is one that Xlib has made of the server's words.
static int pump(void) {
	int keys = 0;
	while (XPending(display)) {
		XEvent event;
		XNextEvent(display, &event);
		keys += event.type == KeyPress || event.type == KeyRelease;
		if (XFilterEvent(&event, None) || event.type != KeyPress) continue;
		wchar_t text[longest];
		KeySym sym = NoSymbol;
		Status status;
		int n = XwcLookupString(context, &event.xkey, text, longest, &sym, &status);
		if (event.xkey.keycode) {
			printf("forward %lu %u %u\n", sym, event.xkey.keycode, event.xkey.state);
		} else if (status == XLookupChars || status == XLookupBoth) {
			printf("commit");
			print(text, n);
		}
	}
	return keys;
}

static void place(int x, int y) {
	static XPoint last;
	Window unused;
	XTranslateCoordinates(display, DefaultRootWindow(display), window, x, y, &x, &y, &unused);
	if (x == last.x && y == last.y) return;
	last = (XPoint){x, y};
	XVaNestedList spot = XVaCreateNestedList(0, XNSpotLocation, &last, NULL);
	XSetICValues(context, XNPreeditAttributes, spot, NULL);
	XFree(spot);
}

static int obey(char verb, unsigned code, unsigned state, int x, int y) {
	static int focused;
	static Time now;
	int taken = 0;
	if (verb == 'o') XUnsetICFocus(context), focused = 0;
	if (verb == 'i' || (verb == 'd' && !focused)) XSetICFocus(context), focused = 1;
	if (verb == 'r') XFree(XwcResetIC(context)), length = 0;
	if (verb == 'd') place(x, y);
	if (verb == 'd' || verb == 'u') {
		XEvent event = {.xkey = {
			.type = verb == 'd' ? KeyPress : KeyRelease, .serial = LastKnownRequestProcessed(display), .display = display,
			.window = window, .root = DefaultRootWindow(display), .time = ++now, .state = state, .keycode = code, .same_screen = True,
		}};
		taken = XFilterEvent(&event, None);
	}
	// The server answers a question only after what was asked before it.
	for (int round = 0; round < mostRounds; round++) {
		unsigned long unused;
		pump();
		XGetICValues(context, XNFilterEvents, &unused, NULL);
		if (!pump()) break;
	}
	return taken;
}

static void begin(void) {
	setlocale(LC_CTYPE, "");
	XIM method = NULL;
	if ((display = XOpenDisplay(NULL)) && XSetLocaleModifiers(getenv("XMODIFIERS"))) method = XOpenIM(display, NULL, NULL, NULL);
	if (!method) _exit(1);
	static XIMCallback destroy = {NULL, gone}, draw = {NULL, drawn}, done = {NULL, ended}, caret = {NULL, ignored};
	static XICCallback start = {NULL, started};
	XSetIMValues(method, XNDestroyCallback, &destroy, NULL);
	XVaNestedList callbacks = XVaCreateNestedList(0, XNPreeditStartCallback, &start, XNPreeditDrawCallback, &draw,
		XNPreeditDoneCallback, &done, XNPreeditCaretCallback, &caret, NULL);
	context = XCreateIC(method, XNInputStyle, XIMPreeditCallbacks | XIMStatusNothing,
		XNClientWindow, window, XNFocusWindow, window, XNPreeditAttributes, callbacks, NULL);
	if (!context) // then the server shows the pre-edit in a window of its own
		context = XCreateIC(method, XNInputStyle, XIMPreeditNothing | XIMStatusNothing, XNClientWindow, window, XNFocusWindow, window, NULL);
	if (!context) _exit(1);
}

__attribute__((constructor)) static void serve(void) {
	const char *id = getenv("AGENTZERO_XIM_WINDOW");
	if (!id) return;
	window = strtoul(id, NULL, 10);
	setlinebuf(stdout);
	alarm(limitSeconds);
	begin();
	for (;;) {
		pump();
		alarm(0);
		struct pollfd inputs[] = {{STDIN_FILENO, POLLIN, 0}, {ConnectionNumber(display), POLLIN, 0}};
		poll(inputs, 2, -1);
		alarm(limitSeconds);
		if (!inputs[0].revents) continue;
		char line[128], verb;
		unsigned code, state;
		int x, y;
		if (!fgets(line, sizeof line, stdin) || sscanf(line, "%c %u %u %d %d", &verb, &code, &state, &x, &y) != 5) _exit(0);
		puts(obey(verb, code, state, x, y) ? "taken" : "passed");
	}
}
