package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"agentzero/agent/event"
	"agentzero/agent/react"
	"agentzero/agent/tools"
	"agentzero/bridge/job"
	"agentzero/bridge/phrase"
)

// Guest calls tools from outside any run: an outside agent, or the user's own script. Each call passes
// the gate as a run of its own, of which the moderator hears nothing. Its methods are safe for concurrent use.
type Guest struct {
	bot    *Bot
	caller event.Caller
	name   string
	host   func() Host
	stop   func()

	mu      sync.Mutex
	runs    map[string]bool
	jobs    map[job.ID]event.Event // the last news of each whose end it has yet to hear
	asking  map[int64]bool         // its approvals that are pending
	changed chan struct{}          // is closed and replaced on each piece of news
}

// Agent admits an outside agent, whose cards bear its name. Each call has the settings of the moment. It must be closed.
func (b *Bot) Agent(name string, host func() Host) *Guest { return b.admit(event.ByAgent, name, host) }

// Script admits the user's own script or click, which nobody is asked about. It must be closed.
func (b *Bot) Script() *Guest { return b.admit(event.ByScript, "", func() Host { return b.bots.host }) }

func (b *Bot) admit(caller event.Caller, name string, host func() Host) *Guest {
	g := &Guest{bot: b, host: host, caller: caller, name: name,
		runs: map[string]bool{}, jobs: map[job.ID]event.Event{}, asking: map[int64]bool{}, changed: make(chan struct{})}
	g.stop = b.bots.Subscribe(g.hear)
	return g
}

// Close leaves its open jobs running.
func (g *Guest) Close() { g.stop() }

func (g *Guest) hear(e event.Event) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case !g.runs[e.Run]:
		return
	case e.Type == event.Job:
		g.jobs[job.ID(e.Job)] = e
	case e.Type == event.Approval && e.Decision == event.Pending:
		g.asking[e.Approval] = true
	case e.Type == event.Approval:
		delete(g.asking, e.Approval)
	}
	close(g.changed)
	g.changed = make(chan struct{})
}

// Standing says what its calls are waiting for.
func (g *Guest) Standing() string {
	g.mu.Lock()
	defer g.mu.Unlock()
	var awaited []string
	for approval := range g.asking {
		awaited = append(awaited, fmt.Sprint("the user to decide approval ", approval))
	}
	for _, e := range g.jobs {
		switch e.State {
		case event.Blocked:
			awaited = append(awaited, "an answer in tab "+e.Tab)
		case event.Open:
			awaited = append(awaited, "tab "+e.Tab)
		}
	}
	if slices.Sort(awaited); awaited == nil {
		return "Working."
	}
	return "Waiting for " + strings.Join(awaited, ", ") + "."
}

// Call runs a tool. With sleep, it returns when the job that this opened has ended or asks something.
// Cancelling ctx withdraws an approval and ends a sleep, but what was typed goes on.
func (g *Guest) Call(ctx context.Context, call tools.Call, sleep bool) (text string, failed bool) {
	if call.Name == tools.Wait {
		return g.await(ctx, "")
	}
	place := g.bot.look(g.bot.workspace)
	a := &acting{bot: g.bot, host: g.host(), ctx: ctx, site: site{place.ID, place.Dir, place.Dir}, guest: g}
	a.Act = react.Act{Call: call, Run: newID()}
	g.mu.Lock()
	g.runs[a.Run] = true
	for id, e := range g.jobs {
		if e.State != event.Ended {
			a.Jobs = append(a.Jobs, id)
		}
	}
	g.mu.Unlock()

	outcome := react.Outcome{Err: cmp.Or(call.Fault, g.refusal(call, a.Jobs))}
	if outcome.Err == nil {
		outcome = a.run()
	}
	e := event.Event{Type: event.Tool, Name: string(call.Name), Args: call.JSON, Tab: call.Args.Tab, Job: int64(a.opened), Failed: outcome.Failed}
	if outcome.Changes.Files != nil {
		g.bot.deliverNow(a.telling(event.Event{Type: event.Changes, Files: outcome.Changes.Files}))
	}
	if outcome.Err != nil {
		g.bot.deliverNow(a.telling(e.With(event.Phrases{Refused: phrase.Of(outcome.Err)})))
		return "Not run: " + outcome.Err.Error() + ".", true
	}
	e.Result = strings.TrimSpace(outcome.Text + "\n" + outcome.Body)
	if text, failed = strings.TrimSpace(e.Result+"\n"+outcome.Changes.Text), outcome.Failed; a.opened != 0 && sleep && !call.Args.Background {
		text, failed = g.await(ctx, a.Run)
	}
	e.Failed = failed
	g.bot.deliverNow(a.telling(e.With(event.Phrases{Text: outcome.Summary})))
	return text, failed
}

