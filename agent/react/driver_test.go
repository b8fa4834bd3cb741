package react

import (
	"time"

	"agentzero/agent/event"
	"agentzero/agent/ledger"
	"agentzero/agent/prompt"
	"agentzero/agent/tools"
	"agentzero/bridge/job"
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
	tabs map[job.ID]string // of the jobs that are open
	last job.ID

	changes ledger.Changes // what the next step to end has done on disk
}

func newDriver(see func(Effect)) *driver {
	return &driver{Machine: New(), limits: defaults, see: see, tabs: map[job.ID]string{}}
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
				d.tabs[job.ID(effect.Job)] = effect.Tab
			}
		}
		d.see(effect)
	}
}

func (d *driver) reply(reply Reply) {
	reply.Context = defaultContext
	d.send(ReActProgress{Ticket: d.ask.Ticket, Payload: reply})
}

func (d *driver) say(text string) { d.reply(Reply{Said: prompt.Said{Text: text}}) }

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
		d.send(ReActProgress{Ticket: act.Ticket, Payload: Opening{
			Job: d.last, Tab: tab, Text: act.Call.Args.Text, Peer: act.Call.Name != tools.TermSend,
		}})
	}
}

func (d *driver) succeed(text string) {
	outcome := Outcome{Result: tools.Result{Text: text}, Changes: d.takeChanges()}
	switch d.act.Call.Name {
	case tools.MeetingCreate:
		outcome.Tabs = d.act.Call.Args.Tabs
	case tools.TermSendKey:
		outcome.Tabs = []string{d.act.Call.Args.Tab}
	}
	d.send(ReActProgress{Ticket: d.act.Ticket, Payload: outcome})
}

func (d *driver) refuse(why error) {
	d.send(ReActProgress{Ticket: d.act.Ticket, Payload: Outcome{Err: why}})
}

func (d *driver) takeChanges() (changes ledger.Changes) {
	changes, d.changes = d.changes, ledger.Changes{}
	return changes
}

func (d *driver) signal(s job.Signal) {
	if s.Job != 0 {
		s.Tab = d.tabs[s.Job]
	}
	if s.Kind == job.Ended {
		delete(d.tabs, s.Job)
	}
	d.send(FromTab(s, d.takeChanges()))
}

func (d *driver) timeout(shown string) {
	d.send(CompletionSignal{Cause: Timeout, Ticket: d.arm.Ticket, Signal: job.Signal{Summary: shown, Duration: d.arm.Patience}})
}

func said(t prompt.Turn) string { return t.Text + " " + t.Body }
