package cards

import (
	"strings"

	"fyne.io/fyne/v2"

	"agentzero/agent/export"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

// namedFiles is how many changed files a card names until it is unfolded.
const namedFiles = 5

// answer sets what the code knows apart from what the model says.
func (p *pen) answer() {
	e := p.card.said()
	if e.Unverified != "" {
		p.fact(sketch.Warning, look.Waiting, e.Unverified)
	}
	p.markdown(e.Text, noLimit)
	if len(e.Files) == 0 && !e.Watched && e.Check == "" {
		return
	}
	p.Fill(sketch.R(p.x, p.y+1, p.width, 1), look.Line, 0)
	p.y += gap + 3
	p.changedFiles()
	switch check := export.OneLine(e.Check); {
	case check == "":
	case e.ExitCode == nil:
		p.fact(sketch.Info, look.Muted, words.T("Last check has no status: %s", check))
	case *e.ExitCode == 0:
		p.fact(sketch.Check, look.Good, words.T("Last check passed: %s", check))
	default:
		p.fact(sketch.Cross, look.Bad, words.T("Last check failed with exit %d: %s", *e.ExitCode, check))
	}
	p.undo()
}

func (p *pen) changedFiles() {
	files := p.card.Event.Files
	named := files
	if p.fold != unfolded && len(files) > namedFiles {
		named = files[:namedFiles]
	}
	names := export.OneLine(strings.Join(named, ", "))
	switch {
	case len(files) == 1:
		p.fact(sketch.Page, look.Text, words.T("1 file changed: %s", names))
	case len(files) > len(named):
		p.fact(sketch.Page, look.Text, words.T("%d files changed: %s", len(files), names+", …"))
		p.link(words.T("Show more"), p.refold(unfolded))
	case len(files) > 1:
		p.fact(sketch.Page, look.Text, words.T("%d files changed: %s", len(files), names))
	case p.card.Event.Watched:
		p.fact(sketch.Page, look.Muted, words.T("No file changed"))
	}
}

func (p *pen) undo() {
	e, act := p.card.Event, p.field.actions
	if len(e.Files) == 0 {
		return
	}
	button := sketch.Button{Label: words.T("Undo…"), Hint: words.T("First shows what would be put back."), Tap: func() { act.Undo(e.Run) }}
	if act.Undone(e.Run) {
		p.fact(sketch.Undo, look.Waiting, words.T("You have undone this run."))
		button.Label = words.T("Undo the undo…")
	}
	p.buttons(button, sketch.Button{Label: words.T("Review"), Tap: func() { act.Review(e.Run) }})
}

// fact writes a line of our own, beside an icon.
func (p *pen) fact(icon sketch.Icon, hue fyne.ThemeColorName, text string) {
	const column = 20
	p.Icon(sketch.R(p.x, p.y, 14, aside.LineHeight()), 14, icon, hue)
	p.x, p.width = p.x+column, p.width-column
	p.say(text, aside.In(hue))
	p.x, p.width = p.x-column, p.width+column
}
