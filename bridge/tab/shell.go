package tab

import (
	"fmt"
	"strings"
	"time"

	"agentzero/bridge/job"
	"agentzero/bridge/peer"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
	"agentzero/bridge/screen"
	"agentzero/bridge/shell"
)

// phase is where a shell tab is in the life of a command.
type phase int

const (
	starting  phase = iota
	prompting       // our shell has ended a command, and is on its way to the prompt
	atPrompt        // of our shell
	offered         // it has been asked to run the job
	running
	atForeign // a prompt that is not ours
)

// shellDriver runs commands in a tab. It follows marks where it has an integration
// (this file), and otherwise judges the screen when that comes to rest (quiet.go).
type shellDriver struct {
	tab      *Tab
	own      *shell.Integration // nil without one
	phase    phase
	plain    bool // our shell's line editor is off
	ownGroup int  // the process group of our shell
	job      *shellJob
	line     userLine
	failure  roster.Failure
	watch
	// guest drives an AI CLI that was started by hand, until our prompt is back.
	guest driver
}

func newShellDriver(t *Tab, own *shell.Integration) *shellDriver {
	if own != nil {
		t.expectFacts()
	}
	return &shellDriver{tab: t, own: own}
}

func (d *shellDriver) event(ev screen.Event) {
	if ev.Kind == screen.OSC && ev.Code == shell.MarkCode && d.own != nil {
		d.mark(d.own.Mark(ev.Data))
		return
	}
	if d.guest == nil && ev.Code == peer.StatusCode && ev.Data != peer.StatusQuery {
		d.lookAt(true)
	} else if d.guest == nil && !d.paste && d.tab.screen.Modes().BracketedPaste {
		d.lookAtProgram() // an AI CLI may give its state in the batch that it starts with
	}
	if d.guest != nil {
		d.guest.event(ev)
	}
}

func (d *shellDriver) mark(m shell.Mark) {
	switch {
	case m.Kind == shell.Prompt:
		d.prompted(m.Plain)
	case m.Kind == shell.Editing && d.phase == prompting && !d.tab.factsDue():
		d.editing()
	case m.Kind == shell.Editing && d.phase == atPrompt:
		d.line.notePrompt(d.tab.screen) // it was drawn again
	case m.Kind == shell.Running && d.phase != offered:
		d.phase = running
		d.startQueued() // to refuse it
	case m.Kind == shell.Refused && d.phase == offered:
		d.line.unsent, d.line.byUser = true, true
		d.withdraw(atPrompt, phrase.Of(d.errTyping()))
	case m.Kind == shell.Began && d.phase == offered:
		d.own.Withdraw()
		d.tab.unhush(false)
		d.tab.markStart(d.job.Job)
		if d.own.Echoes() {
			d.tab.showCommand(d.job.Text)
		}
		d.begin()
	case m.Kind == shell.Ended:
		d.tab.expectFacts()
		d.commandOver(m.Status)
	}
}

// commandOver is our shell having the terminal back.
func (d *shellDriver) commandOver(status int) {
	const failureLines = 20
	if d.phase == running || d.line.entered {
		if d.failure = (roster.Failure{}); status != 0 && !d.job.started() {
			d.failure = roster.Failure{Status: status, Screen: d.tab.screen.Tail(failureLines)}
		}
	}
	d.phase, d.program = prompting, ""
	d.resume()
	if guest := d.guest; guest != nil {
		d.guest = nil
		guest.exit(&status, fmt.Sprintf("The program exited with status %d.", status))
	}
	if d.job.started() {
		d.end(job.Signal{Source: job.SourceShell, ExitCode: &status, Failed: status != 0, Summary: d.job.stopCapture()})
	}
}

func (d *shellDriver) prompted(plain bool) {
	if d.phase == offered {
		d.withdraw(prompting, phrase.New("tab.shell_ran_line_user", "The shell ran a line of the user's instead. Send the command again."))
	}
	d.own.Forget()
	facts, ok := d.own.Facts()
	d.commandOver(facts.Status)
	d.plain, d.line.entered = plain, false
	if ok {
		d.tab.setFacts(d.own.Name, facts)
	} else {
		d.tab.setFacts("", facts)
	}
}

