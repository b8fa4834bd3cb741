package setup

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"agentzero/agent/llm/wire"
	"agentzero/bridge/phrase"
	"agentzero/ui/look"
	"agentzero/ui/prefs"
	"agentzero/ui/words"
)

// ModelsPage builds the page of Settings for providers and models. It does not
// scroll, and takes the place of the one built before.
func (s *Screens) ModelsPage() fyne.CanvasObject {
	return s.build(&s.page, func(v *view) []fyne.CanvasObject {
		settings := s.Settings.Get()
		var rows []fyne.CanvasObject
		for _, p := range settings.Providers {
			rows = append(rows, s.providerRow(p, p.Name == settings.Provider))
		}
		offline := &widget.Check{Text: words.T("Offline only"), Checked: settings.Offline, OnChanged: func(on bool) {
			s.change(func(s *prefs.Settings) { s.Offline = on })
		}}
		add := widget.NewButtonWithIcon(words.T("Add a provider…"), theme.ContentAddIcon(), func() { s.edit(prefs.Provider{Kind: "openai"}) })
		heading := words.T("Models")
		if at := slices.IndexFunc(settings.Providers, func(p prefs.Provider) bool { return p.Name == prefs.FromFlags }); at >= 0 && settings.Provider == prefs.FromFlags {
			heading = words.T("Models at %s", settings.Providers[at].URL)
		} else if settings.Provider != prefs.Local {
			heading = words.T("Models of %s", settings.Provider)
		}
		return slices.Concat([]fyne.CanvasObject{look.Heading(heading)}, s.shelf(v), []fyne.CanvasObject{
			look.Heading(words.T("Providers")), list(rows), container.NewHBox(offline, layout.NewSpacer(), add),
			look.Hint(words.T("With Offline only, the moderator talks to this machine alone and refuses cloud models. A download still happens when you ask for it.")),
		})
	})
}

func (s *Screens) change(change func(*prefs.Settings)) {
	s.act(func() error { return s.Settings.Update(change) })
}

// away returns the host of an address that is not on this machine, or "".
func away(address string) string {
	if u, err := wire.Parse(address); err == nil && !wire.Loopback(u.Hostname()) {
		return u.Host
	}
	return ""
}

func (s *Screens) providerRow(p prefs.Provider, current bool) fyne.CanvasObject {
	about := detail(words.T("Ollama on this device"))
	if host := away(p.URL); host != "" {
		about.Text, about.Importance = words.T("text leaves this machine, to %s", host), widget.WarningImportance
	} else if p.URL != "" {
		about.Text = words.T("on this device, at %s", p.URL)
	}
	buttons := container.NewHBox(quiet(theme.DocumentCreateIcon(), func() { s.edit(p) }))
	if p.Name != prefs.Local {
		buttons.Add(quiet(theme.DeleteIcon(), func() { s.confirmRemoval(p) }))
	}
	if current {
		buttons.Add(inUse())
	} else {
		buttons.Add(widget.NewButton(words.T("Use"), func() { s.change(func(s *prefs.Settings) { s.Provider = p.Name }) }))
	}
	if p.Name == prefs.FromFlags {
		return row(title(words.T("Given by --url")), about, buttons)
	}
	return row(title(p.Name), about, buttons)
}

func (s *Screens) confirmRemoval(p prefs.Provider) {
	ask := dialog.NewConfirm(words.T("Remove %s?", p.Name), words.T("Its stored key is removed too."), func(yes bool) {
		if !yes {
			return
		}
		s.act(func() error {
			_ = s.Models.SetKey(p, "") // it may never have had one
			return s.Settings.Update(func(s *prefs.Settings) {
				s.Providers = slices.DeleteFunc(s.Providers, func(q prefs.Provider) bool { return q.Name == p.Name })
				if s.Provider == p.Name {
					s.Provider = prefs.Local
				}
			})
		})
	}, s.Window)
	ask.SetConfirmText(words.T("Remove"))
	ask.SetDismissText(words.T("Cancel"))
	ask.Show()
}

