package tab

import (
	"strings"
	"time"

	"agentzero/bridge/job"
	"agentzero/bridge/phrase"
	"agentzero/bridge/pty"
	"agentzero/bridge/shell"
)

// How long the screen must rest for each conclusion.
const (
	glanceAfter  = 250 * time.Millisecond // a y/n question or a password; a first prompt
	settledAfter = time.Second            // a background job has started up
	quietAfter   = 2 * time.Second        // a prompt that is not ours, or any other question
	offerFor     = 10 * time.Second       // our shell is not going to take the job
	settleWithin = 9500 * time.Millisecond
)

// watch is what a shell tab has concluded from a resting screen. The alarm is set only
// while a conclusion is outstanding, so an idle tab has no timer.
type watch struct {
	stirred time.Time // the last output or key
	due     time.Time // when the alarm rings; zero if it is not set
	block   block
	paste   bool   // as of the last batch
	program string // the command line of what is in front
}

type block struct {
	on, forUser bool
	question    string
}

func (d *shellDriver) output() {
	d.line.unseen = false
	if d.guest != nil {
		d.guest.output()
		return
	}
	if d.block.on && !d.stillAsking() {
		d.resume()
	}
	if paste := d.tab.screen.Modes().BracketedPaste; paste != d.paste {
		d.paste = paste
		if d.lookAtProgram(); d.guest != nil {
			d.guest.output()
			return
		}
	}
	d.stir()
}

// stir restarts the rest. A flood moves no timer: the alarm works out what is left.
func (d *shellDriver) stir() {
	d.stirred = time.Now()
	if d.phase != atPrompt || d.line.entered {
		d.alarmBy(d.stirred.Add(glanceAfter))
	}
}

func (d *shellDriver) alarmBy(when time.Time) {
	if d.due.IsZero() || when.Before(d.due) {
		d.due = when
		d.tab.setAlarm(time.Until(when))
	}
}

// passed reports whether so long has gone by since a moment, and else sets the alarm for then.
func (d *shellDriver) passed(since time.Time, wait time.Duration) bool {
	if time.Since(since) >= wait {
		return true
	}
	d.alarmBy(since.Add(wait))
	return false
}

func (d *shellDriver) rested(wait time.Duration) bool { return d.passed(d.stirred, wait) }

func (d *shellDriver) alarm() {
	d.due = time.Time{}
	if d.guest != nil {
		d.guest.alarm()
		return
	}
	switch d.phase {
	case offered:
		if d.passed(d.job.since, offerFor) && d.rested(quietAfter) {
			d.withdraw(atPrompt, phrase.New("tab.shell_did_not_take", "The shell did not take the command. Open another tab with stage_open."))
		}
	case prompting:
		// A theme that rewrites the prompt after us loses the Editing mark.
		if !d.tab.factsDue() && d.rested(glanceAfter) {
			d.editing()
		} else if d.tab.factsDue() {
			d.judge()
		}
	case atPrompt:
		d.judgeEnter()
		d.startQueued()
	case starting, running, atForeign:
		d.judge()
	}
	if j := d.job; j.started() && j.Background && !j.settled && (d.rested(settledAfter) && d.spoke() || d.passed(j.since, settleWithin)) {
		j.settled = true
		d.tab.emit(job.Signal{Kind: job.Settled, Job: j.Job, Summary: j.tidy(j.capture.Text()), Duration: time.Since(j.since)})
	}
}

// judgeEnter settles an Enter at our prompt that no mark has followed.
func (d *shellDriver) judgeEnter() {
	switch {
	case !d.line.entered || !d.rested(glanceAfter):
	case d.tab.pty.Front() != d.ownGroup:
		d.phase = running // bash before 4.4 does not say that it runs a line
		d.judge()
	case d.own.Name != "bash": // which may be gathering further lines, and cannot be asked
		d.line.entered, d.line.unsent, d.line.byUser = false, true, true // it picked a completion, or broke the line
	}
}

// spoke gives a server that has printed nothing yet a little longer to do so.
func (d *shellDriver) spoke() bool {
	return d.job.tidy(d.job.capture.Text()) != "" || d.rested(quietAfter)
}

