package bridge

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"agentzero/bridge/ipc"
	"agentzero/bridge/peer"
)

var errSenderClosed = errors.New("the tab that this ran in has been closed, so there is nobody to report for")

// sign gives the value by which a tab's programs say whose they are.
func (h *peerHost) sign(id TabID) string {
	mac := hmac.New(sha256.New, []byte(h.secret))
	_, _ = fmt.Fprint(mac, id)
	return fmt.Sprintf("%d-%x", id, mac.Sum(nil)[:12])
}

// desk takes what arrives on the report socket to the tab that it belongs to.
type desk struct {
	stage   *Stage
	budgets ipc.Budgets
}

// sender is the tab that a signed id stands for. It is nil if there is no id.
func (k *desk) sender(signed string) (*Tab, error) {
	number, _, _ := strings.Cut(signed, "-")
	id, _ := strconv.Atoi(number)
	if signed == "" {
		return nil, nil
	} else if !hmac.Equal([]byte(signed), []byte(k.stage.peers.sign(TabID(id)))) {
		return nil, fmt.Errorf("%w: its tab's id is not one that this AgentZero gave out", ipc.ErrNoTab)
	}
	if t := k.stage.roster.Load().tab(TabID(id)); t != nil {
		return t, nil
	}
	return nil, errSenderClosed
}

func (k *desk) Report(r ipc.Report) error {
	t, err := k.sender(r.Tab)
	if err != nil {
		return err
	}
	report, done := peer.ParseDone(r.Text, func(name string) bool { return k.stage.roster.Load().named(name) != nil })
	if name := cmp.Or(r.From, report.Name); t == nil && name == "" {
		return fmt.Errorf("%w: this is not run in a tab, so say whose report it is with --from TAB", ipc.ErrNoTab)
	} else if t == nil {
		if t, err = k.stage.Tab(name); err != nil {
			return fmt.Errorf("%w: %w", ipc.ErrNoTab, err)
		}
	}
	switch {
	case r.Probe:
		return nil
	case done:
		return k.hand(t, r.Text, func() { t.takeDone(report.Summary) })
	case strings.TrimSpace(r.Text) == "":
		return errors.New("there is no text to report")
	}
	return k.hand(t, r.Text, func() { t.emit(Signal{Kind: Message, Summary: strings.TrimSpace(r.Text)}) })
}

func (k *desk) Hook(h ipc.Hook) error {
	t, err := k.sender(h.Tab)
	if t == nil {
		return cmp.Or(err, ipc.ErrNoTab)
	}
	hook := peer.Hook{Message: h.Message, Prompt: h.Prompt, Background: h.Background}
	if h.State != "" {
		if err := hook.State.UnmarshalText([]byte(h.State)); err != nil {
			return err
		}
	}
	return k.hand(t, h.Message, func() {
		if d := t.peer(); d != nil {
			d.do(d.session.Hook(time.Now(), hook))
		}
	})
}

// hand returns once the tab has acted, so that a sender who is told yes is never lost or overtaken.
func (k *desk) hand(t *Tab, text string, act func()) error {
	if err := k.budgets.Spend(int(t.id), text); err != nil {
		return err
	}
	m := deskMsg{act, make(chan struct{})}
	t.post(m)
	select {
	case <-m.taken:
	case <-t.gone:
	}
	select {
	case <-m.taken:
		return nil
	default:
		return errSenderClosed
	}
}

type deskMsg struct {
	act   func()
	taken chan struct{}
}

func (m deskMsg) deliver(t *Tab) {
	m.act()
	t.publish()
	close(m.taken)
}

// peer returns the driver of the AI CLI that runs in the tab, if one does.
func (t *Tab) peer() *peerDriver {
	d := t.driver
	if shell, ok := d.(*shellDriver); ok {
		d = shell.guest
	}
	if p, ok := d.(*peerDriver); ok && !t.exited {
		return p
	}
	return nil
}

// takeDone ends the job that runs in the tab, which may be a shell's command.
func (t *Tab) takeDone(summary string) {
	if d := t.peer(); d != nil {
		d.do(d.session.Report(time.Now(), summary))
	} else if d, ok := t.driver.(*shellDriver); ok && d.job.started() && !d.job.Background {
		d.resume()
		d.end(Signal{Source: SourceDone, Summary: summary, Detail: d.job.stopCapture()})
	} else {
		t.emit(Signal{Kind: StrayDone, Source: SourceDone, Summary: summary})
	}
}
