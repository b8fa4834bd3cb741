package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	selected "agentzero/ui/primary"
	"agentzero/ui/words"
)

// toggle hides the cards with the prompt box, which gives the terminals their room, or shows them again.
func (cv *conversations) toggle() {
	w := cv.w
	switch {
	case w.state.NoCards:
		cv.reveal()
	case cv.deck.Approval() != nil:
		actions{w}.Hint(words.T("The cards stay while an approval waits."))
	default:
		w.state.NoCards = true
		w.redraw()
		w.setFocus(w.focus)
		w.save()
	}
}

func (cv *conversations) reveal() {
	if cv.w.state.NoCards {
		cv.w.state.NoCards = false
		cv.w.redraw()
		cv.w.save()
	}
}

// revealing is for a command that needs the cards or the prompt box in view.
func (cv *conversations) revealing(run func()) func() {
	return func() {
		cv.reveal()
		run()
	}
}

// MouseDown pastes on a middle click, as other programs do.
func (p *prompt) MouseDown(e *desktop.MouseEvent) {
	if p.Entry.MouseDown(e); e.Button == desktop.MouseButtonTertiary {
		p.TypedShortcut(&fyne.ShortcutPaste{Clipboard: selected.Selection})
	}
}
