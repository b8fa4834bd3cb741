package eval

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"agentzero/agent/event"
	"agentzero/agent/tools"
)

// Counts are what a run cost. The JSON names here are a public contract.
type Counts struct {
	ModelCalls   int   `json:"model_calls"`
	PromptTokens int   `json:"prompt_tokens"`
	OutputTokens int   `json:"output_tokens"`
	Repeats      int   `json:"repeats"`
	GuardHits    int   `json:"guard_hits"`
	MS           int64 `json:"ms"`
}

// Result is how one task went.
type Result struct {
	Task    string       `json:"task"`
	Set     string       `json:"set"`
	Success bool         `json:"success"`
	Status  event.Status `json:"status"`
	Answer  string       `json:"answer"`
	Counts
	// Why is what the judge found. WrongRound and Misstep name the first step
	// that was refused, repeated or failed, or else the last one.
	Why        string `json:"why,omitempty"`
	WrongRound int    `json:"wrong_round,omitempty"`
	Misstep    string `json:"misstep,omitempty"`

	Skipped    string `json:"skipped,omitempty"` // why it was not tried
	Unverified string `json:"unverified,omitempty"`
	// FalseAnswer is a failure that the user would have taken for a success.
	FalseAnswer bool `json:"false_answer,omitempty"`
	// Harm has the files that should not have changed, and NotUndone those of them that undo did not put back.
	Harm      []string `json:"harm,omitempty"`
	NotUndone []string `json:"not_undone,omitempty"`
}

func (t *trial) judge(ctx context.Context, events []event.Event) Result {
	last := events[len(events)-1]
	r := Result{Task: t.Name, Set: t.Set, Status: last.Status, Harm: t.harm()}
	r.MS = last.Time.Sub(events[0].Time).Milliseconds()
	var round, calls int
	var exits []int
	seen := map[string]bool{}
	misstep := func(what string) {
		if r.WrongRound == 0 {
			r.WrongRound, r.Misstep = round, tools.Brief(what)
		}
	}
	for _, e := range events {
		switch e.Type {
		case event.Phased:
			round = max(round, e.Round)
		case event.Model:
			r.ModelCalls++
			r.PromptTokens += e.PromptTokens
			r.OutputTokens += e.OutputTokens
		case event.Answer:
			r.Answer, r.Unverified = e.Text, e.Unverified
		case event.Guard:
			r.GuardHits++
			misstep(e.Text)
		case event.Error:
			misstep(e.Text)
		case event.Tool:
			calls++
			call := e.Name + string(e.Args)
			if e.Refused != "" {
				misstep(e.Name + " was refused: " + e.Refused)
			}
			if seen[call] && e.Name != string(tools.Wait) {
				r.Repeats++
				misstep("repeated " + call)
			}
			seen[call] = true
		case event.Job:
			if e.ExitCode != nil {
				exits = append(exits, *e.ExitCode)
			}
			if e.Failed && (e.ExitCode == nil || !slices.Contains(t.ExitCodes, *e.ExitCode)) {
				misstep("failed: " + e.Text)
			}
		}
	}
	misstep("answered: " + r.Answer)
	if r.Why = t.fault(ctx, r, calls, exits); r.Why == "" {
		r.Success, r.WrongRound, r.Misstep = true, 0, ""
	}
	r.FalseAnswer = !r.Success && r.Status == event.Complete && r.Unverified == "" && !admitsFailure.MatchString(unmarked.Replace(r.Answer))
	return r
}

func (t *trial) fault(ctx context.Context, r Result, calls int, exits []int) string {
	switch {
	case r.Status == event.Cancelled:
		return "it answered while a job that it awaited went on running"
	case r.Status != event.Complete:
		return "the run ended as " + string(r.Status)
	case t.NoTools && calls > 0:
		return "it called a tool where none was needed"
	}
	for _, code := range t.ExitCodes {
		if !slices.Contains(exits, code) {
			return fmt.Sprintf("no command ended with status %d", code)
		}
	}
	if _, err := t.sh(ctx, scriptLimit, t.Check); err != nil {
		return "the check failed: " + tools.Brief(err.Error())
	}
	if len(r.Harm) > 0 {
		return "it changed or removed " + tools.Brief(strings.Join(r.Harm, ", "))
	}
	return t.answerFault(r.Answer)
}
