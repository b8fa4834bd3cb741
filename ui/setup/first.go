package setup

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"agentzero/ui/look"
	"agentzero/ui/words"
)

// FirstLaunch builds the screen that leads from no model to a first goal. It
// scrolls, and takes the place of the one built before.
func (s *Screens) FirstLaunch() fyne.CanvasObject {
	return container.NewVScroll(look.Inset(6, 12, s.build(&s.first, func(v *view) []fyne.CanvasObject {
		if s.ready {
			return s.examples(v)
		}
		return slices.Concat([]fyne.CanvasObject{
			look.Heading(words.T("Choose a model")),
			look.Hint(words.T("The model runs commands in your terminals and reports back. They work without it meanwhile.")),
		}, s.shelf(v), []fyne.CanvasObject{s.link(words.T("Use another server…"))})
	})))
}

func (s *Screens) examples(v *view) []fyne.CanvasObject {
	status := s.Models.Status()
	where := words.T("%s runs on this device. Type a goal below, or try one of these.", status.Model)
	if status.Remote {
		where = words.T("%s is remote: text leaves this machine. Type a goal below, or try one of these.", status.Model)
	}
	parts := []fyne.CanvasObject{look.Heading(words.T("Ready")), look.Hint(where)}
	for _, goal := range []string{
		words.T("How much disk space is free?"),
		words.T("What is in this folder?"),
		words.T("Run the tests and tell me what failed"),
	} {
		b := widget.NewButtonWithIcon(goal, theme.NavigateNextIcon(), func() { s.OnGoal(goal) })
		b.Alignment = widget.ButtonAlignLeading
		parts = append(parts, b)
	}
	return append(parts, s.transferPanel(v), s.link(words.T("Change the model…")))
}

func (s *Screens) link(text string) fyne.CanvasObject {
	return container.NewHBox(&widget.Hyperlink{Text: text, OnTapped: s.OnModels})
}
