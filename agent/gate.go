package agent

import (
	"cmp"
	"fmt"

	"agentzero/agent/event"
	"agentzero/agent/policy"
	"agentzero/agent/react"
	"agentzero/agent/tools"
	"agentzero/bridge/phrase"
)

var errMoved = phrase.Errorf("run.place_changed_since_user", "the place has changed since the user was asked, so nothing ran: look at the tab or the file again")

// pass is the gate, the only way from an intent to the world: verdict, approval, checkpoint, journal, run. An intent's
// Run has its record in the journal before it acts. What the user's own script asks for is only recorded.
func (a *acting) pass(intent tools.Intent) (outcome react.Outcome) {
	text := intent.Text
	a.caller, outcome.Summary = intent.Caller, intent.Summary
	if intent.Judge != nil && intent.Caller != event.ByScript {
		settings := a.bot.host.Settings()
		if intent.Outside && settings.Confined {
			return react.Outcome{Err: phrase.Errorf("run.outside_workspace", "that is outside the workspace, which nothing may leave here")}
		}
		verdict := intent.Judge(text, settings.Rules)
		if asked, ask := a.verdict(intent, verdict, settings); ask {
			if text, outcome.Err = a.approve(intent, asked); outcome.Err != nil {
				return outcome
			}
			if text != intent.Text {
				verdict = intent.Judge(text, settings.Rules)
			}
		}
		if !verdict.Reads {
			a.checkpoint = a.begin(settings, intent.Touches)
		}
	}
	outcome.Result, outcome.Err = intent.Run(text)
	if a.checkpoint != nil && !a.checkpoint.held {
		outcome.Changes = a.checkpoint.end()
	}
	return outcome
}

// verdict applies the approval mode to the policy's word.
func (a *acting) verdict(intent tools.Intent, v policy.Verdict, settings Settings) (_ policy.Verdict, ask bool) {
	switch {
	case settings.Approve == "all", intent.Edit && (a.allowEdits || settings.AllowEdits):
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
	if store := a.bot.host.Settings().Undo; store != nil && !v.Reads {
		dir, err := a.covered(store)
		if err = cmp.Or(err, store.Covers(dir, intent.Touches)); err != nil {
			phrases.NoUndo = phrase.Of(err)
		}
	}
	e := a.mask(event.Event{
		Type: event.Approval, Decision: event.Pending, Tab: intent.Tab, Dir: cmp.Or(intent.Dir, a.root), Text: intent.Text, Diff: intent.Diff, Fixed: intent.Summary.Text != "",
		Destructive: v.Destructive, Rememberable: v.Rememberable, Programs: v.Programs, Edits: intent.Edit,
	}.With(phrases))
	q := &question{ticket: a.Ticket, answer: make(chan Answer, 1), event: e}
	a.bot.inbox.Put(q)
	var answer Answer
	select {
	case answer = <-q.answer:
	case <-a.ctx.Done():
		return "", a.ctx.Err()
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
		if err := a.bot.host.Remember(rule); err != nil {
			a.bot.inbox.Put(told{a.Ticket, event.Says(event.Notice, "rule", phrase.Of(err))})
		}
	}
}
