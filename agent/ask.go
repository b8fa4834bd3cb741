package agent

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"time"

	"agentzero/agent/event"
	"agentzero/agent/folder"
	"agentzero/agent/guide"
	"agentzero/agent/llm"
	"agentzero/agent/prompt"
	"agentzero/agent/react"
	"agentzero/agent/team"
	"agentzero/agent/tools"
	"agentzero/bridge/phrase"
)

const (
	maxRetries   = 3
	firstBackOff = 500 * time.Millisecond
	longestRetry = 2 * time.Minute // a server that asks for more has refused
	maxSqueezes  = 3
	previewEvery = 50 * time.Millisecond
	emptyNudge   = "Your last reply was empty. Call a tool, or answer."
	cutNudge     = "Your last reply was too long and was cut off, so nothing in it was run. Reply in fewer words."
	brokenNudge  = "Your last reply could not be read, so nothing in it was run. Write one valid call, or answer."
	loopNudge    = "Your last reply repeated itself, so nothing in it was run. Write it once, and briefly."
)

// link is the run's connection to its model.
type link struct {
	provider llm.Provider
	info     llm.Info
	noTools  bool // the server has refused native tools, whatever it says of the model
	profiles []string
}

// asking is one round's call of the model, with its retries. It runs on a worker.
type asking struct {
	host Host
	bot  *Bot
	ctx  context.Context
	link
	site
	react.Ask
	scene      prompt.Scene
	settings   Settings
	allowEdits bool
	forced     bool // the grammar takes over for this round
	rewritten  bool // History is no longer the machine's
	seen       *folder.View
}

// replied brings back the link and the site with the reply, for the next round.
type replied struct {
	link
	site
	progress react.ReActProgress
}

func (r replied) deliver(b *Bot) {
	if b.machine.Current(r.progress.Ticket) {
		b.link, b.site, b.warmed, b.warmModel = r.link, r.site, time.Now(), b.settings.Model
		b.step(r.progress)
	}
}

func (b *Bot) ask(ask react.Ask) {
	a := &asking{bot: b, host: &b.host, ctx: b.ctx, link: b.link, site: b.site, Ask: ask, scene: b.scene(b.settings, b.site.place), settings: b.settings, allowEdits: b.allowEdits}
	b.spawn(func() {
		var reply react.Reply
		reply.Said, reply.Err = a.run()
		if reply.Context, reply.Led = a.info.Context, a.scene.Led; a.rewritten {
			reply.History = a.History
		}
		b.inbox.Put(replied{a.link, a.site, react.ReActProgress{Ticket: ask.Ticket, Payload: reply}})
	})
}

// run asks until it has calls or an answer. An unreadable reply gets one nudge, then the grammar, then an error.
func (a *asking) run() (prompt.Said, error) {
	var retries, squeezes, useless int
	var nudge string
	squeeze := false
	for {
		said, err := a.chat(nudge, squeeze)
		squeeze = false
		var passing *llm.TransientError
		switch {
		case err == nil:
			return said, nil
		case a.ctx.Err() != nil:
			return said, a.ctx.Err()
		case errors.Is(err, llm.ErrNoTools) && a.scene.Dialect == prompt.Native:
			a.noTools = true
			continue
		case errors.Is(err, llm.ErrContext) && squeezes < maxSqueezes:
			squeezes, squeeze = squeezes+1, true
			continue
		case errors.Is(err, prompt.ErrEmpty):
			nudge = emptyNudge
		case errors.Is(err, prompt.ErrCut):
			nudge = cutNudge
		case errors.Is(err, prompt.ErrLoop):
			nudge = loopNudge
		case errors.Is(err, prompt.ErrBroken), errors.Is(err, llm.ErrUnreadable):
			nudge = brokenNudge
		case errors.As(err, &passing) && retries < maxRetries && passing.After <= longestRetry:
			a.pause(err, max(passing.After, firstBackOff<<retries))
			retries++
			a.provider = nil // ours is started again if it has died
			continue
		default:
			return said, err
		}
		if useless++; useless > 2 && nudge == cutNudge {
			return said, phrase.Errorf("run.cut_again", "%w, also when it was asked again: ask for less, or raise reply_tokens", err)
		} else if useless > 2 {
			return said, phrase.Errorf("run.unreadable_again", "%w, also when it was asked again: retry, reword the goal or choose a larger model", err)
		}
		a.forced = useless == 2
		a.tell(event.Says(event.Guard, "reply", phrase.New("run.asking_again", "Asking again: %v.", err)))
	}
}

func (a *asking) tell(e event.Event) { a.bot.inbox.Put(told{a.Ticket, e}) }