// judge draws what conclusions it can from a screen at rest.
func (d *shellDriver) judge() {
	if !d.rested(glanceAfter) {
		return
	}
	if d.lookAtProgram(); d.guest != nil || d.block.on || d.typing() {
		return
	}
	// Nothing can be cut short while no job has started, unless our own prompt is still to come.
	patience := quietAfter
	if d.own == nil && !d.job.started() {
		patience = glanceAfter
	}
	switch look := d.look(); {
	case look == shell.LikeSecret || look == shell.LikeChoice:
		d.ask(look == shell.LikeSecret)
	case look == shell.LikePrompt && d.rested(patience):
		d.foreignPrompt()
	case look == shell.LikeField && d.rested(quietAfter):
		d.ask(false)
	case look == shell.LikeOutput && d.phase == atForeign:
		d.phase = running
	}
}

// look is what the program seems to want, by its last line and by what the kernel knows.
func (d *shellDriver) look() shell.Look {
	if d.phase == atPrompt && !d.line.entered || d.phase == offered {
		return shell.LikePrompt
	}
	line, modes, tty := beforeCursor(d.tab.screen), d.tab.screen.Modes(), d.tab.pty.Line()
	look := shell.LookOf(line)
	switch {
	case tty.Secret:
		look = shell.LikeSecret
	case modes.AltScreen || line == "":
		return shell.LikeOutput
	case look == shell.LikeSecret || look == shell.LikeChoice:
	case modes.BracketedPaste && !d.line.unsent || d.sameForeignPrompt(line):
		look = shell.LikePrompt // a line editor is up, whatever its theme
	}
	switch reading := d.tab.pty.Reading(); {
	case reading == pty.NotReading:
		return shell.LikeOutput
	case look == shell.LikeOutput && reading == pty.IsReading:
		return shell.LikeField
	case look == shell.LikeField && reading != pty.IsReading && !strings.Contains(line, "?"):
		return shell.LikeOutput
	}
	return look
}

func (d *shellDriver) sameForeignPrompt(line string) bool {
	return d.job != nil && d.job.echoed && line == d.line.prompt
}

func (d *shellDriver) foreignPrompt() {
	old := d.line.prompt
	d.phase, d.line.entered = atForeign, false
	d.line.notePrompt(d.tab.screen)
	if _, dir := d.tab.pty.Program(); d.own == nil && dir != "" {
		d.tab.dir = dir
	}
	d.tab.setFacts("", shell.Facts{})
	if !d.job.started() {
		d.startQueued()
		return
	}
	output := d.job.stopCapture()
	if d.job.echoed { // a prompt is worth reporting only if it is a new one
		output = strings.TrimSuffix(strings.TrimRight(output, " "), strings.TrimRight(old, " "))
	}
	d.end(job.Signal{Source: job.SourceQuiet, Summary: strings.TrimRight(output, " \n")})
}

func (d *shellDriver) ask(forUser bool) {
	d.block = block{on: true, forUser: forUser, question: strings.TrimSpace(beforeCursor(d.tab.screen))}
	if j := d.job; j != nil {
		s := job.Signal{Kind: job.Blocked, Job: j.Job, Summary: d.block.question, ForUser: forUser, Duration: time.Since(j.since)}
		if j.started() {
			s.Detail = j.tidy(j.capture.Text())
		}
		d.tab.emit(s)
	}
}

func (d *shellDriver) stillAsking() bool {
	if d.block.question == "" {
		return d.tab.pty.Line().Secret
	}
	text, _ := d.tab.screen.CursorLine()
	return strings.HasPrefix(strings.TrimSpace(text), d.block.question)
}

func (d *shellDriver) resume() {
	if d.block.on && d.job != nil {
		d.tab.emit(job.Signal{Kind: job.Resumed, Job: d.job.Job, Duration: time.Since(d.job.since)})
	}
	d.block = block{}
}

// lookAtProgram learns what has the terminal, and hands the tab over if that is an AI CLI.
func (d *shellDriver) lookAtProgram() { d.lookAt(d.tab.screen.Modes().BracketedPaste) }

func (d *shellDriver) lookAt(interactive bool) {
	if d.phase != running && !d.line.entered || d.tab.pty.Front() == d.ownGroup {
		return
	}
	argv, _ := d.tab.pty.Program()
	d.program = strings.Join(argv, " ")
	// Only an interactive CLI asks for pastes or tells its state, and only our shell would tell us that it had ended.
	if d.own == nil || !interactive {
		return
	}
	if d.guest = d.tab.recognise(argv); d.guest != nil {
		d.resume()
		d.due, d.line = time.Time{}, userLine{}
		d.tab.setFacts("", shell.Facts{})
		if d.job.started() {
			d.job.stopCapture()
			d.end(job.Signal{Source: job.SourceQuiet, Summary: "An AI CLI now runs in this tab: prompt it with stage_send."})
		}
	}
}