func (d *shellDriver) editing() {
	d.phase, d.stirred, d.ownGroup = atPrompt, time.Now(), d.tab.pty.Front()
	d.line.notePrompt(d.tab.screen)
	d.startQueued()
}

func (d *shellDriver) input(keys []byte) {
	if d.guest != nil {
		d.guest.input(keys)
		return
	}
	d.typed(keys, true)
}

// typed follows keys, the user's or a tool's, as they make and send a line.
func (d *shellDriver) typed(keys []byte, byUser bool) {
	if d.phase == atPrompt && !d.line.unsent && !d.line.entered {
		d.line.notePrompt(d.tab.screen)
	}
	if d.line.note(keys, byUser) {
		d.resume()
		switch d.phase {
		case atPrompt, prompting:
			d.line.entered = true
		case atForeign:
			d.phase = running
		}
	}
	d.stir()
}

func (d *shellDriver) press(keys []byte) error {
	if d.guest != nil {
		return d.guest.press(keys)
	}
	interrupt := string(keys) == "\x03"
	switch {
	case d.block.forUser || !interrupt && d.look() == shell.LikeSecret:
		return phrase.Errorf("tab.tab_asking_something_only", "tab %s is asking for something that only the user may answer, such as a password: wait for them", d.tab.Name())
	case d.line.byUser && d.typing():
		return d.errTyping()
	case d.phase == offered && !interrupt:
		return d.errBusy()
	}
	if err := d.checkLength(string(keys), d.tab.pty.Line().Cooked); err != nil {
		return err
	}
	d.tab.write(keys)
	d.typed(keys, false)
	return nil
}

func (d *shellDriver) interrupt() {
	if d.guest != nil {
		d.guest.interrupt()
	} else if !d.typing() {
		d.tab.write([]byte{3})
		d.typed([]byte{3}, false)
	}
}

func (d *shellDriver) exit(code *int, why string) {
	if d.tab.factsDue() {
		d.tab.setFacts("", shell.Facts{})
	}
	if d.guest != nil {
		d.guest.exit(code, why)
	}
	if d.job == nil {
		return
	}
	output := d.tab.screen.Tail(20) // why a program could not even start
	if d.job.started() {
		output = d.job.stopCapture()
	}
	d.end(job.Signal{
		Source: job.SourceExit, ExitCode: code, Summary: strings.TrimSpace(output + "\n" + why),
		Failed: code == nil || *code != 0 || !d.job.started(),
	})
}

// typing reports whether the prompt holds a line that has not been sent.
func (d *shellDriver) typing() bool {
	return (d.phase == atPrompt || d.phase == atForeign) && !d.line.entered && d.line.holdsText(d.tab.screen)
}

func (d *shellDriver) describe(info *roster.Tab) {
	info.Running, info.Failure = d.program, d.failure
	if d.guest != nil {
		d.guest.describe(info)
		return
	}
	if d.job != nil {
		info.Job = d.job.Job
		if d.job.Kind == job.Command {
			info.Running = d.job.Text
		}
	}
	switch {
	case d.block.on:
		info.State, info.ForUser = roster.Blocked, d.block.forUser
	case d.phase == starting:
		info.State = roster.Starting
	case d.job != nil || d.phase == running || d.line.entered:
		info.State = roster.Working
	case d.typing():
		info.State, info.OwnPrompt = roster.Typing, d.phase == atPrompt
	default:
		info.State, info.OwnPrompt = roster.Idle, d.phase != atForeign
	}
}

// end sends the open job's last signal.
func (d *shellDriver) end(s job.Signal) {
	s.Kind, s.Job, s.Duration = job.Ended, d.job.Job, time.Since(d.job.since)
	d.job.unwatch()
	d.job = nil
	d.tab.emit(s)
}
