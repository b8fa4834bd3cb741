package ui

import (
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/textbox"
	"agentzero/ui/words"
)

const (
	inset           = 12
	promptBarHeight = 40
	// enterDelay keeps an AI CLI from taking Enter as part of a paste.
	enterDelay = 300 * time.Millisecond
)

// prompt is the prompt box, with the bar of modes under it.
type prompt struct {
	widget.Entry
	w    *Window
	bar  *sketch.Board
	mode mode
	// fault says why the text was not taken, until it changes.
	fault   string
	waiting bool     // the goal in the box is sent once there is a model
	paths   []string // that Tab goes through, the one in the box first
	recall  recall
	pasted  []string // pairs of a label in the box and the text that it stands for
}

func newPrompt(w *Window) *prompt {
	p := &prompt{w: w}
	p.MultiLine, p.Wrapping = true, fyne.TextWrapWord
	p.ExtendBaseWidget(p)
	p.bar = sketch.NewBoard(actions{w}, p.drawBar)
	p.setMode(modeAI)
	p.OnChanged = func(string) {
		p.fault, p.waiting, p.paths = "", false, nil
		w.arrange(w.root.Size())
		p.bar.Refresh()
	}
	return p
}

func (p *prompt) height(width float32) float32 {
	const least, most, enough = 2, 8, 4000
	st, padding := sketch.Style{Size: look.Body}, theme.InnerPadding()
	rows := len(sketch.Wrap([]sketch.Span{{Text: p.Text[:min(len(p.Text), enough)] + " ", Style: st}}, width-2*padding-4, false))
	return float32(int(float32(min(max(rows, least), most))*fyne.MeasureText("M", look.Body, p.TextStyle).Height + 2*padding + 6))
}

func (p *prompt) replace(text string) {
	p.pasted = nil
	p.SetText(p.abridge(text))
	p.toEnd()
}

func (p *prompt) toEnd() {
	if p.Text != "" {
		p.TypedKey(&fyne.KeyEvent{Name: fyne.KeyPageDown})
	}
}

// target is the pane that Key mode types into, or nil in the other modes.
func (p *prompt) target() *pane {
	if p.mode != modeKey {
		return nil
	}
	return p.w.panes.current()
}

// key reports whether the box has acted on a key that a plain entry would take as editing.
func (p *prompt) key(k key) bool {
	switch {
	case k == key{fyne.KeyTab, fyne.KeyModifierShift}:
		p.setMode((p.mode + 1) % modes)
	case p.mode == modeKey:
		return false
	case k.mod != 0:
		// A Mac's Option keys type letters.
		return (!mac || k.mod != fyne.KeyModifierAlt) && textbox.Edit(&p.Entry, k.name, k.mod)
	case k.name == fyne.KeyReturn:
		p.send()
	case k.name == fyne.KeyTab:
		if found := p.mentions(); len(found) > 0 && p.paths == nil {
			p.complete(found[0])
		} else if _, _, ok := p.mention(); ok {
			p.completePath()
		} else if p.w.pages.shown != NoPage {
			p.w.focusFirst()
		} else {
			p.w.focusCards()
		}
	case k.name == fyne.KeyUp:
		return p.step(1)
	case k.name == fyne.KeyDown:
		return p.step(-1)
	default:
		return false
	}
	return true
}

func (p *prompt) send() {
	text, tab := p.whole(), p.w.panes.current()
	switch {
	case p.mode == modeAI && strings.TrimSpace(text) == "":
		return
	case p.mode == modeAI && p.w.pages.setup != nil && !p.w.deps.Host.ModelStatus().Ready:
		p.waiting = true
		p.bar.Refresh()
		return
	case p.mode == modeAI:
		if err := p.w.talk.bot().Submit(text, ""); err != nil {
			p.w.dialogs.complain(err)
			return
		}
	case tab == nil:
		p.fault = words.T("No tab is open")
		p.bar.Refresh()
		return
	default:
		tab.sendLine(text)
	}
	// What answers a password prompt must not come back with the Up key.
	if p.mode == modeAI || !tab.info.ForUser {
		p.recall.add(p.mode, text)
	}
	p.replace("")
}

func (p *prompt) modelChanged() {
	if p.waiting && p.mode == modeAI {
		p.send()
	}
}

func (p *pane) sendLine(text string) {
	enter := func() { p.tab.Input([]byte("\r")) }
	if text != "" {
		p.tab.Input(p.tab.Screen().Paste(text))
	}
	if text != "" && p.info.Peer {
		time.AfterFunc(enterDelay, enter)
	} else {
		enter()
	}
}

// FocusGained implements fyne.Focusable.
func (p *prompt) FocusGained() {
	p.w.focus = p
	p.Entry.FocusGained()
	p.w.statusBar.Refresh()
}

// TypedRune implements fyne.Focusable.
func (p *prompt) TypedRune(r rune) {
	if to := p.target(); to != nil {
		to.view.TypedRune(r)
		return
	}
	if p.Text == "" && p.mode == modeAI {
		p.w.talk.bot().Warm()
	}
	p.Entry.TypedRune(r)
}

// TypedShortcut implements fyne.Shortcutable.
func (p *prompt) TypedShortcut(s fyne.Shortcut) {
	if _, copies := s.(*fyne.ShortcutCopy); copies && p.SelectedText() == "" && p.w.talk.field.CopySelected() {
		return
	}
	if paste, ok := s.(*fyne.ShortcutPaste); ok {
		s = &fyne.ShortcutPaste{Clipboard: abridged{paste.Clipboard, p}}
	}
	p.Entry.TypedShortcut(s)
}
