package ui

import (
	"agentzero/bridge/screen"
	"agentzero/ui/look"
	"agentzero/ui/prefs"
	"agentzero/ui/term"
	"agentzero/ui/term/scheme"
)

func (ps *panes) options() term.Options {
	t := ps.w.prefs.Terminal
	return term.Options{
		Painter: t.Painter, Font: t.Font, FontSize: float32(t.FontSize), Dark: look.Dark(), Scheme: ps.scheme, AskKey: ps.w.command(cmdWhy).key.String(),
	}
}

// loadScheme reads the colours that the settings name. After a mistake, the terminals have the theme's.
func (ps *panes) loadScheme() error {
	ps.scheme = screen.Palette{}
	if name := ps.w.prefs.Terminal.Colors; name != "" {
		loaded, err := scheme.Load(name)
		if err != nil {
			return err
		}
		ps.scheme = loaded
	}
	return nil
}

func (ps *panes) restyle() {
	for _, p := range ps.byID {
		p.view.SetOptions(ps.options())
	}
}

// zoomText changes the terminals' font by steps, or for 0 resets it.
func (ps *panes) zoomText(steps int) {
	const least, most = 6, 72
	ps.w.dialogs.complain(ps.w.deps.Settings.Update(func(s *prefs.Settings) {
		s.Terminal.FontSize = min(max(s.Terminal.FontSize+float64(steps), least), most)
		if steps == 0 {
			s.Terminal.FontSize = prefs.Defaults().Terminal.FontSize
		}
	}))
}
