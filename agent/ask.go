package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"agentzero/agent/event"
	"agentzero/agent/llm"
	"agentzero/agent/prompt"
	"agentzero/agent/react"
	"agentzero/agent/secret"
)

const (
	maxRetries    = 3
	firstBackOff  = 500 * time.Millisecond
	longestRetry  = 2 * time.Minute // a server that asks for more has refused
	maxSqueezes   = 3
	previewEvery  = 50 * time.Millisecond
	warmFor       = 4 * time.Minute // Ollama unloads a model after five
	emptyNudge    = "Your last reply was empty. Call a tool, or answer."
	cutNudge      = "Your last reply was too long and was cut off, so nothing in it was run. Reply in fewer words."
	brokenNudge   = "Your last reply could not be read, so nothing in it was run. Write one valid call, or answer."
	unusableFault = "%w, also when it was asked again: retry, reword the goal or choose a larger model"
	cutFault      = "%w, also when it was asked again: ask for less, or raise reply_tokens"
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
	bot *Bot
	ctx context.Context
	link
	react.Ask
	scene     prompt.Scene
	noGrammar bool
	forced    bool // the grammar takes over for this round
	folded    []prompt.Turn
}

// replied brings back the link with the reply, for the next round.
type replied struct {
	link
	progress react.ReActProgress
}

func (r replied) deliver(b *Bot) {
	if b.machine.Current(r.progress.Ticket) {
		b.link, b.warmed, b.warmModel = r.link, time.Now(), b.settings.Model
		b.step(r.progress)
	}
}

func (b *Bot) ask(ask react.Ask) {
	a := &asking{bot: b, ctx: b.ctx, link: b.link, Ask: ask, scene: b.scene(b.settings, b.place), noGrammar: b.settings.NoGrammar}
	dir := b.look(b.place).Dir
	b.spawn(func() {
		a.scene.Files = glance(dir)
		if ask.Memory.ListsRecipes() {
			a.scene.Recipes = recipes(dir)
		}
		progress := a.run()
		progress.Ticket, progress.Folded, progress.Context = ask.Ticket, a.folded, a.info.Context
		b.inbox.Put(replied{a.link, progress})
	})
}

// run asks until it has calls or an answer. A useless reply gets one nudge, then the grammar, then an error.
func (a *asking) run() react.ReActProgress {
	var retries, squeezes, useless int
	var nudge string
	squeeze := false
	for {
		reply, err := a.chat(nudge, squeeze)
		squeeze = false
		var passing *llm.PassingError
		switch {
		case err == nil:
		case a.ctx.Err() != nil:
			return react.ReActProgress{Err: a.ctx.Err()}
		case errors.Is(err, llm.ErrNoTools) && a.scene.Dialect == prompt.Native:
			a.noTools = true
			continue
		case errors.Is(err, llm.ErrContext) && squeezes < maxSqueezes:
			squeezes, squeeze = squeezes+1, true
			continue
		case errors.As(err, &passing) && retries < maxRetries && passing.After <= longestRetry:
			a.pause(err, max(passing.After, firstBackOff<<retries))
			retries++
			a.provider = nil // ours is started again if it has died
			continue
		default:
			return react.ReActProgress{Err: err}
		}

		text, calls, err := a.scene.Read(reply)
		if err == nil {
			return react.ReActProgress{Text: text, Calls: calls}
		}
		fault := unusableFault
		switch nudge = emptyNudge; {
		case errors.Is(err, prompt.ErrCut):
			nudge, fault = cutNudge, cutFault
		case errors.Is(err, prompt.ErrBroken):
			nudge = brokenNudge
		}
		if useless++; useless > 2 {
			return react.ReActProgress{Err: fmt.Errorf(fault, err)}
		}
		a.forced = useless == 2
		a.tell(event.Event{Type: event.Guard, Name: "reply", Text: fmt.Sprintf("Asking again: %v.", err)})
	}
}

func (a *asking) tell(e event.Event) { a.bot.inbox.Put(told{a.Ticket, e}) }

func (a *asking) pause(cause error, wait time.Duration) {
	a.tell(event.Event{Type: event.Notice, Name: "retry", Text: fmt.Sprintf("Trying again in %s: %v", wait, cause)})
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
		provider, err := a.bot.host.Provider(a.ctx)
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
	a.scene.Context, a.scene.Profiles = a.info.Context, a.profiles
	switch {
	case a.info.Tools && !a.noTools && (!a.forced || a.noGrammar):
		a.scene.Dialect = prompt.Native
	case a.noGrammar:
		a.scene.Dialect = prompt.Plain
	default:
		a.scene.Dialect = prompt.Grammar
	}
	return nil
}

func (a *asking) chat(nudge string, squeeze bool) (llm.Reply, error) {
	if err := a.connect(); err != nil {
		return llm.Reply{}, err
	}
	folded, err := a.scene.Fit(a.History, squeeze)
	if err != nil {
		return llm.Reply{}, err
	}
	if folded != nil {
		a.History, a.folded = folded, folded
		a.tell(event.Event{Type: event.Notice, Name: "fold", Text: "Older results were folded to fit the model's context."})
	}
	req := a.scene.Request(a.History, a.Memory, nudge)
	if a.info.Remote {
		mask(req.Messages)
	}

	var words, reasoning strings.Builder
	var shown time.Time
	start := time.Now()
	reply, err := a.provider.Chat(a.ctx, req, func(d llm.Delta) {
		words.WriteString(d.Text)
		reasoning.WriteString(d.Reasoning)
		if time.Since(shown) < previewEvery {
			return
		}
		if text := strings.TrimSpace(reasoning.String() + "\n" + prompt.Preview(words.String())); text != "" {
			shown = time.Now()
			a.tell(event.Event{Type: event.Thinking, Text: text, Partial: true})
		}
	})
	if err != nil {
		return reply, err
	}
	a.tell(event.Event{
		Type: event.Model, PromptTokens: reply.PromptTokens, OutputTokens: reply.OutputTokens,
		MS: time.Since(start).Milliseconds(), PromptMS: reply.PromptTime.Milliseconds(), OutputMS: reply.OutputTime.Milliseconds(),
	})
	if text := strings.TrimSpace(reply.Reasoning); text != "" {
		a.tell(event.Event{Type: event.Thinking, Text: text})
	}
	return reply, nil
}

func mask(messages []llm.Message) {
	for i := range messages {
		messages[i].Text = secret.Mask(messages[i].Text)
		for j, call := range messages[i].Calls {
			messages[i].Calls[j].Args = []byte(secret.Mask(string(call.Args)))
		}
	}
}

type warmUp struct{}

// deliver leaves the request running when a goal comes: Ollama gives up loading a model whose client has left.
func (warmUp) deliver(b *Bot) {
	settings := b.host.Settings()
	if b.machine.Phase() != event.PhaseIdle || time.Since(b.warmed) < warmFor && settings.Model == b.warmModel {
		return
	}
	b.warmed, b.warmModel = time.Now(), settings.Model
	a := &asking{bot: b, ctx: b.ctx, scene: b.scene(settings, b.Workspace()), noGrammar: settings.NoGrammar}
	history := b.machine.History()
	b.spawn(func() {
		err := a.connect()
		if err == nil && !a.info.Remote {
			if folded, _ := a.scene.Fit(history, false); folded != nil {
				history = folded
			}
			_, err = a.provider.Chat(a.ctx, a.scene.Prefix(history), func(llm.Delta) {})
		}
		b.log.Info().Err(err).Msg("warm-up") // a run will meet the same fault, and show it
	})
}
