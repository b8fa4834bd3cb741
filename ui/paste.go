package ui

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize"

	"agentzero/ui/words"
)

// longPaste is where Fyne's entry, which wraps all of its text on each key, starts to lag.
const longPaste = 4 << 10

// abridge returns a text, or for a long one a label that stands for it until it is sent.
func (p *prompt) abridge(text string) string {
	if len(text) <= longPaste {
		return text
	}
	name := words.T("[Pasted text %d, %s]", len(p.pasted)/2+1, humanize.Bytes(uint64(len(text))))
	p.pasted = append(p.pasted, name, text)
	return name
}

// whole is the box's text with each label's own in its place.
func (p *prompt) whole() string { return strings.NewReplacer(p.pasted...).Replace(p.Text) }

// abridged is a clipboard as the prompt box pastes from it.
type abridged struct {
	fyne.Clipboard
	prompt *prompt
}

func (a abridged) Content() string {
	return a.prompt.abridge(strings.ReplaceAll(a.Clipboard.Content(), "\r\n", "\n"))
}

// askPaste shows the start of what a program that cannot tell a paste from typing is about to be given.
func (ds *dialogs) askPaste(text string, send func()) {
	const shown, width = 6, 60
	lines := strings.Split(strings.TrimRight(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n"), "\n")
	var start []string
	for _, line := range lines[:min(len(lines), shown)] {
		start = append(start, ansi.Truncate(ansi.Strip(line), width, "…"))
	}
	if len(lines) > shown {
		start = append(start, "…")
	}
	ds.ask(question{
		title: words.T("Paste %d lines?", len(lines)), text: words.T("This program takes them as typed, so each line may run at once."), yes: words.T("Paste"),
		detail: &widget.Label{Text: strings.Join(start, "\n"), TextStyle: fyne.TextStyle{Monospace: true}, Truncation: fyne.TextTruncateClip},
		do: func(string) error {
			send()
			return nil
		},
	})
}
