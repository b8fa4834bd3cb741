package cards

import (
	"cmp"
	"strings"

	"agentzero/agent/event"
	"agentzero/agent/export"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

func (p *pen) body() {
	c, e := p.card, p.card.said()
	if p.fold == unfolded {
		p.say(c.Thought, aside)
	}
	switch c.Kind {
	case Goal:
		p.text(e.Text, sketch.Style{Size: look.Large, Bold: true, Color: look.Text}, 6, head)
	case Thinking:
		p.thought()
	case Action:
		p.action()
	case Tool:
		p.tool()
	case Approval:
		p.approval()
	case Waiting:
		p.waiting()
	case Blocked:
		p.blocked()
	case Result:
		p.result()
	case Reply:
		p.markdown(c.copyText(), previewRows)
	case Minutes:
		p.minutes()
	case Guard, Notice:
		text := e.Text
		if e.Name == "skip" { // its own words are for the model
			text = words.T("You skipped the wait. The work goes on.")
		}
		p.text(text, prose, 4, head)
	case Answer:
		p.answer()
	case Error:
		p.text(e.Text, prose, 12, head)
		if deck := p.field.deck; e.Retry && c.Run == deck.Run && !deck.Run.Active() {
			p.buttons(sketch.Button{Label: words.T("Retry"), Hue: look.Acting, Tap: p.field.actions.Retry})
		}
	case End:
		p.leftRunning()
		p.changedFiles()
		p.undo()
	}
}

// copyText is the card's content in full.
func (c *Card) copyText() string {
	e := c.said()
	switch c.Kind {
	case Approval:
		return cmp.Or(e.Diff, e.Text)
	case Tool:
		if e.Text != "" {
			return cmp.Or(e.Diff, e.Result)
		}
		if args := string(e.Args); len(args) > len("null") {
			return args + "\n" + e.Result
		}
		return e.Result
	case Result, Blocked:
		return e.Summary
	case Reply:
		if e.Detail != "" && e.Detail != e.Summary {
			return e.Summary + "\n" + e.Detail
		}
		return cmp.Or(e.Summary, e.Text)
	}
	return e.Text
}

func (p *pen) thought() {
	if !p.card.Live {
		p.text(p.card.Event.Text, aside, 2, head)
		return
	}
	lines, _ := excerpt(p.card.Event.Text, prose, p.width, 10, tail)
	p.lines(lines, prose)
}

func (p *pen) tool() {
	e := p.card.said()
	if e.Text != "" && e.Diff == "" {
		p.say(export.OneLine(e.Text), prose)
	}
	if e.Diff != "" {
		p.diff(e.Diff, pastRows)
		return
	}
	lines, more := excerpt(p.card.copyText(), output, p.width-16, mostLines, head)
	for i := range lines {
		lines[i] = p.linkFiles(lines[i])
	}
	if p.lines(lines, output); more {
		p.link(words.T("Too long to show whole: copy it"), func() { p.field.copy(p.card) })
	}
}

func (p *pen) action() {
	switch e := p.card.Event; {
	case e.Text == "":
		p.say(words.T("Open this tab"), prose)
	case e.Peer:
		p.text(e.Text, prose, 2, head)
	default:
		p.text(e.Text, code, 4, head)
	}
}

func (p *pen) jobRows(jobs []*Job) {
	const row = 24
	for _, j := range jobs {
		st := j.state(p.now)
		if st.now && !j.Blocked && p.card.Live {
			st.text = clock(j.card.took(p.now))
		}
		st.now = false
		room := p.width - p.Pill(p.x+p.width+4, p.y+2, st.icon, st.text, st.hue, false)
		taken := p.Text(sketch.R(p.x, p.y, room, row), j.Opened.Tab, strong) + 8
		p.Text(sketch.R(p.x+taken, p.y, room-taken-4, row), j.Opened.Text, aside)
		p.Spot(sketch.Spot{
			Rect: sketch.R(p.x-4, p.y, room, row), Hint: words.T("Show in terminal"),
			Tap: func() { p.field.actions.Show(j.Opened.Tab, j.Opened.Job) },
		})
		p.y += row
	}
	p.y += gap
}

func (p *pen) waiting() {
	act := p.field.actions
	p.jobRows(p.card.Jobs)
	p.buttons(
		sketch.Button{Label: words.T("Skip"), Hint: words.T("Wake the model now. The job goes on."), Tap: func() { act.Skip(false) }},
		sketch.Button{
			Label: words.T("Leave in background"), Tap: func() { act.Skip(true) },
			Hint: words.T("Wake the model now, and do not wait for this job again."),
		},
		sketch.Button{Label: words.T("Stop"), Hint: words.T("End the run. Commands that have started go on."), Tap: act.Stop},
	)
}

func (p *pen) blocked() {
	p.text(p.card.said().Summary, code, 8, tail)
	if p.card.Event.ForUser {
		p.say(words.T("Only you may answer this."), prose)
		tab := p.card.Event.Tab
		p.buttons(sketch.Button{Label: words.T("Go to %s", tab), Hue: look.NeedsUser, Tap: func() { p.field.actions.Show(tab, 0) }})
	}
}

// minutes gives a line to each of the latest remarks, or when unfolded all in full.
func (p *pen) minutes() {
	const latest, row, column = 4, 20, 76
	said := p.card.Said
	p.say(p.card.Event.Topic, strong)
	if p.fold != unfolded {
		said = said[max(len(said)-latest, 0):]
	}
	for _, e := range said {
		speaker, st := e.Tab, sketch.Style{Size: look.Small, Bold: true, Color: look.Peer}
		if speaker == event.Moderator {
			speaker, st.Color = words.T("Moderator"), look.Thinking
		}
		text := e.In(words.Say).Text
		if p.fold == unfolded {
			p.Text(sketch.R(p.x, p.y, p.width, row), speaker, st)
			p.y += row
			p.markdown(text, noLimit)
			continue
		}
		p.Text(sketch.R(p.x, p.y, column-gap, row), speaker, st)
		p.Text(sketch.R(p.x+column, p.y, p.width-column, row), p.unmarked(text), aside.In(look.Text))
		p.y += row
	}
	if p.fold != unfolded {
		p.y += gap
		p.link(words.T("Show more"), p.refold(unfolded))
	}
	p.buttons(sketch.Button{Label: words.T("Save as Markdown"), Tap: func() { p.field.actions.SaveMinutes(p.card.Said) }})
}

func (p *pen) leftRunning() {
	left := p.card.leftRunning()
	if len(left) == 0 {
		return
	}
	p.jobRows(left)
	var tabs []string
	for _, j := range left {
		tabs = append(tabs, j.Opened.Tab)
	}
	p.buttons(sketch.Button{
		Label: words.T("Interrupt"), Hint: words.T("Send Ctrl+C to %s", strings.Join(tabs, ", ")),
		Tap: func() { p.field.actions.Interrupt(tabs) },
	})
}
