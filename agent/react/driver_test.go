package react

import (
	"errors"
	"time"

	"agentzero/agent/event"
	"agentzero/agent/prompt"
	"agentzero/agent/tools"
	"agentzero/bridge"
)

var defaults = Limits{MaxRounds: 10, MaxCalls: 5, MaxRepeats: 3, MaxRefusedRounds: 3, WaitTimeout: 30 * time.Second}

// driver plays the bot: it keeps what the machine has asked for, and answers it.
type driver struct {
	*Machine
	limits Limits
	see    func(Effect)

	ask  *Ask
	act  *Act
	arm  *Arm
	tabs map[bridge.JobID]string // of the jobs that are open
	last bridge.JobID
}

func newDriver(see func(Effect)) *driver {
	return &driver{Machine: New(), limits: defaults, see: see, tabs: map[bridge.JobID]string{}}
}

func (d *driver) send(msg Message) {
	for _, effect := range d.Step(msg) {
		switch effect := effect.(type) {
		case Ask:
			d.ask = &effect
		case Act:
			d.act = &effect
		case Arm:
			d.arm = &effect
		case Emit:
			if effect.Type == event.Job && effect.State == event.Open {
				d.tabs[bridge.JobID(effect.Job)] = effect.Tab
			}
		}
		d.see(effect)
	}
}

func (d *driver) reply(progress ReActProgress) {
	progress.Ticket, progress.Context = d.ask.Ticket, defaultContext
	d.send(progress)
}

// announce opens the jobs of the last Act.
func (d *driver) announce() {
	act := *d.act
	tabs := []string{act.Call.Args.Tab}
	if act.Call.Name == tools.MeetingSay {
		tabs = nil
		for _, p := range act.Prompts {
			tabs = append(tabs, p.Tab)
		}
	}
	for _, tab := range tabs {
		d.last++
		d.send(ReActProgress{Ticket: act.Ticket, Opened: &Opening{
			Job: d.last, Tab: tab, Text: act.Call.Args.Text, Peer: act.Call.Name != tools.TermSend,
		}})
	}
}

func (d *driver) succeed(text string) {
	progress := ReActProgress{Ticket: d.act.Ticket, Text: text}
	switch d.act.Call.Name {
	case tools.MeetingCreate:
		progress.Tabs = d.act.Call.Args.Tabs
	case tools.TermSendKey:
		progress.Tabs = []string{d.act.Call.Args.Tab}
	}
	d.send(progress)
}

func (d *driver) deny(why string) { d.send(ReActProgress{Ticket: d.act.Ticket, Err: errors.New(why)}) }

func (d *driver) signal(s bridge.Signal) {
	if s.Job != 0 {
		s.Tab = d.tabs[s.Job]
	}
	if s.Kind == bridge.Ended {
		delete(d.tabs, s.Job)
	}
	d.send(FromTab(s))
}

func (d *driver) timeout(shown string) {
	d.send(CompletionSignal{Ticket: d.arm.Ticket, Signal: bridge.Signal{Source: SourceTimeout, Summary: shown, Duration: d.arm.Patience}})
}

func said(t prompt.Turn) string { return t.Text + " " + t.Body }
