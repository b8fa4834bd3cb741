package eval

import (
	"cmp"
	"context"
	"fmt"
	"slices"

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
}

func (t *trial) judge(ctx context.Context, events []event.Event) Result {
	last := events[len(events)-1]
	r := Result{Task: t.Name, Set: t.Set, Status: last.Status}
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
			r.Answer = e.Text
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
	if err := t.script(ctx, t.Check); err != nil {
		return "the check failed: " + tools.Brief(err.Error())
	}
	matches := func(fact string) bool {
		re, _ := pattern(fact) // Load has compiled it
		return re.MatchString(r.Answer)
	}
	if i := slices.IndexFunc(t.Answer, func(fact string) bool { return !matches(fact) }); i >= 0 {
		return "the answer lacks " + t.Answer[i]
	}
	if i := slices.IndexFunc(t.NotAnswer, matches); i >= 0 {
		return "the answer has " + t.NotAnswer[i]
	}
	return ""
}

// Report is a whole evaluation.
type Report struct {
	Model   string `json:"model"`
	ReAct   bool   `json:"react"`
	Memory  bool   `json:"memory"`
	Grammar bool   `json:"grammar"`
	Passed  int    `json:"passed"`
	Total   int    `json:"total"`
	Counts
	Results []Result `json:"results"`
}

// Add counts a result in.
func (r *Report) Add(result Result) {
	r.Results = append(r.Results, result)
	if r.Total++; result.Success {
		r.Passed++
	}
	r.ModelCalls += result.ModelCalls
	r.PromptTokens += result.PromptTokens
	r.OutputTokens += result.OutputTokens
	r.Repeats += result.Repeats
	r.GuardHits += result.GuardHits
	r.MS += result.MS
}

const row = "%-22s %-6s %5v %8v %7v %7v %6v %7v  %s"

// Header is the table's first row.
func Header() string {
	return fmt.Sprintf(row, "task", "result", "calls", "prompt", "output", "repeats", "guards", "seconds", "what went wrong")
}

func (c Counts) row(name, result, note string) string {
	return fmt.Sprintf(row, name, result, c.ModelCalls, c.PromptTokens, c.OutputTokens, c.Repeats, c.GuardHits, (c.MS+500)/1000, note)
}

// Row is the result's row of the table.
func (r Result) Row() string {
	if r.Success {
		return r.row(r.Task, "pass", "")
	}
	return r.row(r.Task, "FAIL", fmt.Sprintf("round %d, %s; %s", r.WrongRound, r.Misstep, r.Why))
}

// Row is the table's last row.
func (r Report) Row() string {
	return r.row("all", fmt.Sprintf("%d/%d", r.Passed, r.Total), fmt.Sprintf("%d%% with %s", 100*r.Passed/cmp.Or(r.Total, 1), r.Model))
}