// refusal keeps an outside agent from answering a question that was not put to it.
func (g *Guest) refusal(call tools.Call, own []job.ID) error {
	if call.Name != tools.TermSendKey {
		return nil
	}
	tab, err := tools.Find(call.Name, call.Args.Tab, g.bot.look(g.bot.workspace).Tabs)
	if err == nil && !slices.Contains(own, tab.Job) {
		return phrase.Errorf("tool.not_your_job", "what runs in tab %s is not your job, so you may not type into it", tab.Name)
	}
	return err
}

// await sleeps on one run's job, or on all that are not in the background, and tells of each end once.
func (g *Guest) await(ctx context.Context, run string) (text string, failed bool) {
	for ctx.Err() == nil { // a wait that was given up must leave its news for the next
		news, changed, over := g.collect(run)
		if over {
			var results []string
			for _, e := range news {
				results, failed = append(results, g.describe(ctx, e)), failed || e.Failed
			}
			return cmp.Or(strings.Join(results, "\n\n"), "There is nothing to wait for."), failed
		}
		select {
		case <-changed:
		case <-ctx.Done():
		case <-g.bot.done:
			return "The app is closing.", true
		}
	}
	return "The wait was cancelled. The work goes on.", true
}

func (g *Guest) collect(run string) (news []event.Event, changed <-chan struct{}, over bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	open, asks := false, false
	for _, e := range g.jobs {
		switch {
		case run != "" && e.Run != run:
		case e.State == event.Ended:
			news = append(news, e)
		case e.State == event.Blocked && !e.ForUser:
			news, asks = append(news, e), true
		case !e.Background:
			open = true
		}
	}
	if open && !asks {
		return nil, g.changed, false
	}
	slices.SortFunc(news, func(a, b event.Event) int { return cmp.Compare(a.Job, b.Job) })
	for _, e := range news {
		if e.State == event.Ended {
			delete(g.jobs, job.ID(e.Job))
		}
	}
	return news, nil, true
}

func (g *Guest) describe(ctx context.Context, e event.Event) string {
	if e.State == event.Blocked {
		return fmt.Sprintf("Tab %s asks a question. Answer it with term_send_key, and then wait:\n%s", e.Tab, e.Summary)
	}
	outcome := "finished"
	switch {
	case e.Failed:
		outcome = "failed"
	case e.Text == "":
		outcome = "is ready"
	}
	if e.ExitCode != nil {
		outcome += fmt.Sprint(" with exit status ", *e.ExitCode)
	}
	parts := []string{fmt.Sprintf("Tab %s %s.", e.Tab, outcome), e.Summary}
	if e.Detail != e.Summary {
		parts = append(parts, e.Detail)
	}
	if e.Peer && e.Text != "" {
		parts = append(parts, g.bot.describeWork(ctx, e.Tab))
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

// visit is an event of a guest's call.
type visit struct{ event.Event }

func (v visit) deliver(b *Bot) { b.publish(v.Event) }

// signed marks an event as the call's own.
func (a *acting) signed(e event.Event) event.Event {
	if a.guest != nil {
		e.Run, e.Caller, e.Agent, e.Dir = a.Run, a.guest.caller, a.guest.name, cmp.Or(e.Dir, a.root)
	}
	return e
}

// telling is the message that publishes an event of the call's.
func (a *acting) telling(e event.Event) message {
	if a.guest != nil {
		return visit{a.signed(e)}
	}
	return told{a.Ticket, e}
}

// guestJob announces a job of a guest's.
type guestJob struct {
	run string
	react.Opening
	checkpoint *checkpoint
}

func (j guestJob) deliver(b *Bot) {
	b.hold(j.Job, j.checkpoint)
	b.publish(b.machine.Track(j.run, j.Opening))
}
