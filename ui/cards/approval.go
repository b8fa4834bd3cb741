package cards

import (
	"strings"

	"agentzero/agent/event"
	"agentzero/agent/export"
	"agentzero/agent/policy"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

// Choice is the user's answer to an approval card.
type Choice int

// The buttons of an approval card.
const (
	RunOnce Choice = iota
	RunAlways
	AllowPrograms
	AllowEdits
	Edit
	Deny
)

// offeredBy keeps a key from choosing a button that the card does not have.
func (c Choice) offeredBy(e event.Event) bool {
	return [...]bool{
		RunOnce: true, RunAlways: e.Rememberable, AllowPrograms: len(e.Programs) > 0, AllowEdits: e.Edits, Edit: !e.Fixed, Deny: true,
	}[c]
}

// longCommand is the number of lines past which its start may be out of view.
const longCommand = 10

// approval never shortens a command, since all of it would run.
func (p *pen) approval() {
	c, e := p.card, p.card.said()
	switch {
	case !c.Live && e.Diff != "":
		p.diff(e.Diff, pastRows)
		return
	case !c.Live:
		p.text(policy.Visible(e.Text), code.In(look.Muted), 3, head)
		return
	case e.Diff != "":
		p.say(export.OneLine(e.Text), strong)
		p.diff(e.Diff, askedRows)
	default:
		p.command(e.Text)
	}
	p.say(e.Reason, prose)
	if e.Workspace != "" {
		p.fact(sketch.Folder, look.Muted, export.OneLine(e.Workspace+" · "+e.Dir))
	}
	if e.NoUndo != "" {
		p.fact(sketch.Warning, look.Waiting, words.T("This cannot be undone: %s", e.NoUndo))
	}
	p.choices()
}

// command wraps between words, and marks the two breaks that could mislead:
// where another command starts, and where one word had to be split.
func (p *pen) command(text string) {
	const inset, hang, mark = 8, 16, 14
	height, top, rows, split := code.LineHeight(), p.y, 0, false
	p.y += inset
	commands := strings.Split(policy.Visible(text), "\n")
	for i, command := range commands {
		lines := sketch.Wrap([]sketch.Span{{Text: command + " ", Style: code}}, p.width-2*inset-hang-mark, false)
		for row, line := range lines {
			x, shown := p.x+inset+hang*float32(min(row, 1)), strings.TrimRight(line[0].Text, " ")
			if row < len(lines)-1 {
				p.Lines(x, p.y, height, []sketch.Line{line})
			} else {
				p.Lines(x, p.y, height, []sketch.Line{{{Text: shown, Style: code}}})
			}
			if row == len(lines)-1 && i < len(commands)-1 {
				p.Text(sketch.R(x+code.Width(shown), p.y, 2*mark, height), "¶", code.In(look.NeedsUser))
			} else if shown == line[0].Text {
				p.Icon(sketch.R(x+code.Width(shown)+2, p.y, mark, height), mark, sketch.Joined, look.NeedsUser)
				split = true
			}
			p.y += height
			rows++
		}
	}
	p.Under(func(s *sketch.Sketch) { s.Fill(sketch.R(p.x, top+2, p.width, p.y-top+4), look.Sunken, 6) })
	p.y += 2 * gap
	if split {
		p.fact(sketch.Joined, look.NeedsUser, words.T("The word goes on in the next line, with no space."))
	}
	if rows > longCommand {
		p.say(words.T("This takes %d lines: read them all first.", rows), strong.In(look.NeedsUser))
	}
}

func (p *pen) choices() {
	e := p.card.Event
	yes, hue := words.T("Run"), look.NeedsUser
	if e.Diff != "" {
		yes = words.T("Apply")
	}
	if e.Destructive {
		hue = look.Bad
	}
	programs := export.OneLine(strings.Join(e.Programs, " …, ")) + " …"
	allow := words.T("Always allow %s", programs)
	// A button would cut the list short, and nobody should allow what they cannot see.
	if len(e.Programs) > 0 && !sketch.ButtonFits(allow, keyRoom, p.width) {
		p.say(words.T("Its programs: %s", programs), aside)
		allow = words.T("Always allow these")
	}
	var row []sketch.Button
	var held string
	for _, b := range []struct {
		Choice
		sketch.Button
	}{
		{RunOnce, sketch.Button{Label: yes, Hue: hue}},
		{Edit, sketch.Button{Label: words.T("Edit")}},
		{Deny, sketch.Button{Label: words.T("Deny"), Hint: words.T("Or type your reason below, and the model will hear it.")}},
		{AllowEdits, sketch.Button{
			Label: words.T("Allow edits for this run"), Hint: words.T("Until this run ends, files in the workspace are edited unasked."),
		}},
		{AllowPrograms, sketch.Button{Label: allow, Hint: words.T("Runs it unasked in this folder, with other arguments too. Settings lists such rules.")}},
		{RunAlways, sketch.Button{
			Label: words.T("Always allow here"), Hint: words.T("Runs this exact command unasked in this folder. Settings lists such rules."),
		}},
	} {
		if !b.offeredBy(e) {
			continue
		}
		var with string
		if with, b.Key = p.field.actions.ChoiceKey(b.Choice); b.Key != "" {
			held = with
		}
		b.Tap = func() { p.field.Choose(p.card, b.Choice) }
		row = append(row, b.Button)
	}
	p.buttons(row...)
	p.say(words.T("Hold %s and press a button's letter.", held), small)
}

// keyRoom stands for any button's key.
const keyRoom = "W"
