package agent

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"agentzero/agent/react"
	"agentzero/agent/secret"
	"agentzero/agent/tools"
	"agentzero/bridge/job"
	"agentzero/bridge/roster"
)

// alarm goes off when a wait may have timed out. Signs of life are looked up
// then, so that output costs the bot nothing while it sleeps.
type alarm struct {
	react.Arm
	start time.Time
}

func (b *Bot) arm(a alarm, after time.Duration) {
	stopTimer(b.timeout)
	b.timeout = time.AfterFunc(after, func() { b.inbox.Put(a) })
}

func (a alarm) deliver(b *Bot) {
	if !b.machine.Current(a.Ticket) {
		return
	}
	tabs := slices.DeleteFunc(slices.Clone(b.look(b.site.place).Tabs), func(t roster.Tab) bool {
		return !slices.Contains(a.Jobs, t.Job) && !slices.Contains(a.Tabs, t.Name)
	})
	now := time.Now()
	deadline, held := a.Deadline(a.start, now, tabs, b.settings.Unattended)
	if held {
		a.start = now
	}
	if deadline.After(now) {
		b.arm(a, deadline.Sub(now))
		return
	}
	var shown []string
	for _, info := range tabs {
		if tab, err := b.stage.Tab(info.Name); err == nil {
			shown = append(shown, fmt.Sprintf("Tab %s (%s):\n%s", info.Name, tools.Standing(info), secret.In(b.dir).Mask(tab.Screen().Tail(tools.ScreenLines))))
		}
	}
	b.step(react.CompletionSignal{Cause: react.Timeout, Ticket: a.Ticket, Signal: job.Signal{
		Summary: strings.Join(shown, "\n"), Duration: now.Sub(a.start),
	}})
}

func stopTimer(t *time.Timer) {
	if t != nil {
		t.Stop()
	}
}
