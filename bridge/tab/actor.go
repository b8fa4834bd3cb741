package tab

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"agentzero/bridge/job"
	"agentzero/bridge/peer"
	"agentzero/bridge/roster"
	"agentzero/bridge/screen"
)

// occupant understands the program in a tab: a shell or a peer. It runs on the tab's
// goroutine, and acts through the tab's write, emit, setAlarm and markStart.
type occupant interface {
	// order returns a refusal, or else owes exactly one Ended signal.
	order(ctx context.Context, o job.Order) error
	cancel(id job.ID)
	// press writes a tool's keys, or refuses them.
	press(keys []byte) error
	interrupt()
	// input writes the user's keys.
	input(keys []byte)
	// reply and report write the terminal's own bytes, or keep them back.
	reply(p []byte)
	report(p []byte)
	// done takes a DONE from one of the tab's programs.
	done(summary string)
	event(ev screen.Event)
	// output follows each batch that reached the screen, so it must be cheap.
	output()
	alarm()
	// exit ends every open job. code is nil if the tab was closed, and why is a sentence.
	exit(code *int, why string)
	// describe fills in the state, after anything at all has happened.
	describe(info *roster.Tab)
}

// front is who has the keyboard, which in a shell may be an AI CLI.
func (t *Tab) front() occupant {
	if d, ok := t.occupant.(*shellDriver); ok && d.guest != nil {
		return d.guest
	}
	return t.occupant
}

// Run drives a tab that has been started, until it is closed and its programs have gone.
func (t *Tab) Run() {
	why := "The tab was closed."
	if fault := t.guard(t.loop); fault != nil {
		why = fmt.Sprintf("The tab was closed after an internal error (%v).", fault)
		t.host.Crashed()
	}
	t.close()
	_ = t.guard(func() { t.finish(nil, why) })
	close(t.gone)
	t.timer.Stop()
	t.release()
	t.io.Wait()
	t.log.Info().Str("name", t.Name()).Msg("tab closed")
}

// guard turns a panic into an error, so that it costs one tab and not the app.
func (t *Tab) guard(work func()) (fault error) {
	defer func() {
		if r := recover(); r != nil {
			fault = fmt.Errorf("%v", r)
			t.log.Error().Err(fault).Bytes("stack", debug.Stack()).Msg("tab panicked")
		}
	}()
	work()
	return nil
}

func (t *Tab) loop() {
	for {
		t.publish()
		select {
		case batch, open := <-t.batches:
			if !open {
				t.batches, t.exit = nil, t.pty.Load().Done()
				continue
			}
			t.lastOutput.Store(time.Now().UnixNano())
			t.insistOnSize()
			t.feed(batch)
			t.noteOutput()
			t.out.free <- batch
			t.occupant.output()
		case <-t.inbox.Ready():
			for _, m := range t.inbox.Take() {
				m.deliver(t)
			}
		case <-t.timer.C:
			t.front().alarm()
		case <-t.exit:
			t.exit = nil
			code := t.pty.Load().ExitCode()
			t.finish(&code, fmt.Sprintf("The tab's program exited with status %d.", code))
		case <-t.ctx.Done():
			return
		}
	}
}

// finish is the end of the tab's program. code is nil if the tab was closed.
func (t *Tab) finish(code *int, why string) {
	if t.exited {
		return
	}
	defer t.publish()
	t.exited = true
	t.stopHiding(true)
	t.occupant.exit(code, why)
	t.timer.Stop()
	t.log.Info().Str("name", t.Name()).Str("why", why).Msg("tab exited")
	if code != nil {
		t.exitStatus = *code
		t.show(fmt.Appendf(nil, "\x1b[m\r\n\x1b[2m[exited with status %d]\x1b[m", *code))
	}
	if t.retryRefused(code); t.restartDue {
		t.restart()
	}
}

func (t *Tab) feed(p []byte) {
	for t.hider != nil && len(p) > 0 {
		p = t.feedHidden(p)
	}
	t.show(p)
}

// show puts bytes on the screen, and acts on each event as of that moment.
func (t *Tab) show(p []byte) {
	for len(p) > 0 {
		n, ev := t.screen.Feed(p)
		p = p[n:]
		switch ev.Kind {
		case screen.None:
			continue
		case screen.Reply:
			t.answer([]byte(ev.Data))
		case screen.Bell:
			t.bells++
		case screen.Title:
			t.title = ev.Data
		case screen.OSC:
			// Every tab answers, since a CLI asks before it can be recognised.
			if ev.Code == peer.StatusCode && ev.Data == peer.StatusQuery {
				t.answer([]byte(peer.StatusReply))
			}
		}
		if !t.exited {
			t.occupant.event(ev)
		}
	}
}

// write sends keys to the program, and never blocks.
func (t *Tab) write(keys []byte) { t.keys.put(keys) }

// answer replies to a query in the output.
func (t *Tab) answer(p []byte) {
	if !t.exited {
		t.front().reply(p)
	}
}

// writeOwn is write for the terminal's own bytes, which are dropped if the program never reads.
func (t *Tab) writeOwn(p []byte) {
	if !t.keys.clogged() {
		t.write(p)
	}
}

// setAlarm has the occupant's alarm called once, in place of any that was set before.
func (t *Tab) setAlarm(after time.Duration) { t.timer.Reset(after) }

// emit sends a signal, as soon as Info agrees with it.
func (t *Tab) emit(s job.Signal) {
	s.Tab, s.Workspace, s.At = t.Name(), int(t.Workspace()), time.Now()
	t.outbox = append(t.outbox, s)
}

func (t *Tab) publish() {
	old := t.info.Load()
	info := roster.Tab{Profile: t.spec.Profile, Dir: t.dir, Title: t.title, Bells: t.bells, State: roster.Exited, Peer: old.Peer, Session: t.conversation.id}
	if t.exited {
		info.ExitStatus = t.exitStatus
	} else {
		info.Peer, info.FullScreen = false, t.screen.Modes().AltScreen
		t.occupant.describe(&info)
	}
	if info != *old {
		changed := info
		t.info.Store(&changed)
		t.host.Changed()
	}
	for _, s := range t.outbox {
		t.host.Signal(s)
		line := t.log.Info().Str("kind", s.Kind.String()).Int64("job", int64(s.Job)).Str("tab", s.Tab)
		if s.ExitCode != nil {
			line.Int("exit_code", *s.ExitCode)
		}
		line.Str("source", string(s.Source)).Dur("duration", s.Duration).Int("bytes", len(s.Summary)).Msg("tab signal")
	}
	t.outbox = nil
}
