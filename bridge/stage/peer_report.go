package stage

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"agentzero/bridge/ipc"
	"agentzero/bridge/peer"
	"agentzero/bridge/roster"
	"agentzero/bridge/tab"
)

// sign gives the value by which a tab's programs say whose they are.
func (h *peerHost) sign(id roster.TabID) string {
	mac := hmac.New(sha256.New, []byte(h.secret))
	_, _ = fmt.Fprint(mac, id)
	return fmt.Sprintf("%d-%x", id, mac.Sum(nil)[:12])
}

// desk takes what arrives on the report socket to the tab that it belongs to.
type desk struct {
	stage   *Stage
	budgets ipc.Budgets
}

// Signed returns the open tab whose programs were given this id, or nil.
func (s *Stage) Signed(id string) *tab.Tab {
	t, _ := (&desk{stage: s}).sender(id)
	return t
}

// sender is the tab that a signed id stands for. It is nil if there is no id.
func (k *desk) sender(signed string) (*tab.Tab, error) {
	number, _, _ := strings.Cut(signed, "-")
	id, _ := strconv.Atoi(number)
	if signed == "" {
		return nil, nil
	} else if !hmac.Equal([]byte(signed), []byte(k.stage.peers.sign(roster.TabID(id)))) {
		return nil, fmt.Errorf("%w: its tab's id is not one that this AgentZero gave out", ipc.ErrNoTab)
	}
	if t := k.stage.members.Load().tab(roster.TabID(id)); t != nil {
		return t, nil
	}
	return nil, tab.ErrClosed
}

func (k *desk) Report(r ipc.Report) error {
	t, err := k.sender(r.Tab)
	if err != nil {
		return err
	}
	report, done := peer.ParseDone(r.Text, func(name string) bool { return k.stage.members.Load().named(name) != nil })
	if name := cmp.Or(r.From, report.Name); t == nil && name == "" {
		return fmt.Errorf("%w: this is not run in a tab, so say whose report it is with --from TAB", ipc.ErrNoTab)
	} else if t == nil {
		if t, err = k.stage.Tab(name); err != nil {
			return fmt.Errorf("%w: %w", ipc.ErrNoTab, err)
		}
	}
	if r.Probe {
		return nil
	} else if strings.TrimSpace(r.Text) == "" {
		return errors.New("there is no text to report")
	} else if err := k.budgets.Spend(int(t.ID()), r.Text); err != nil {
		return err
	} else if done {
		return t.ReportDone(report.Summary)
	}
	return t.ReportText(strings.TrimSpace(r.Text))
}

func (k *desk) Hook(h ipc.Hook) error {
	t, err := k.sender(h.Tab)
	if t == nil {
		return cmp.Or(err, ipc.ErrNoTab)
	}
	hook := peer.Hook{Message: h.Message, Prompt: h.Prompt, Background: h.Background, Session: h.Session, Cleared: h.Cleared}
	if h.State != "" {
		if err := hook.State.UnmarshalText([]byte(h.State)); err != nil {
			return err
		}
	}
	if err := k.budgets.Spend(int(t.ID()), h.Message); err != nil {
		return err
	}
	return t.ReportHook(hook)
}
