package tab

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"agentzero/bridge/job"
	"agentzero/bridge/peer"
	"agentzero/bridge/roster"
	"agentzero/bridge/screen"
)

// driver understands the program in a tab: a shell or a peer. It runs on the tab's
// goroutine, and acts through the tab's write, emit, setAlarm and markStart.
type driver interface {
	// order returns a refusal, or else owes exactly one Ended signal.
	order(ctx context.Context, o job.Order) error
	cancel(id job.ID)
	// press writes a tool's keys, or refuses them.
	press(keys []byte) error
	interrupt()
	// input is told of the user's keys, which are already on their way.
	input(keys []byte)
	event(ev screen.Event)
	// output follows each batch that reached the screen, so it must be cheap.
	output()
	alarm()
	// exit ends every open job. code is nil if the tab was closed, and why is a sentence.
	exit(code *int, why string)
	// describe fills in the state, after anything at all has happened.
	describe(info *roster.Tab)
}

// Run drives a tab that has been started, until it is closed and its programs have gone.
func (t *Tab) Run() {
	var io sync.WaitGroup
	out := newReader(t.pty)
	t.keys = newWriter(t.pty)
	io.Go(func() { out.run(t.ctx) })
	io.Go(func() { t.keys.run(t.ctx) })

	why := "The tab was closed."
	if fault := t.guard(func() { t.loop(out) }); fault != nil {
		why = fmt.Sprintf("The tab was closed after an internal error (%v).", fault)
		t.host.Crashed()
	}
	t.close()
	_ = t.guard(func() { t.finish(nil, why) })
	close(t.gone)
	t.timer.Stop()
	t.pty.Close()
	io.Wait()
	t.removeFiles()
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

func (t *Tab) loop(out *reader) {
	output := out.full
	var exit <-chan struct{} // it counts only after the last output
	for {
		t.publish()
		select {
		case batch, open := <-output:
			if !open {
				output, exit = nil, t.pty.Done()
				continue
			}
			t.lastOutput.Store(time.Now().UnixNano())
			t.feed(batch)
			out.free <- batch
			t.driver.output()
		case <-t.inbox.Ready():
			for _, m := range t.inbox.Take() {
				m.deliver(t)
			}
		case <-t.timer.C:
			t.driver.alarm()
		case <-exit:
			exit = nil
			code := t.pty.ExitCode()
			t.finish(&code, fmt.Sprintf("The tab's program exited with status %d.", code))
			t.show(fmt.Appendf(nil, "\x1b[m\r\n\x1b[2m[exited with status %d]\x1b[m", code))
		case <-t.ctx.Done():
			return
		}
	}
}

func (t *Tab) finish(code *int, why string) {
	if t.exited {
		return
	}
	defer t.publish()
	t.exited = true
	t.unhush(true)
	t.driver.exit(code, why)
	t.timer.Stop()
	t.log.Info().Str("name", t.Name()).Str("why", why).Msg("tab exited")
}

func (t *Tab) feed(p []byte) {
	for t.hush != nil && len(p) > 0 {
		p = t.feedHushed(p)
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
			t.reply([]byte(ev.Data))
		case screen.Bell:
			t.bells++
		case screen.Title:
			t.title = ev.Data
		case screen.OSC:
			// Every tab answers, since a CLI asks before it can be recognised.
			if ev.Code == peer.StatusCode && ev.Data == peer.StatusQuery {
				t.reply([]byte(peer.StatusReply))
			}
		}
		if !t.exited {
			t.driver.event(ev)
		}
	}
}

// write sends keys to the program, and never blocks.
func (t *Tab) write(keys []byte) { t.keys.put(keys) }

// reply is write for what a program asks for, which is dropped if it asks and never reads.
func (t *Tab) reply(p []byte) {
	if !t.exited && !t.keys.clogged() {
		t.write(p)
	}
}

// setAlarm has the driver's alarm called once, in place of any that was set before.
func (t *Tab) setAlarm(after time.Duration) { t.timer.Reset(after) }

// emit sends a signal, as soon as Info agrees with it.
func (t *Tab) emit(s job.Signal) {
	s.Tab, s.At = t.Name(), time.Now()
	t.outbox = append(t.outbox, s)
}

func (t *Tab) publish() {
	old := t.info.Load()
	info := roster.Tab{Profile: t.spec.Profile, Dir: t.dir, Title: t.title, Bells: t.bells, State: roster.Exited, Peer: old.Peer}
	if !t.exited {
		info.Peer, info.FullScreen = false, t.screen.Modes().AltScreen
		t.driver.describe(&info)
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