func (a *asking) pause(cause error, wait time.Duration) {
	a.tell(event.Says(event.Notice, "retry", phrase.New("run.trying_again", "Trying again in %s: %v", wait, cause)))
	timer := time.NewTimer(wait)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-a.ctx.Done():
	}
}

// connect finds the model, once a run, and sets the scene for it.
func (a *asking) connect() error {
	if a.provider == nil {
		provider, err := a.host.Provider(a.ctx)
		if err != nil {
			return err
		}
		if a.info, err = provider.Describe(a.ctx); err != nil {
			return err
		}
		a.provider, a.profiles = provider, nil
		for _, p := range a.bot.stage.Installed() {
			a.profiles = append(a.profiles, p.Name)
		}
	}
	a.scene.Offer.Team = slices.ContainsFunc(a.History, func(t prompt.Turn) bool { return t.Kind == prompt.Goal && team.Names(t.Text, a.profiles) })
	native := a.info.Tools && !a.noTools && (a.settings.NoGrammar || a.settings.Calls == "native" ||
		a.settings.Calls != "grammar" && !betterLed.MatchString(a.info.Family+" "+a.info.Model))
	switch {
	case native && (!a.forced || a.settings.NoGrammar):
		a.scene.Dialect = prompt.Native
	case a.settings.NoGrammar:
		a.scene.Dialect = prompt.Plain
	default:
		a.scene.Dialect = prompt.Grammar
	}
	a.scene.Context, a.scene.Led = a.info.Context, !native && a.scene.Dialect == prompt.Grammar && !a.scene.NoMemory
	return nil
}

// betterLed matches the models that have native calls, but are too small and slow for a prompt with every tool in it.
var betterLed = regexp.MustCompile(`(?i)smollm`)

// chat gets the round's reply: the runtime's own, where the next step is mechanical, or else the model's.
func (a *asking) chat(nudge string, squeeze bool) (prompt.Said, error) {
	if err := a.connect(); err != nil {
		return prompt.Said{}, err
	}
	a.settle()
	a.look()
	menu, routine := a.routine()
	if !routine {
		if check, due := a.check(true); due {
			return check, nil
		}
		menu = a.menu()
	}
	if menu.Proposal != nil || menu.Report != "" {
		return prompt.Said{Text: menu.Report, Calls: menu.Proposal, Own: true, Cannot: menu.Cannot && menu.Report != ""}, nil
	}
	folded, err := a.scene.Fit(a.History, squeeze)
	if err != nil {
		return prompt.Said{}, err
	}
	if folded != nil {
		a.History, a.rewritten = folded, true
		a.tell(event.Says(event.Notice, "fold", phrase.New("run.older_results_folded_fit", "Older results were folded to fit the model's context.")))
	}
	reply, err := a.stream(a.scene.Request(a.History, a.Memory, menu, nudge), menu.Compose)
	if err != nil {
		return prompt.Said{}, err
	}
	if menu.Pick != nil {
		return menu.Pick.Read(reply)
	}
	if menu.Compose != nil {
		return menu.Compose.Read(reply)
	}
	said, err := a.scene.Read(reply)
	if err == nil && said.Calls == nil {
		if check, due := a.check(false); due {
			return check, nil
		}
	}
	return said, err
}

// check proposes the project's test or build: first thing to a model that is led, and to any other in place of its answer.
func (a *asking) check(first bool) (prompt.Said, bool) {
	m := a.Memory
	if first != a.scene.Led || a.scene.NoMemory || a.scene.Offer.NoWait || m.Interrupted || len(m.Open) > 0 || m.Round == m.MaxRounds {
		return prompt.Said{}, false
	}
	call, due := guide.Check(m.Ledger, a.looked, a.scene.Led)
	if free := (tools.Facts{Tabs: a.scene.Tabs}).TabsFor(tools.TermSend); due && len(free) > 0 {
		info, _ := a.focus()
		values := call.Values()
		values["tab"] = tools.JSON(free[max(slices.Index(free, info.Name), 0)])
		call = call.With(values)
	}
	return prompt.Said{Calls: a.scene.WithShell([]tools.Call{call}), Own: true}, due
}

func (a *asking) menu() prompt.Menu {
	facts := tools.Facts{Tabs: a.scene.Tabs, Profiles: a.profiles, Running: len(a.Memory.Open) > 0, Meeting: len(a.Memory.Meeting) > 0}
	switch {
	case a.scene.Led:
		facts.View, facts.Unasked = a.looked(), a.allowEdits || a.settings.AllowEdits || a.settings.Approve == "all"
		return guide.Menu(a.Memory, a.scene.Offer, facts)
	case a.scene.Dialect == prompt.Grammar:
		return prompt.Everything(a.Memory, a.scene.Offer, facts)
	}
	return prompt.Menu{}
}
