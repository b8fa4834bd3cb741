package setup

import (
	"errors"
	"net/url"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"agentzero/agent/llm"
	"agentzero/ui/look"
	"agentzero/ui/words"
)

// maxRows keeps the page quick with a hosted service, which may list hundreds.
const maxRows = 25

// shelf is the part that both screens share: the server, its models, and the
// ways to get another.
func (s *Screens) shelf(v *view) []fyne.CanvasObject {
	parts := []fyne.CanvasObject{s.transferPanel(v), failure(s.problem)}
	if s.notice != "" {
		parts = append(parts, toned(s.notice, widget.SuccessImportance))
	}
	switch {
	case s.unreachable != nil:
		return append(parts, s.unreachablePanel())
	case !s.surveyed:
		return append(parts, look.Hint(words.T("Looking for the model server…")))
	}
	var rows []fyne.CanvasObject
	for i, o := range s.survey.Offers {
		if i < maxRows || o.InUse {
			rows = append(rows, s.offerRow(o, v == s.page))
		}
	}
	parts = append(parts, list(rows))
	if more := len(s.survey.Offers) - len(rows); more > 0 {
		parts = append(parts, look.Hint(words.T("And %d more. Type a name to use it.", more)))
	}
	if s.survey.Version == "" {
		return append(parts, byName(v, words.T("Another model's name"), widget.NewButton(words.T("Use"), nil), s.use))
	}
	server := words.T("Ollama %s at %s", s.survey.Version, s.survey.Address)
	if s.survey.Memory > 0 {
		server = words.T("Ollama %s · %s of memory in this machine", s.survey.Version, s.survey.MemoryText())
	}
	return append(parts,
		byName(v, words.T("Another name, or hf:OWNER/NAME"), s.whenFree(words.T("Download"), nil, nil), s.pull),
		container.NewGridWithColumns(2,
			s.whenFree(words.T("Import a file…"), theme.FileIcon(), func() { s.pickFile(s.importFrom) }),
			s.whenFree(words.T("Import a folder…"), theme.FolderIcon(), func() { s.pickFolder(s.importFrom) })),
		look.Hint(server))
}

// whenFree is a button that starts a transfer, so it is off during one.
func (s *Screens) whenFree(text string, icon fyne.Resource, tapped func()) *widget.Button {
	b := widget.NewButtonWithIcon(text, icon, tapped)
	if s.busy() {
		b.Disable()
	}
	return b
}

func byName(v *view, hint string, button *widget.Button, do func(string)) fyne.CanvasObject {
	v.name.SetPlaceHolder(hint)
	v.name.OnSubmitted = func(name string) {
		if name = strings.TrimSpace(name); name != "" {
			do(name)
		}
	}
	button.OnTapped = func() { v.name.OnSubmitted(v.name.Text) }
	return container.NewBorder(nil, nil, nil, button, v.name)
}

func (s *Screens) unreachablePanel() fyne.CanvasObject {
	again := widget.NewButtonWithIcon(words.T("Check again"), theme.ViewRefreshIcon(), s.look)
	if !errors.Is(s.unreachable, llm.ErrNoOllama) {
		return look.Panel(container.NewVBox(failure(s.unreachable), container.NewHBox(again)))
	}
	get := primary(widget.NewButton(words.T("Get Ollama"), func() {
		s.problem = fyne.CurrentApp().OpenURL(&url.URL{Scheme: "https", Host: "ollama.com", Path: "/download"})
		s.redraw()
	}))
	return look.Panel(container.NewVBox(title(words.T("Ollama is not installed")),
		look.Hint(words.T("It runs the model on this machine. Install it from ollama.com/download, then check again. With no network, bring an AgentZero bundle on a USB stick.")),
		container.NewHBox(get, again)))
}

func (s *Screens) offerRow(o llm.Offer, exportable bool) fyne.CanvasObject {
	buttons := container.NewHBox()
	if exportable && o.Download == 0 && o.Size > 0 && s.survey.Memory > 0 {
		export := s.whenFree(words.T("Export…"), nil, func() { s.pickFolder(func(folder fyne.URI) { s.export(o.Name, folder) }) })
		export.Importance = widget.LowImportance
		buttons.Add(export)
	}
	switch {
	case o.Download > 0:
		download := s.whenFree(words.T("Download"), nil, func() { s.pull(o.Name) })
		if o.Recommended && !s.ready {
			primary(download)
		}
		buttons.Add(download)
	case o.InUse:
		buttons.Add(inUse())
	default:
		buttons.Add(widget.NewButton(words.T("Use"), func() { s.use(o.Name) }))
	}
	about := detail(describe(o))
	if o.Fit > llm.Fits || o.Cloud {
		about.Importance = widget.WarningImportance
	}
	return row(title(o.Name), about, buttons)
}

func inUse() fyne.CanvasObject {
	return &widget.Label{Text: words.T("In use"), Importance: widget.SuccessImportance, TextStyle: fyne.TextStyle{Bold: true}}
}

func describe(o llm.Offer) string {
	var facts []string
	switch {
	case o.Cloud:
		facts = append(facts, words.T("runs in the cloud"))
	case o.Download > 0:
		facts = append(facts, words.T("%s download", size(o.Download)))
	case o.Size > 0:
		facts = append(facts, size(o.Size))
	default:
		facts = append(facts, words.T("on the server"))
	}
	switch {
	case o.Fit == llm.TooLarge:
		facts = append(facts, words.T("too large for memory"))
	case o.Fit == llm.Tight:
		facts = append(facts, words.T("tight on memory"))
	case o.Recommended:
		facts = append(facts, words.T("recommended"))
	case o.Fit == llm.Fits:
		facts = append(facts, words.T("fits in memory"))
	}
	return strings.Join(facts, " · ")
}
