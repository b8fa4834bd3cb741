package ui

import (
	"strings"

	"fyne.io/fyne/v2"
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
