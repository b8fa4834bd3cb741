package cards

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"fyne.io/fyne/v2"

	"agentzero/agent/event"
	"agentzero/agent/export"
	"agentzero/agent/policy"
	"agentzero/bridge/job"
	"agentzero/ui/look"
	"agentzero/ui/sketch"
	"agentzero/ui/words"
)

// face is what can be read of a card from afar: its kind and its state.
type face struct {
	icon  sketch.Icon
	hue   fyne.ThemeColorName
	title string
	note  string // beside the title
	state state
	// slim is for a step that is over and has nothing to show but that it was.
	slim bool
	// opens lets a slim card unfold.
	opens bool
	// command stands in a slim card's row in place of the title.
	command string
}

type state struct {
	icon sketch.Icon
	hue  fyne.ThemeColorName
	text string
	now  bool
}

func (c *Card) face(now time.Time) face {
	e := c.Event
	switch c.Kind {
	case Goal:
		return face{icon: sketch.Flag, hue: look.Text, title: words.T("Goal"), note: e.Time.Local().Format("15:04")}
	case Thinking:
		return c.timedFace(now, face{icon: sketch.Spark, hue: look.Thinking, title: words.T("Thinking")})
	case Waiting:
		return c.timedFace(now, face{icon: sketch.Hourglass, hue: look.Waiting, title: words.T("Waiting")})
	case Action:
		if e.Text == "" && !c.Live && c.Jobs[0].Ended != nil && !c.Jobs[0].Ended.Failed {
			return face{icon: sketch.Plus, hue: look.Acting, title: words.T("Opened"), note: e.Tab, slim: true, opens: true}
		}
		return face{icon: sketch.Prompt, hue: look.Acting, title: words.T("Action"), note: e.Tab, state: c.Jobs[0].state(now)}
	case Tool:
		return c.toolFace()
	case Approval:
		return c.approvalFace()
	case Blocked:
		return c.blockedFace()
	case Result, Reply:
		return c.resultFace()
	case Minutes:
		return face{icon: sketch.People, hue: look.Peer, title: words.T("Minutes")}
	case Guard:
		if e.Refused != "" {
			return face{icon: sketch.Shield, hue: look.Waiting, title: words.T("Not run"), note: e.Name}
		}
		return face{icon: sketch.Shield, hue: look.Waiting, title: words.T("Guard")}
	case Notice:
		return face{icon: sketch.Info, hue: look.Muted, title: words.T("Notice")}
	case Answer:
		if e.Unverified != "" {
			return face{icon: sketch.Answer, hue: look.Waiting, title: words.T("Answer"), state: state{sketch.Warning, look.Waiting, words.T("Unverified"), true}}
		} else if e.Shortfall != "" {
			return face{icon: sketch.Answer, hue: look.Waiting, title: words.T("Answer")}
		}
		return face{icon: sketch.Answer, hue: look.Good, title: words.T("Answer")}
	case Error:
		return face{icon: sketch.Warning, hue: look.Bad, title: words.T("Error")}
	}
	st := endState(e.Status, e.Shortfall)
	note := words.Span(time.Duration(e.MS) * time.Millisecond)
	if c.calls == 1 {
		note = words.T("%s · 1 model call", note)
	} else if c.calls > 1 {
		note = words.T("%s · %d model calls", note, c.calls)
	}
	return face{icon: st.icon, hue: st.hue, title: st.text, note: note, slim: len(c.leftRunning())+len(e.Files) == 0}
}

// leftRunning lists the jobs that outlive the run which this card ends.
func (c *Card) leftRunning() []*Job {
	var left []*Job
	for _, j := range c.Jobs {
		if j.open() && (c.Event.Status != event.Complete || !j.Opened.Background) {
			left = append(left, j)
		}
	}
	return left
}

func (c *Card) timedFace(now time.Time, f face) face {
	if c.Live {
		f.state = state{hue: f.hue, text: clock(c.took(now)), now: true}
	} else {
		f.slim, f.opens, f.state = true, true, state{hue: look.Muted, text: words.Span(c.took(now))}
	}
	return f
}

// toolFace gives one line to a call that sums itself up. An edit that nobody was asked about shows its diff.
func (c *Card) toolFace() face {
	e := c.said()
	f := face{icon: sketch.Prompt, hue: look.Acting, title: words.T("Action"), note: e.Name, slim: e.Diff == "", opens: true}
	if e.Text == "" {
		return f
	}
	f.note = export.OneLine(e.Text)
	var args struct{ Path, Text string }
	if json.Unmarshal(e.Args, &args) != nil {
		return f
	}
	own := func(icon sketch.Icon, title, subject string) {
		if subject != "" {
			f.icon, f.title, f.note = icon, title, export.OneLine(subject)
		}
	}
	switch e.Name {
	case "file_list":
		own(sketch.Folder, words.T("Listed"), args.Path)
	case "file_read":
		own(sketch.Page, words.T("Read"), args.Path)
	case "file_search":
		own(sketch.Search, words.T("Searched for"), args.Text)
	case "file_edit":
		own(sketch.Page, words.T("Edited"), args.Path)
	case "file_write":
		own(sketch.Page, words.T("Wrote"), args.Path)
	}
	return f
}

