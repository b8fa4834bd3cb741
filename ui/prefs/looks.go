package prefs

// WithLooks returns the settings with the looks of others. Looks belong to the
// machine that shows a window, and the rest to the engine's.
func (s Settings) WithLooks(of Settings) Settings {
	s, of = s.Clone(), of.Clone()
	of.Terminal.Shell, of.Terminal.Scrollback, of.Terminal.Editor = s.Terminal.Shell, s.Terminal.Scrollback, s.Terminal.Editor
	s.Theme, s.Language, s.Terminal, s.Keys = of.Theme, of.Language, of.Terminal, of.Keys
	return s
}
