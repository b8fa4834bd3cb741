package tab

import (
	"context"
	"strings"
	"time"
	"unicode"

	"agentzero/bridge/job"
	"agentzero/bridge/phrase"
	"agentzero/bridge/pty"
	"agentzero/bridge/screen"
)

// shellJob is an order in a shell tab, from its acceptance to its end.
type shellJob struct {
	job.Order
	ctx     context.Context
	unwatch func() bool
	since   time.Time
	capture *screen.Capture // nil until it starts
	echoed  bool            // it was typed, so its output begins with its own text
	settled bool
}

func (j *shellJob) started() bool { return j != nil && j.capture != nil }

func (j *shellJob) stopCapture() string { return j.tidy(j.capture.Stop()) }

func (j *shellJob) tidy(output string) string {
	if j.echoed {
		output = strings.TrimPrefix(output, strings.TrimRight(j.Text, " \n"))
	}
	return strings.Trim(output, "\n")
}

func (d *shellDriver) order(ctx context.Context, o job.Order) error {
	switch {
	case d.guest != nil:
		return d.guest.order(ctx, o)
	case o.Kind == job.Prompt:
		return phrase.Errorf("tool.tab_shell_not_peer", "tab %s is a shell, not a peer: use term_send", d.tab.Name())
	case strings.ContainsRune(o.Text, 0):
		return phrase.Errorf("tab.command_cannot_hold_nul", "a command cannot hold a NUL character: write it as an escape that printf expands")
	case d.job != nil || d.block.on && d.phase != starting || d.phase == running || d.line.entered:
		return d.errBusy()
	}
	d.job = &shellJob{Order: o, ctx: ctx, unwatch: d.tab.onCancel(ctx, o.Job), since: time.Now()}
	if err := d.start(); err != nil {
		d.job.unwatch()
		d.job = nil
		return err
	}
	return nil
}

// start runs the job if the tab is at a prompt, and else leaves it queued.
func (d *shellDriver) start() error {
	const ready = "The tab is ready."
	j := d.job
	switch {
	case j.ctx.Err() != nil:
		return errCancelled
	case d.phase == starting || d.phase == prompting:
		d.stir()
		return nil
	case j.Kind == job.Ready && d.phase == atForeign:
		d.end(job.Signal{Source: job.SourceQuiet, Summary: ready})
		return nil
	case j.Kind == job.Ready:
		d.end(job.Signal{Source: job.SourceShell, Summary: ready})
		return nil
	case d.line.entered || d.phase == running:
		return phrase.Errorf("tab.tab_running_line_user", "tab %s is running a line of the user's: open another tab with stage_open", d.tab.Name())
	case d.typing():
		return d.errTyping()
	case d.phase == atPrompt && d.line.unsent && !d.rested(glanceAfter):
		return nil // keys that were typed ahead may yet appear
	case d.phase == atForeign:
		return d.typeLine()
	}
	keys, err := d.own.Offer(j.Text, d.plain)
	if err != nil {
		return phrase.Errorf("tab.not_hand_command_shell", "could not hand the command to the shell: %w", err)
	}
	d.phase = offered
	if d.own.Echoes() {
		d.tab.hush = &hush{}
	}
	d.tab.write(keys)
	d.stir()
	return nil
}

var errCancelled = phrase.Errorf("tab.cancelled_before_started", "cancelled before it started")

func (d *shellDriver) startQueued() {
	if d.job == nil || d.job.started() {
		return
	}
	if err := d.start(); err != nil {
		d.end(job.Unsent(phrase.Of(err)))
	}
}

func (d *shellDriver) cancel(id job.ID) {
	if d.guest != nil {
		d.guest.cancel(id)
	} else if d.job != nil && d.job.Job == id && !d.job.started() && d.phase != offered {
		d.end(job.Unsent(phrase.Of(errCancelled)))
	}
}

// withdraw takes back a job that our shell was offered and did not run.
func (d *shellDriver) withdraw(next phase, why phrase.Phrase) {
	d.own.Withdraw()
	d.phase = next
	d.tab.unhush(true)
	d.end(job.Unsent(why))
}

// begin is the job's output starting at the cursor.
func (d *shellDriver) begin() {
	d.phase, d.line.unsent = running, false
	d.job.capture, d.job.since = d.tab.screen.Capture(job.MaxOutput), time.Now()
	d.stir()
}

// typeLine gives the job to a prompt that is not ours, whole or not at all.
func (d *shellDriver) typeLine() error {
	j, s := d.job, d.tab.screen
	if j.OwnPrompt {
		return phrase.Errorf("tab.tab_no_longer_shell", "tab %s is no longer at its shell's own prompt: send the command again", d.tab.Name())
	}
	text := strings.TrimRight(strings.ReplaceAll(j.Text, "\r\n", "\n"), "\n")
	paste := s.Modes().BracketedPaste
	takesTab := paste || d.tab.pty.Line().Cooked
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && (r != '\t' || !takesTab) }) {
		return phrase.Errorf("tab.program_tab_take_tab", "the program in tab %s would take a tab or control character as a key: write it as an escape, or use spaces", d.tab.Name())
	}
	// Behind ssh, a terminal that we cannot see may be cooked. Only a line editor asks for pastes.
	if err := d.checkLength(text, !paste); err != nil {
		return err
	}
	d.tab.markStart(j.Job)
	j.echoed = true
	d.begin()
	d.tab.write(append(s.Paste(text), '\r'))
	return nil
}

func (d *shellDriver) checkLength(text string, cooked bool) error {
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if cooked && len(line) > pty.MaxLine {
			return phrase.Errorf("tab.line_bytes_program_tab", "a line is %d bytes, and the program in tab %s would get only %d: split it into shorter lines", len(line), d.tab.Name(), pty.MaxLine)
		}
	}
	return nil
}

func (d *shellDriver) errBusy() error {
	switch {
	case d.block.forUser:
		return phrase.Errorf("tab.tab_waiting_user_answer", "tab %s is waiting for the user to answer it: wait, or open another tab with stage_open", d.tab.Name())
	case d.block.on:
		return phrase.Errorf("tab.tab_asking", "tab %s is asking %q: answer with term_send_key, or open another tab with stage_open", d.tab.Name(), d.block.question)
	case d.job != nil:
		return phrase.Errorf("tab.tab_busy_earlier_command", "tab %s is busy with an earlier command: wait for it, or open another tab with stage_open", d.tab.Name())
	}
	return phrase.Errorf("tab.tab_busy_another_program", "tab %s is busy with another program: open another tab with stage_open", d.tab.Name())
}

func (d *shellDriver) errTyping() error {
	if d.line.unsent && !d.line.byUser && d.typing() {
		return phrase.Errorf("tab.tab_holds_text_from", "tab %s holds text from term_send_key: press enter to run it, or ctrl+c to drop it", d.tab.Name())
	}
	return phrase.Errorf("tab.tab_holds_line_user", "tab %s holds a line that the user has not sent: open another tab with stage_open", d.tab.Name())
}
