package tab

import (
	"bytes"
	"context"
	"time"

	"agentzero/bridge/job"
	"agentzero/bridge/peer"
	"agentzero/bridge/phrase"
	"agentzero/bridge/pty"
	"agentzero/bridge/roster"
	"agentzero/bridge/screen"
)

// keyGap keeps two Escs from being read as one Alt+Esc.
const keyGap = 150 * time.Millisecond

// peerDriver does the I/O of a peer.Session.
type peerDriver struct {
	tab     *Tab
	session *peer.Session
	unwatch map[job.ID]func() bool
}

func (t *Tab) newPeerDriver(terminal *pty.Terminal, p peer.Profile) *peerDriver {
	d := &peerDriver{tab: t, unwatch: map[job.ID]func() bool{}}
	prefix := p.Prefix(t.dir, t.host.Home)
	d.session = peer.NewSession(time.Now(), p, prefix, peer.Terminal{
		Screen: t.screen, Name: t.Name, Cooked: func() bool { return terminal.Line().Cooked },
		Reading: func() pty.Reading { r, _ := terminal.Reading(); return r },
	})
	d.alarm()
	return d
}

func (d *peerDriver) do(effects []peer.Effect) {
	t := d.tab
	for _, effect := range effects {
		switch e := effect.(type) {
		case peer.Write:
			t.write(e)
		case peer.Begin:
			t.markStart(job.ID(e.Job))
		case peer.End:
			d.unwatch[job.ID(e.Job)]()
			delete(d.unwatch, job.ID(e.Job))
			t.emit(job.Signal{
				Kind: job.Ended, Job: job.ID(e.Job), Source: job.Source(e.How),
				Summary: e.Summary, Why: e.Why, Detail: e.Detail, Failed: e.Failed, ExitCode: e.ExitCode, Duration: e.Took,
			})
		case peer.Block:
			t.emit(job.Signal{Kind: job.Blocked, Job: job.ID(e.Job), Summary: e.Question, ForUser: true})
		case peer.Resume:
			t.emit(job.Signal{Kind: job.Resumed, Job: job.ID(e.Job)})
		case peer.Stray:
			t.emit(job.Signal{Kind: job.StrayDone, Source: job.SourceDone, Summary: e.Summary})
		}
	}
	t.noteTurn(d.session.InTurn())
	if at := d.session.Deadline(); !at.IsZero() {
		t.setAlarm(time.Until(at))
	}
}

func (d *peerDriver) order(ctx context.Context, o job.Order) error {
	order := peer.Order{Job: int64(o.Job), Cancel: ctx.Done()}
	switch o.Kind {
	case job.Command:
		return phrase.Errorf("peer.tab_peer_not_shell", "tab %s is a peer, not a shell: prompt it with stage_send, or open a shell with stage_open", d.tab.Name())
	case job.Prompt:
		order.Text = o.Text
	case job.Ready:
	}
	effects, err := d.session.Send(time.Now(), order)
	if err == nil {
		d.unwatch[o.Job] = d.tab.onCancel(ctx, o.Job)
	}
	d.do(effects)
	return err
}

// press allows only the keys that stop or clear. Any other could make a CLI's own
// "!" command, change its permission mode, or answer a dialog that we do not know.
func (d *peerDriver) press(keys []byte) error {
	d.alarm()
	esc, _ := d.tab.screen.KeyBytes("esc")
	ctrlC, _ := d.tab.screen.KeyBytes("ctrl+c")
	switch name := d.tab.Name(); {
	case d.session.ForUser():
		return phrase.Errorf("peer.tab_blocked_question_only", "tab %s is blocked on a question that only the user may answer: tell the user, and wait", name)
	case d.session.Typing():
		return phrase.Errorf("peer.tab_holds_line_user", "tab %s holds a line that the user has not sent: wait for them", name)
	case !bytes.Equal(keys, esc) && !bytes.Equal(keys, ctrlC):
		return phrase.Errorf("peer.tab_peer", "tab %s is a peer, which takes only the keys esc and ctrl+c: give it text with stage_send", name)
	}
	d.tab.write(keys)
	d.session.Pressed()
	return nil
}

// interrupt leaves a peer at rest alone, where the same keys would open a menu.
func (d *peerDriver) interrupt() {
	if d.session.State() != peer.Working {
		return
	}
	for i, name := range d.session.InterruptKeys() {
		keys, _ := d.tab.screen.KeyBytes(name) // checked when the profile was loaded
		time.AfterFunc(time.Duration(i)*keyGap, func() { d.tab.Report(keys) })
	}
}

func (d *peerDriver) input(keys []byte) {
	d.tab.write(keys)
	d.do(d.session.Typed(time.Now(), keys))
}

func (d *peerDriver) event(ev screen.Event) {
	if ev.Kind != screen.OSC || ev.Code != peer.StatusCode {
		return
	}
	if status, ok := peer.ParseStatus(ev.Data); ok {
		if d.do(d.session.Status(time.Now(), status)); len(d.tab.outbox) > 0 {
			d.tab.publish() // the moderator need not wait for the rest of the batch
		}
	}
}

func (d *peerDriver) cancel(job.ID)       { d.alarm() }
func (d *peerDriver) output()             { d.do(d.session.Output(time.Now())) }
func (d *peerDriver) reply(p []byte)      { d.tab.writeOwn(p) }
func (d *peerDriver) report(p []byte)     { d.tab.writeOwn(p) }
func (d *peerDriver) done(summary string) { d.do(d.session.Report(time.Now(), summary)) }
func (d *peerDriver) alarm()              { d.do(d.session.Tick(time.Now())) }

func (d *peerDriver) exit(code *int, why string) { d.do(d.session.Exit(time.Now(), code, why)) }

func (d *peerDriver) describe(info *roster.Tab) {
	s := d.session
	info.Peer, info.Profile, info.Job, info.ForUser = true, s.Profile(), job.ID(s.Job()), s.ForUser()
	switch state := s.State(); {
	case state == peer.Unknown:
		info.State = roster.Starting
	case s.Typing() && !info.ForUser && (state != peer.Working || s.Guessing()):
		info.State = roster.Typing
	default:
		info.State = roster.State(state)
	}
}
