package tab

import (
	"context"
	"fmt"
	"time"

	"agentzero/bridge/job"
	"agentzero/bridge/peer"
	"agentzero/bridge/pty"
	"agentzero/bridge/roster"
	"agentzero/bridge/screen"
	"agentzero/bridge/shell"
	"agentzero/bridge/shell/driver"
)

// shellDriver does the I/O of a driver.Machine.
type shellDriver struct {
	*Tab
	*pty.Terminal
	own     *shell.Integration // nil without one
	machine *driver.Machine
	due     time.Time // what the tab's alarm is set to
	paste   bool      // as of the last batch

	ungreeted *screen.Pos // where an ssh connection began, until its host has run our command

	// Of the open job.
	job     job.ID
	ctx     context.Context
	unwatch func() bool
	capture *screen.Capture

	// guest is an AI CLI that was started by hand, until our prompt is back.
	guest *peerDriver
}

func newShellDriver(t *Tab, terminal *pty.Terminal, own *shell.Integration) *shellDriver {
	d, name := &shellDriver{Tab: t, Terminal: terminal, own: own}, ""
	if own != nil && own.Name != "" {
		name = own.Name
		t.expectFacts()
	}
	d.machine = driver.New(d, name)
	return d
}

func (d *shellDriver) Output() string { return d.capture.Text() }

func (d *shellDriver) IsPeer(argv []string) bool {
	_, is := peer.Recognise(d.host.Profiles(), argv)
	return is
}

// step gives the machine a message, and returns its refusal.
func (d *shellDriver) step(msg driver.Message) (refusal error) {
	if ctx := d.ctx; ctx != nil && ctx.Err() != nil { // its message may still be in the inbox
		d.ctx = nil
		_ = d.step(driver.Cancelled(d.job))
	}
	for _, effect := range d.machine.Step(time.Now(), msg) {
		if r, is := effect.(driver.Refuse); is {
			refusal = r.Err
		}
		d.do(effect)
	}
	if due := d.machine.Deadline(); d.guest == nil && !due.IsZero() && !due.Equal(d.due) {
		d.due = due
		d.setAlarm(time.Until(due))
	}
	return refusal
}

func (d *shellDriver) tell(msg driver.Message) { _ = d.step(msg) }

func (d *shellDriver) do(effect driver.Effect) {
	switch e := effect.(type) {
	case driver.Write:
		d.write(e)
	case driver.Reply:
		d.writeOwn(e)
	case driver.Offer:
		d.offer(e.Job)
	case driver.Deliver:
		d.write(d.own.Fetched())
	case driver.Withdraw:
		d.own.Withdraw()
		d.stopHiding(true)
	case driver.Begin:
		d.begin(e)
	case driver.Signal:
		if e.Kind == job.Ended {
			e.Colors = colorsOf(d.capture)
			d.forgetJob()
		}
		d.emit(job.Signal(e))
	case driver.ExpectFacts:
		d.expectFacts()
	case driver.Facts:
		d.setFacts(e)
	case driver.Restore:
		d.screen.Restore(screen.Modes(e))
	case driver.HandOver:
		p, _ := peer.Recognise(d.host.Profiles(), e)
		d.guest = d.newPeerDriver(d.Terminal, p.ByHand())
	case driver.TakeBack:
		guest, status := d.guest, int(e)
		d.guest, d.due = nil, time.Time{}
		guest.exit(&status, fmt.Sprintf("The program exited with status %d.", status))
	case driver.Restart:
		d.restartDue = true
	}
}

func (d *shellDriver) offer(j shell.Job) {
	keys, err := d.own.Offer(j)
	if err != nil {
		d.tell(driver.NotOffered{Err: err})
		return
	}
	if d.own.Echoes() {
		d.hider = &echoHider{}
	}
	d.write(keys)
}

func (d *shellDriver) begin(b driver.Begin) {
	if b.Command != "" {
		d.own.Withdraw()
		d.stopHiding(false)
	}
	d.markStart(b.Job)
	if b.Command != "" && d.own.Echoes() {
		d.showCommand(b.Command)
	}
	if b.Command != "" {
		d.screen.NameCommand(b.Command)
	}
	d.capture = d.screen.Capture(job.MaxOutput)
}

func (d *shellDriver) forgetJob() {
	if d.unwatch != nil {
		d.unwatch()
	}
	if d.capture != nil {
		d.capture.Stop()
	}
	d.job, d.ctx, d.unwatch, d.capture = 0, nil, nil, nil
}

func (d *shellDriver) event(ev screen.Event) {
	switch {
	case ev.Kind == screen.OSC && ev.Code == shell.MarkCode && d.own != nil:
		marked := driver.Marked{Mark: d.own.Mark(ev.Data)}
		if marked.Kind == shell.Prompt && marked.Host == "" {
			d.own.Forget()
			if facts, ok := d.own.Facts(); ok {
				marked.Facts = &facts
			}
		}
		d.noteConnection(marked.Mark, marked.Facts)
		d.tell(marked)
		return
	case d.guest != nil:
	case ev.Code == peer.StatusCode && ev.Data != peer.StatusQuery,
		!d.paste && d.screen.Modes().BracketedPaste: // an AI CLI may give its state in the batch that it starts with
		d.tell(driver.Announced{})
	}
	if d.guest != nil {
		d.guest.event(ev)
	}
}

func (d *shellDriver) output() {
	if d.paste = d.screen.Modes().BracketedPaste; d.guest == nil {
		d.tell(driver.Printed{})
	}
	if d.guest != nil {
		d.guest.output()
	}
}

func (d *shellDriver) order(ctx context.Context, o job.Order) error {
	err := d.step(driver.Ordered(o))
	var info roster.Tab
	if d.machine.Describe(&info); err == nil && info.Job == o.Job {
		d.job, d.ctx, d.unwatch = o.Job, ctx, d.onCancel(ctx, o.Job)
	}
	return err
}

func (d *shellDriver) alarm() {
	d.due = time.Time{}
	d.tell(driver.Alarm{})
}

func (d *shellDriver) cancel(id job.ID)        { d.tell(driver.Cancelled(id)) }
func (d *shellDriver) press(keys []byte) error { return d.step(driver.Pressed(keys)) }
func (d *shellDriver) interrupt()              { d.tell(driver.Interrupted{}) }
func (d *shellDriver) input(keys []byte)       { d.tell(driver.Typed(keys)) }
func (d *shellDriver) reply(p []byte)          { d.tell(driver.Replied(p)) }
func (d *shellDriver) report(p []byte)         { d.tell(driver.Reported(p)) }
func (d *shellDriver) done(summary string)     { d.tell(driver.Done(summary)) }

func (d *shellDriver) exit(code *int, why string) {
	if d.guest != nil {
		d.guest.exit(code, why)
	}
	if code != nil && d.disconnected(*code) && d.own.Name == "" {
		d.restartDue = true
	}
	d.tell(driver.Exited{Code: code, Why: why})
}

func (d *shellDriver) describe(info *roster.Tab) {
	if d.machine.Describe(info); d.guest != nil {
		d.guest.describe(info)
	}
}
