package agent

import (
	"cmp"
	"fmt"
	"slices"

	"agentzero/agent/event"
	"agentzero/agent/policy"
	"agentzero/agent/react"
	"agentzero/agent/tools"
	"agentzero/bridge/phrase"
	"agentzero/bridge/stage"
)

var errMoved = phrase.Errorf("run.place_changed_since_user", "the place has changed since the user was asked, so nothing ran: look at the tab or the file again")

// pass is the gate, the only way from an intent to the world: verdict, approval, checkpoint, journal, run. An intent's
// Run has its record in the journal before it acts. What the user's own script asks for is not asked about.
func (a *acting) pass(intent tools.Intent) (outcome react.Outcome) {
	text := intent.Text
	if a.guest != nil {
		intent.Caller = a.guest.caller
	}
	a.caller, a.checkpoint, outcome.Summary = intent.Caller, nil, intent.Summary
	if intent.Judge != nil {
		settings := a.host.Settings()
		if intent.Outside && settings.Confined {
			return react.Outcome{Err: phrase.Errorf("run.outside_workspace", "that is outside the workspace, which nothing may leave here")}
		}
		verdict := intent.Judge(text, settings.Rules)
		if asked, ask := a.verdict(intent, verdict, settings); ask && intent.Caller != event.ByScript {
			if text, outcome.Err = a.approve(intent, asked); outcome.Err != nil {
				return outcome
			}
			if text != intent.Text {
				verdict = intent.Judge(text, settings.Rules)
			}
		}
		if !verdict.Reads {
			a.checkpoint = a.begin(settings, intent)
		}
	}
	if outcome.Result, outcome.Err = intent.Run(text); outcome.Said.Text != "" {
		outcome.Summary = outcome.Said
	}
	if a.checkpoint != nil && !a.checkpoint.held {
		outcome.Changes = a.checkpoint.end()
	}
	return outcome
}

// verdict applies the approval mode to the policy's word.
func (a *acting) verdict(intent tools.Intent, v policy.Verdict, settings Settings) (_ policy.Verdict, ask bool) {
	switch {
	case settings.Approve == "all", intent.Edit && (a.allowEdits || settings.AllowEdits), intent.OnceARun && slices.Contains(a.checks, intent.Text):
		return v, false
	case settings.Approve != "safe":
		v.Rememberable, v.Programs = false, nil // no rule would be heeded
		if !v.Ask {
			v.Ask, v.Reason = true, phrase.New("run.your_settings_ask_about", "Your settings ask about everything.")
		}
	}
	return v, v.Ask
}

// approve returns the text to run, which the user may have edited. Their yes holds only for the place that they saw.
func (a *acting) approve(intent tools.Intent, v policy.Verdict) (string, error) {
	place := func() string { return "" }
	if intent.Destination != nil {
		place = intent.Destination
	}
	before := place()
	phrases := event.Phrases{Text: intent.Summary, Reason: v.Reason}
	if store := a.host.Settings().Undo; store != nil && !v.Reads && !intent.Elsewhere {
		dir, err := a.covered(store, intent)
		if err = cmp.Or(err, store.Covers(dir, intent.Touches)); err != nil {
			phrases.NoUndo = phrase.Of(err)
		}
	}
	e := a.mask(event.Event{
		Type: event.Approval, Decision: event.Pending, Tab: intent.Tab, Dir: cmp.Or(intent.Dir, a.root), Text: intent.Text, Diff: intent.Diff, Fixed: intent.Summary.Text != "",
		Destructive: v.Destructive, Rememberable: v.Rememberable, Programs: v.Programs, Edits: intent.Edit,
	}.With(phrases))
	q := &question{ticket: a.Ticket, answer: make(chan Answer, 1), event: a.signed(e)}
	a.bot.inbox.Put(q)
	var answer Answer
	select {
	case answer = <-q.answer:
	case <-a.ctx.Done():
		a.bot.inbox.Put(withdrawal{q})
		return "", a.ctx.Err()
	case <-a.bot.done:
		return "", stage.ErrClosed
	}
	switch {
	case answer.Nobody:
		return "", react.BarredError{Why: phrase.Errorf("run.needs_approval_no_terminal", "it needs approval, and there is no terminal to ask on. To allow it, pass %s", flagFor(e))}
	case answer.reason != "":
		return "", phrase.Errorf("run.saying", "%w, saying: %s", react.ErrDenied, answer.reason)
	case !answer.Run:
		return "", react.ErrDenied
	case place() != before:
		return "", errMoved
	}
	a.remember(intent, v, answer)
	return answer.Text, nil
}

// flagFor is the narrowest flag that would have let a step run.
func flagFor(e event.Event) (flags string) {
	if e.Edits {
		return "--allow edits, or --approve all"
	}
	for _, program := range e.Programs {
		flags += fmt.Sprintf("--allow %q ", program)
	}
	if flags != "" {
		return flags + "or --approve all"
	}
	return "--approve all"
}

func (a *acting) remember(intent tools.Intent, v policy.Verdict, answer Answer) {
	if intent.OnceARun {
		a.allowCheck(answer.Text)
	}
	var rules []policy.Rule
	if answer.Always && v.Rememberable {
		rules = intent.Rules(answer.Text)
	}
	for _, program := range v.Programs {
		if answer.Programs {
			rules = append(rules, policy.Rule{Dir: intent.Dir, Kind: policy.Program, Command: program})
		}
	}
	for _, rule := range rules {
		if err := a.host.Remember(rule); err != nil {
			a.bot.inbox.Put(a.telling(event.Says(event.Notice, "rule", phrase.Of(err))))
		}
	}
}

// allowCheck keeps the user from being asked about one check for each trial.
func (a *acting) allowCheck(command string) {
	if a.guest == nil {
		a.bot.inbox.Put(allowedCheck{a.Ticket, command})
	}
}

type allowedCheck struct {
	ticket  int
	command string
}

func (c allowedCheck) deliver(b *Bot) {
	if b.machine.Current(c.ticket) {
		b.checks = append(slices.Clip(b.checks), c.command)
	}
}
