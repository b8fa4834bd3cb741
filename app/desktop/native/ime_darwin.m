// GLFW's view is a text input client already, but it reports each key before the
// input method has it, and keeps the marked text to itself. These replace its methods.
#import <Cocoa/Cocoa.h>
#import <objc/runtime.h>

#include "_cgo_export.h"

static NSView *view;
static void (*glfwKeyDown)(id, SEL, NSEvent *);
static void (*glfwInsertText)(id, SEL, id, NSRange);
static void (*systemInterpret)(id, SEL, NSArray *);

static NSUInteger marked;    // the length of the pre-edit
static BOOL resetting;       // what the input method says is dropped
static BOOL interpreted;     // the input method has had the key in hand
static BOOL composing;       // that key has found or left a pre-edit
static BOOL passed;          // and has come back as a command
static NSMutableString *typed; // its text, while it is in hand

static NSString *plain(id text) { return [text isKindOfClass:[NSAttributedString class]] ? [text string] : text; }
static char *utf8(NSString *text) { return (char *)([text UTF8String] ?: ""); }

static void keyDown(id self, SEL name, NSEvent *event) {
	NSUInteger shortcut = NSEventModifierFlagCommand | NSEventModifierFlagControl | NSEventModifierFlagOption;
	if (!marked && (([event modifierFlags] & shortcut) || !takesText())) {
		glfwKeyDown(self, name, event);
		return;
	}
	NSMutableString *text = typed = [NSMutableString string];
	composing = marked > 0;
	passed = NO;
	systemInterpret(self, @selector(interpretKeyEvents:), [NSArray arrayWithObject:event]);
	typed = nil;
	if (composing && !passed && !([event modifierFlags] & shortcut)) return;
	if (composing) keyEndsComposing();
	interpreted = YES;
	glfwKeyDown(self, name, event);
	interpreted = NO;
	if ([text length]) glfwInsertText(self, @selector(insertText:replacementRange:), text, NSMakeRange(NSNotFound, 0));
}

// Option and E as Meta must not also begin an accent.
static void interpretKeyEvents(id self, SEL name, NSArray *events) {
	if (!interpreted && !keyWasUsed()) systemInterpret(self, name, events);
}

static void insertText(id self, SEL name, id text, NSRange replaced) {
	if (resetting) return;
	if (typed && !composing) {
		[typed appendString:plain(text)];
	} else {
		marked = 0;
		commitText(utf8(plain(text)));
	}
}

static void setMarkedText(id self, SEL name, id text, NSRange selected, NSRange replaced) {
	if (resetting) return;
	marked = [plain(text) length];
	composing = YES;
	markText(utf8(plain(text)), (int)NSMaxRange(selected));
}

static void unmarkText(id self, SEL name) {
	marked = 0;
	if (!resetting) markText("", 0);
}

static void doCommandBySelector(id self, SEL name, SEL command) { passed = YES; }
static BOOL hasMarkedText(id self, SEL name) { return marked > 0; }
static NSRange markedRange(id self, SEL name) { return NSMakeRange(marked ? 0 : NSNotFound, marked); }

static NSRect firstRect(id self, SEL name, NSRange range, NSRangePointer actual) {
	struct caretBox_return caret = caretBox();
	NSRect box = NSMakeRect(caret.r0, NSHeight([view bounds]) - caret.r1 - caret.r3, caret.r2, caret.r3);
	return [[view window] convertRectToScreen:[view convertRect:box toView:nil]];
}

// replace returns the method that the view had, be it its own or inherited.
static void *replace(SEL name, void *with) {
	Method method = class_getInstanceMethod([view class], name);
	void *was = (void *)method_getImplementation(method);
	class_replaceMethod([view class], name, (IMP)with, method_getTypeEncoding(method));
	return was;
}

void joinInputMethod(void *window) {
	view = [(NSWindow *)window contentView];
	glfwKeyDown = replace(@selector(keyDown:), keyDown);
	glfwInsertText = replace(@selector(insertText:replacementRange:), insertText);
	systemInterpret = replace(@selector(interpretKeyEvents:), interpretKeyEvents);
	replace(@selector(setMarkedText:selectedRange:replacementRange:), setMarkedText);
	replace(@selector(unmarkText), unmarkText);
	replace(@selector(doCommandBySelector:), doCommandBySelector);
	replace(@selector(hasMarkedText), hasMarkedText);
	replace(@selector(markedRange), markedRange);
	replace(@selector(firstRectForCharacterRange:actualRange:), firstRect);
}

void resetInputMethod(void) {
	resetting = YES;
	marked = 0;
	[[view inputContext] discardMarkedText];
	resetting = NO;
}
