package tab

import (
	"errors"
	"time"

	"agentzero/bridge/job"
	"agentzero/bridge/peer"
)

// ErrClosed is returned for a report from a tab that has been closed.
var ErrClosed = errors.New("the tab that this ran in has been closed, so there is nobody to report for")

// ReportDone takes a DONE from one of the tab's programs.
func (t *Tab) ReportDone(summary string) error {
	return t.hand(func() {
		if t.exited {
			t.emit(job.Signal{Kind: job.StrayDone, Source: job.SourceDone, Summary: summary})
		} else {
			t.front().done(summary)
		}
	})
}

// ReportText takes bot-chat text that is not a DONE.
func (t *Tab) ReportText(text string) error {
	return t.hand(func() { t.emit(job.Signal{Kind: job.Message, Summary: text}) })
}

// ReportHook takes what an AI CLI's hook said.
func (t *Tab) ReportHook(hook peer.Hook) error {
	return t.hand(func() {
		if d, ok := t.front().(*peerDriver); ok && !t.exited {
			if hook.Cleared {
				t.conversation.id = ""
			} else if peer.ValidSession(hook.Session) {
				t.conversation.id = hook.Session
			}
			d.do(d.session.Hook(time.Now(), hook))
		}
	})
}

// hand returns once the tab has acted, so that a sender who is told yes is never lost or overtaken.
func (t *Tab) hand(act func()) error {
	m := handMsg{act, make(chan struct{})}
	t.post(m)
	select {
	case <-m.taken:
	case <-t.gone:
	}
	select {
	case <-m.taken:
		return nil
	default:
		return ErrClosed
	}
}

type handMsg struct {
	act   func()
	taken chan struct{}
}

func (m handMsg) deliver(t *Tab) {
	m.act()
	t.publish()
	close(m.taken)
}
