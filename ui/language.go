package ui

import (
	"encoding/json"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"agentzero/ui/words"
)

// UseLanguage applies the setting, and reports whether the language changed.
func UseLanguage(setting string) bool {
	system := lang.SystemLocale()
	if setting == "system" {
		setting = system.String()
	}
	if !words.Use(setting) {
		return false
	}
	// Fyne's file dialog and editing menu heed only the system's locale, so our
	// words are filed under that, and under the English that it falls back to.
	data, _ := json.Marshal(map[string]string{ // strings cannot fail
		"Open": words.T("Open"), "Save": words.T("Save"), "Cancel": words.T("Cancel"), "OK": words.T("OK"),
		"Yes": words.T("Yes"), "No": words.T("No"), "File": words.T("File"), "Folder": words.T("Folder"),
		"New Folder": words.T("New Folder"), "Create Folder": words.T("Create Folder"),
		"Enter filename": words.T("Enter filename"), "Show Hidden Files": words.T("Show Hidden Files"),
		"file.name": words.T("Name"), "file.parent": words.T("Parent"),
		"Cut": words.T("Cut"), "Copy": words.T("Copy"), "Paste": words.T("Paste"),
		"Select all": words.T("Select all"), "Undo": words.T("Undo"), "Redo": words.T("Redo"),
	})
	for _, locale := range []fyne.Locale{"en", fyne.Locale(system.LanguageString())} {
		_ = lang.AddTranslationsForLocale(data, locale) // a locale that it refuses keeps Fyne's own words
	}
	return true
}
