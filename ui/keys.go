package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"agentzero/bridge/roster"
	"agentzero/bridge/screen"
	"agentzero/ui/prefs"
	"agentzero/ui/term"
)

// Typing returns the widget that keys go to, which in Key mode is the terminal.
func (w *Window) Typing() fyne.Focusable {
	w.refocus()
	focused := w.win.Canvas().Focused()
	if to := w.prompt.target(); focused == w.prompt && to != nil {
		return to.view
	}
	return focused
}

// Key is given each stroke before any widget, and reports whether it has used it.
// composed says that the key has just ended an input method's composing.
func (w *Window) Key(stroke screen.Stroke, composed bool) bool {
	k := keyOf(stroke)
	// That Esc was meant for the syllable. Only a program hears of it, as Vim's users expect.
	ends := composed && k == key{name: fyne.KeyEscape}
	pressed := stroke.Action != screen.Release && !stroke.Modifier()
	if recorder, ok := w.win.Canvas().Focused().(interface{ Record(prefs.Chord) bool }); ok && pressed && recorder.Record(chordOf(stroke)) {
		return true
	}
	if pressed && !ends && w.press(k, stroke.Action == screen.Repeat) {
		return true
	}
	if view, ok := w.Typing().(*term.View); ok {
		return view.Key(stroke)
	}
	return ends
}

// press reports whether the window itself has used a key. A repeat comes from one that is held down.
func (w *Window) press(k key, repeat bool) bool {
	w.take() // a key means what it does by the latest events, drawn or not
	name, canvas := k.name, w.win.Canvas()
	if k.name == "" {
		return false
	}
	if k == w.command(cmdStop).key {
		w.talk.bot().Cancel()
		return true
	}
	if top := canvas.Overlays().Top(); top != nil {
		if w.dialogs.top != nil && w.dialogs.top.key(k, repeat) {
			return true
		}
		// The screens' dialogs are Fyne's own, which take no keys.
		popUp, ok := top.(*widget.PopUp)
		if ok = ok && name == fyne.KeyEscape; ok {
			popUp.Hide()
		}
		return ok
	}
	w.refocus()
	for _, c := range w.commands {
		if c.key == k && (c.when == nil || c.when()) {
			if !repeat || c.repeats {
				c.run()
			}
			return true
		}
	}
	switch focused := canvas.Focused(); {
	case k == key{name: fyne.KeyEscape}:
		return w.pressEscape()
	case focused == w.prompt:
		return w.prompt.key(k)
	case focused == w.talk.field && name == fyne.KeyTab:
		w.setFocus(w.prompt)
		return true
	}
	return false
}

// escape says whether Esc stops the run now, and which tab it is typed into, if any.
func (w *Window) escape() (stops bool, to *pane) {
	focused, p := w.win.Canvas().Focused(), w.panes.current()
	if focused == nil && w.pages.shown == NoPage {
		focused = w.focus
	}
	keyMode := focused == w.prompt && w.prompt.mode == modeKey
	switch {
	case w.searching(), focused == w.review.page:
		return false, nil
	case p == nil || !keyMode && focused != p.view:
		return w.talk.deck.Stoppable(), nil
	case keyMode || p.wantsEscape():
		return w.talk.deck.Holds(p.info.Name), p
	case w.talk.deck.Stoppable():
		return true, nil
	}
	return false, p
}

func (p *pane) wantsEscape() bool {
	tab := p.info
	return tab.FullScreen || tab.Peer && tab.State != roster.Exited || p.tab.ReadsKeys() || p.view.Drafting()
}

// searching reports whether a terminal's search bar has the keys, as the only other
// thing there that takes any.
func (w *Window) searching() bool {
	focused := w.win.Canvas().Focused()
	_, inTerminal := focused.(*term.View)
	return w.pages.shown == NoPage && !w.pages.settingUp() && focused != nil && !inTerminal && focused != w.prompt && focused != w.talk.field
}

func (w *Window) pressEscape() (used bool) {
	stops, to := w.escape()
	switch {
	case stops:
		w.talk.bot().Cancel()
	case to != nil:
	case w.searching():
		return false
	case w.pages.shown != NoPage:
		w.pages.open(NoPage)
	case w.win.Canvas().Focused() == w.talk.field:
		w.setFocus(w.prompt)
	default:
		// The goal may have been sent so recently that no event has told of it.
		w.talk.bot().Cancel()
		return false
	}
	return to == nil
}

func (w *Window) focusCards() {
	if w.pages.settingUp() {
		w.focusFirst()
	} else {
		w.setFocus(w.talk.field)
	}
}

// focusFirst goes to the first control of the screen that is open.
func (w *Window) focusFirst() {
	w.win.Canvas().Unfocus()
	w.win.Canvas().FocusNext()
}

// swapFocus goes between the prompt box and the terminal.
func (w *Window) swapFocus() {
	if w.win.Canvas().Focused() != w.prompt {
		w.setFocus(w.prompt)
	} else if p := w.panes.current(); p != nil {
		w.panes.enter(p)
	}
}
