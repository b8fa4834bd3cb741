package ui

import "fyne.io/fyne/v2"

// SettingsSaved takes in the settings file, and makes a card of a mistake in it. It may wait for the engine, so it is not for the UI goroutine.
func (w *Window) SettingsSaved() {
	err := w.deps.Host.ReloadSettings()
	fyne.Do(func() { w.talk.report(err) })
}
