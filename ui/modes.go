package ui

import (
	"strings"

	"fyne.io/fyne/v2"

	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

// mode is where the prompt box's text goes.
type mode int

const (
	modeAI   mode = iota // to the moderator
	modeChat             // as a line to the active tab
	modeKey              // key by key to the active tab
	modes
)

func (p *prompt) setMode(m mode) {
	p.mode = m
	p.SetPlaceHolder([modes]string{
		words.T("Give the model a goal"),
		words.T("Send a line to the active tab"),
		words.T("Each key goes straight to the active tab"),
	}[m])
	p.bar.Refresh()
	p.w.statusBar.Refresh()
}

func (p *prompt) drawBar(s *sketch.Sketch, size fyne.Size) {
	const height = 26
	y, x := (size.Height-height)/2, float32(0)
	for m, style := range [modes]struct {
		name, hint string
		hue        fyne.ThemeColorName
	}{
		{words.T("AI"), words.T("Your text goes to the model"), look.Thinking},
		{words.T("Chat"), words.T("Send a line to the active tab"), look.Acting},
		{words.T("Key"), words.T("Each key goes straight to the active tab"), look.Waiting},
	} {
		st, r := bold.In(look.Muted), sketch.R(x, y, float32(int(bold.Width(style.name)))+20, height)
		if mode(m) == p.mode {
			st.Color = s.Block(r, style.hue, 6)
		}
		s.Text(sketch.R(x+10, y, r.W, height), style.name, st)
		s.Spot(sketch.Spot{Rect: r, Hint: style.hint, Tap: func() {
			p.setMode(mode(m))
			p.w.setFocus(p)
		}})
		x += r.W + 2
	}

	button := sketch.R(size.Width-height-4, y, height+4, height)
	switch {
	case p.Text != "" && p.mode != modeKey:
		s.IconButton(button, sketch.Send, s.Block(button, look.Acting, 6), words.T("Enter sends, and Shift+Enter breaks the line"), p.send)
	case p.w.talk.deck.Stoppable():
		s.IconButton(button, sketch.Stop, s.Block(button, look.Bad, 6), p.w.command(cmdStop).hint(), p.w.talk.bot().Cancel)
	default:
		s.Icon(button, 16, sketch.Send, look.Muted)
	}
	p.drawNote(s, sketch.R(x+8, y, button.X-x-16, height))
}

func (p *prompt) drawNote(s *sketch.Sketch, r sketch.Rect) {
	found, tab := p.mentions(), p.w.panes.current()
	switch {
	case p.fault != "":
		s.Text(r, p.fault, caption.In(look.Bad))
	case p.waiting:
		s.Text(r, words.T("Waiting for a model"), caption.In(look.Waiting))
	case len(p.paths) > 0:
		s.Text(r, "Tab → "+strings.Join(p.paths[1:], "  "), caption.In(look.Acting))
	case len(found) > 0:
		names := make([]string, len(found))
		for i, pane := range found {
			names[i] = pane.info.Name
		}
		s.Text(r, "Tab → "+strings.Join(names, "  "), caption.In(look.Acting))
	case p.mode == modeAI && p.Text != "" && p.w.talk.deck.Approval() != nil:
		s.Text(r, words.T("Enter denies, with this reason"), caption.In(look.NeedsUser))
	case p.mode != modeAI && tab != nil:
		s.Text(r, "→ "+tab.info.Name, bold)
	default:
		s.Text(r, words.T("Shift+Tab switches"), caption)
	}
}
