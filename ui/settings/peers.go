package settings

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"agentzero/bridge/peer"
	"agentzero/ui/look"
	"agentzero/ui/words"
)

func (s *screen) peers() fyne.CanvasObject {
	page := container.NewVBox()
	s.showPeers(page, "")
	return page
}

// showPeers fills the page, with the named profile chosen, or else the first.
func (s *screen) showPeers(page *fyne.Container, chosen string) {
	profiles, err := s.deps.Peers.Load()
	profiles = slices.DeleteFunc(profiles, func(p peer.Profile) bool { return p.Name == peer.Generic })
	form, list := container.NewVBox(), widget.NewSelect(nil, nil)
	for _, p := range profiles {
		list.Options = append(list.Options, p.Name)
	}
	list.OnChanged = func(string) {
		form.Objects = s.profile(&profiles[list.SelectedIndex()])
		form.Refresh()
	}
	list.SetSelectedIndex(max(0, slices.Index(list.Options, chosen)))

	name := s.entry("", "aider")
	add := newRow(words.T("Add a CLI"), words.T("Type its program's name, then Enter."), name, wide)
	name.OnSubmitted = func(text string) {
		p := peer.New(text)
		p.Command = strings.TrimSpace(text)
		if slices.Contains(list.Options, p.Name) {
			list.SetSelected(p.Name)
		} else if err := s.deps.Peers.Save(p); err != nil {
			add.show(err)
		} else {
			s.showPeers(page, p.Name)
			s.focusTab()
		}
	}
	page.Objects = []fyne.CanvasObject{
		newRow(words.T("Profile"), words.T("A peer is a tab that runs an AI CLI. Changes apply to new tabs."), list, wide).Container,
		form, widget.NewSeparator(), add.Container,
		look.Hint(words.T("Arguments and state rules are in each profile's file. Delete the file to undo your changes: %s", s.deps.Peers.Dir())),
	}
	if err != nil {
		page.Add(warning(words.Error(err)))
	}
	page.Refresh()
}

func (s *screen) profile(p *peer.Profile) []fyne.CanvasObject {
	edit := func(title, hint, value string, width float32, change func(*peer.Profile, string) error) fyne.CanvasObject {
		return s.text(title, hint, value, "", width, func(text string) error {
			next := *p
			if err := change(&next, text); err != nil {
				return err
			}
			if err := s.deps.Peers.Save(next); err != nil {
				return err
			}
			*p = next
			return nil
		})
	}
	return []fyne.CanvasObject{
		edit(words.T("Label"), words.T("As the + menu shows it."), p.Label, wide,
			func(p *peer.Profile, text string) error { p.Label = text; return nil }),
		edit(words.T("Command line"), words.T("It starts the CLI."), p.Command, wide,
			func(p *peer.Profile, text string) error { p.Command = text; return nil }),
		edit(words.T("Tab name"), words.T("A number is added to it."), p.Tab, wide,
			func(p *peer.Profile, text string) error { p.Tab = text; return nil }),
		edit(words.T("Pause before Enter"), words.T("Raise it if prompts are pasted but not sent."), p.EnterDelay.String(), narrow,
			func(p *peer.Profile, text string) error {
				return p.EnterDelay.UnmarshalText([]byte(strings.ToLower(text)))
			}),
	}
}