func (c *Card) approvalFace() face {
	f := face{icon: sketch.Ask, hue: look.NeedsUser, title: words.T("Approval"), note: c.Event.Tab}
	question := words.T("Run this?")
	if c.Event.Diff != "" {
		question = words.T("Make this change?")
	}
	switch {
	case c.Live && c.Event.Destructive:
		f.title, f.state = question, state{sketch.Warning, look.Bad, words.T("Destructive"), true}
	case c.Live:
		f.title, f.state = question, state{"", look.NeedsUser, words.T("Needs you"), true}
	case c.Event.Decision == event.Run:
		f.icon, f.title, f.slim = sketch.Check, words.T("Approved"), c.Event.Diff == ""
		if c.Event.Edits {
			f.note = words.T("and further edits in this run")
		}
	default:
		f.hue, f.state = look.Muted, state{icon: sketch.Cross, hue: look.Bad, text: words.T("Not run")}
	}
	return f
}

func (c *Card) blockedFace() face {
	f := face{icon: sketch.Bang, hue: look.Waiting, title: words.T("Question"), note: c.Event.Tab}
	if c.Event.ForUser {
		f.hue = look.NeedsUser
	}
	f.slim = !c.Live
	if c.Live && c.Event.ForUser {
		f.state = state{"", look.NeedsUser, words.T("Needs you"), true}
	}
	return f
}

func (c *Card) resultFace() face {
	e := c.Event
	f := face{icon: sketch.Check, hue: look.Good, title: words.T("Result"), note: e.Tab, slim: true, opens: true}
	if c.Kind == Reply {
		f = face{icon: sketch.Bubble, hue: look.Peer, title: cmp.Or(e.Tab, words.T("Message"))}
	}
	if e.Failed {
		f.icon, f.hue = sketch.Cross, look.Bad
	}
	f.state = state{hue: f.hue, text: words.T("message")}
	if e.Source != "" {
		f.state.text = source(e)
	}
	return f
}

// rowFace is a slim card's face while it is folded, when that has to say more.
func (c *Card) rowFace(f face) face {
	e := c.Event
	switch c.Kind {
	case Thinking:
		f.note = e.Text
	case Result:
		f.command, f.state = policy.Visible(c.command()), state{hue: look.Muted, text: words.Span(time.Duration(e.MS) * time.Millisecond)}
		if e.Failed {
			f.state.hue = look.Bad
		} else if f.command != "" {
			f.note = lastLine(e.Summary)
		}
		if e.Source != string(job.SourceShell) {
			f.state.text = source(e) + " · " + f.state.text
		} else if e.Failed && e.ExitCode != nil {
			f.state.text = words.T("exit %d", *e.ExitCode) + " · " + f.state.text
		}
	}
	return f
}

// source names how a job's end was learnt.
func source(e event.Event) string {
	switch job.Source(e.Source) {
	case job.SourceShell:
		if e.ExitCode != nil {
			return words.T("shell: exit %d", *e.ExitCode)
		}
	case job.SourceDone:
		return "DONE"
	case job.SourceTurn:
		return words.T("turn ended")
	case job.SourceExit:
		return words.T("process ended")
	case job.SourceQuiet:
		return words.T("quiet (a guess)")
	case job.SourceUnsent:
		return words.T("not sent")
	}
	return e.Source
}

func (j *Job) state(now time.Time) state {
	switch {
	case j.Ended != nil && j.Ended.Failed:
		return state{icon: sketch.Cross, hue: look.Bad, text: words.Span(j.card.took(now))}
	case j.Ended != nil:
		return state{icon: sketch.Check, hue: look.Good, text: words.Span(j.card.took(now))}
	case j.Past:
		return state{hue: look.Muted, text: words.T("no result")}
	case j.Blocked:
		return state{sketch.Bang, look.NeedsUser, words.T("blocked"), true}
	case j.Opened.Background:
		return state{icon: sketch.Busy, hue: look.Acting, text: words.T("background")}
	}
	return state{sketch.Busy, look.Acting, words.T("running"), true}
}

func endState(status event.Status, shortfall event.Shortfall) state {
	switch status {
	case event.Complete:
		if shortfall == event.Unable {
			return state{icon: sketch.Warning, hue: look.Waiting, text: words.T("Not done")}
		} else if shortfall != "" {
			return state{icon: sketch.Warning, hue: look.Waiting, text: words.T("Unverified")}
		}
		return state{icon: sketch.Check, hue: look.Good, text: words.T("Complete")}
	case event.Failed:
		return state{icon: sketch.Cross, hue: look.Bad, text: words.T("Failed")}
	case event.Stopped:
		return state{icon: sketch.Shield, hue: look.Waiting, text: words.T("Stopped by a guard")}
	case event.Cancelled:
		return state{icon: sketch.Stop, hue: look.Muted, text: words.T("Stopped")}
	}
	return state{icon: sketch.Warning, hue: look.Waiting, text: words.T("Interrupted")}
}

// clock is a time that is still running.
func clock(d time.Duration) string {
	return fmt.Sprintf("%d:%02d", int(d.Minutes()), int(d.Seconds())%60)
}