// edit shows the form for p, which is new if it has no name. It stays open, with
// all that was typed, until both the provider and its key are saved.
func (s *Screens) edit(p prefs.Provider) {
	kinds := []string{"openai", "ollama"}
	name := &widget.Entry{Text: p.Name, PlaceHolder: "work"}
	kind := widget.NewSelect([]string{words.T("OpenAI-compatible"), "Ollama"}, nil)
	kind.SetSelectedIndex(slices.Index(kinds, p.Kind))
	address := &widget.Entry{Text: p.URL, PlaceHolder: "http://127.0.0.1:8080/v1"}
	model := &widget.Entry{Text: p.Model, PlaceHolder: words.T("Empty: choose from its list")}
	key := &widget.Entry{Password: true, PlaceHolder: words.T("Kept in the system's keyring")}
	variable := &widget.Entry{Text: p.KeyEnv, PlaceHolder: words.T("Or the name of a variable that holds it")}
	heading := words.T("Add a provider")
	if p.Name != "" {
		heading, key.PlaceHolder = words.T("Edit %s", p.Name), words.T("Empty: keep the key stored for this address")
		name.Disable()
	}
	if p.Name == prefs.Local {
		address.PlaceHolder = words.T("Empty: find or start Ollama")
	}
	message := look.Hint("")
	say := func(text string, tone widget.Importance) {
		message.Importance = tone
		message.SetText(text)
	}
	address.OnChanged = func(text string) {
		if say("", widget.LowImportance); away(text) != "" {
			say(words.T("Goals and terminal output will go to %s. Saving turns Offline only off.", away(text)), widget.WarningImportance)
		}
	}
	address.OnChanged(p.URL)
	form := widget.NewForm(widget.NewFormItem(words.T("Name"), name), widget.NewFormItem(words.T("Kind"), kind),
		widget.NewFormItem(words.T("Address"), address), widget.NewFormItem(words.T("Model"), model),
		widget.NewFormItem(words.T("API key"), key), widget.NewFormItem(words.T("Key variable"), variable))
	box := dialog.NewCustomWithoutButtons(heading, container.NewVBox(form, message), s.Window)
	save := primary(widget.NewButton(words.T("Save"), nil))
	save.OnTapped = func() {
		typed := prefs.Provider{Name: strings.TrimSpace(name.Text), Kind: kinds[kind.SelectedIndex()], URL: address.Text, Model: model.Text, KeyEnv: variable.Text}
		was, secret := p.Name, key.Text
		save.Disable()
		// Not among s.working: a locked keyring may wait on the user for ever.
		go func() {
			err := s.saveProvider(was, typed, secret)
			s.post(func() {
				if save.Enable(); err != nil {
					say(words.Error(err), widget.DangerImportance)
					return
				}
				box.Hide()
				s.look()
			})
		}()
	}
	box.SetButtons([]fyne.CanvasObject{widget.NewButton(words.T("Cancel"), box.Hide), save})
	box.Resize(fyne.NewSize(540, 410))
	box.Show()
	if p.Name == "" {
		s.Window.Canvas().Focus(name)
	}
}

// saveProvider replaces the provider named was, or adds one and switches to it.
func (s *Screens) saveProvider(was string, p prefs.Provider, key string) error {
	if strings.TrimSpace(p.URL) != "" || p.Kind != "ollama" {
		u, err := wire.Parse(p.URL)
		if err != nil {
			return err
		}
		p.URL = u.String()
	}
	change := func(s *prefs.Settings) {
		if i := slices.IndexFunc(s.Providers, func(q prefs.Provider) bool { return q.Name == was }); i >= 0 {
			s.Providers[i] = p
		} else {
			s.Providers, s.Provider = append(s.Providers, p), p.Name
		}
		s.Offline = s.Offline && away(p.URL) == ""
	}
	// Checked first, so that a name already taken cannot overwrite that one's key.
	trial := s.Settings.Get()
	trial.Providers = slices.Clone(trial.Providers)
	change(&trial)
	if mistake := trial.Check(); mistake != nil {
		return mistake
	}
	if strings.TrimSpace(key) != "" {
		if strings.TrimSpace(p.KeyEnv) != "" {
			return phrase.Errorf("setup.give_either_key_variable", "give either a key or a variable, not both")
		}
		if err := s.Models.SetKey(p, key); err != nil {
			return err
		}
	}
	return s.Settings.Update(change)
}
