package ui

import (
	"cmp"
	"errors"

	"fyne.io/fyne/v2"

	"agentzero/agent/export"
	"agentzero/ui/look"
	"agentzero/ui/prefs"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

// statusBar names the model and the approval mode, and says what the pointer is on and what Esc will do.
type statusBar struct {
	sketch.Board
	w    *Window
	hint string
}

func newStatusBar(w *Window) *statusBar {
	bar := &statusBar{w: w}
	bar.Frame, bar.Draw = actions{w}, bar.draw
	bar.ExtendBaseWidget(bar)
	return bar
}

func (bar *statusBar) draw(s *sketch.Sketch, size fyne.Size) {
	s.Fill(sketch.R(0, 0, size.Width, size.Height), look.Chrome, 0)
	s.Fill(sketch.R(0, 0, size.Width, 1), look.Line, 0)
	x := float32(14)
	write := func(text string, st sketch.Style, room float32) {
		x += s.Text(sketch.R(x, 0, room, size.Height), text, st) + 12
	}
	if why := bar.w.deps.Link.Down(); why != nil {
		s.Icon(sketch.R(x, 0, 14, size.Height), 13, sketch.Warning, look.Waiting)
		x += 20
		write(words.T("Reconnecting…"), caption.In(look.Waiting), 160)
		write(export.OneLine(words.Error(why)), caption, size.Width-x)
		return
	}
	status := bar.w.deps.Host.ModelStatus()
	icon, hue, where := sketch.Lock, look.Good, words.T("on this device")
	if host := bar.w.deps.Link.Host(); host != "" {
		where = words.T("on %s", host)
	}
	if status.Remote {
		icon, hue, where = sketch.Globe, look.Waiting, words.T("text leaves this machine, to %s", status.Provider)
	}
	s.Icon(sketch.R(x, 0, 14, size.Height), 13, icon, hue)
	x += 20
	write(cmp.Or(status.Model, words.T("No model chosen")), caption.In(look.Text), 260)
	write(where, caption.In(hue), 320)
	s.Icon(sketch.R(x-9, 0, 12, size.Height), 11, sketch.Up, look.Muted)
	s.Spot(sketch.Spot{Rect: sketch.R(6, 2, x+2, size.Height-3), Hint: words.T("Switch the provider or the model"), Tap: bar.showProviders})
	x += 16
	from := x
	mode, hue := bar.approvalMode()
	s.Icon(sketch.R(x, 0, 14, size.Height), 13, sketch.Shield, hue)
	x += 20
	write(mode, caption.In(hue), 320)
	s.Spot(sketch.Spot{Rect: sketch.R(from-6, 2, x-from, size.Height-3), Hint: words.T("What runs unasked, and your rules"), Tap: func() { bar.w.pages.open(ApprovalPage) }})
	x += 4
	if bar.w.talk.deck.Rate > 0 {
		write(words.T("%.0f tok/s", bar.w.talk.deck.Rate), caption, 100)
	}

	st := caption
	if bar.w.talk.deck.Stoppable() {
		st.Color, st.Bold = look.Text, true
	}
	right := size.Width - inset
	right -= s.TextRight(sketch.R(x, 0, right-x, size.Height), bar.escapeNote(), st)
	write(bar.hint, caption.In(look.Text), right-x-inset)
}

// approvalMode says what would run unasked now.
func (bar *statusBar) approvalMode() (text string, hue fyne.ThemeColorName) {
	switch bar.w.prefs.Agent.Approve {
	case "all":
		return words.T("never asks"), look.Bad
	case "ask":
		text = words.T("always asks")
	default:
		text = words.T("asks before changes")
	}
	if bar.w.talk.deck.EditsAllowed() {
		return words.T("%s · edits allowed", text), look.Waiting
	}
	return text, look.Muted
}

// escapeNote says which of Esc's meanings applies now.
func (bar *statusBar) escapeNote() string {
	stops, to := bar.w.escape()
	switch {
	case stops && to != nil:
		return words.T("Esc goes to %s and stops the run", to.info.Name)
	case stops:
		return words.T("Esc stops the run")
	case to != nil && bar.w.talk.deck.Stoppable():
		return words.T("Esc goes to %s · Shift+Esc stops the run", to.info.Name)
	case to != nil:
		return words.T("Keys go to %s · %s for the prompt box", to.info.Name, bar.w.command(cmdFocus).key)
	}
	return words.T("%s for all commands", bar.w.command(cmdPalette).key)
}

// providerCommands switches to each named provider.
func (bar *statusBar) providerCommands() []command {
	var commands []command
	for _, p := range bar.w.prefs.Providers {
		name := p.Name
		if p.Model != "" {
			name += " · " + p.Model
		}
		commands = append(commands, command{name: words.T("Use %s", name), checked: p.Name == bar.w.prefs.Provider, run: func() {
			if bar.w.talk.anyRun() {
				bar.w.dialogs.complain(errors.New(words.T("The provider can be switched between runs. Stop those that are going on first.")))
				return
			}
			bar.w.talk.deck.Rate = 0
			bar.w.dialogs.complain(bar.w.deps.Settings.Update(func(s *prefs.Settings) { s.Provider = p.Name }))
		}})
	}
	return commands
}

func (bar *statusBar) showProviders() {
	commands := append(bar.providerCommands(), bar.w.command(cmdModels))
	bar.w.dialogs.popUp(bar.Position().AddXY(6, -float32(len(commands)*menuRow+inset)), commands...)
}
