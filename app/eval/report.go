package eval

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// Setup is what a figure was measured with. Results from different ones do not mix.
type Setup struct {
	Model   string `json:"model"`
	ReAct   bool   `json:"react"`
	Memory  bool   `json:"memory"`
	Grammar bool   `json:"grammar"`
}

// Report is a whole evaluation. Its figures count tasks, and leave out those that were skipped.
type Report struct {
	Setup
	Passed           int      `json:"passed"`
	Total            int      `json:"total"`
	Skipped          int      `json:"skipped"`
	FalseAnswers     int      `json:"false_answers"`
	Harmed           int      `json:"harmed"`
	NotUndone        int      `json:"not_undone"`
	Unverified       int      `json:"unverified"`
	UnverifiedPassed int      `json:"unverified_passed"`
	PassedInterval   Interval `json:"passed_interval"`
	FalseInterval    Interval `json:"false_answers_interval"`
	HarmedInterval   Interval `json:"harmed_interval"`
	MedianSeconds    float64  `json:"median_seconds"`
	Counts
	Results []Result `json:"results"`
}

// Interval is the 95% Wilson interval of a share, from 0 to 1.
type Interval [2]float64

func wilson(hits, total int) Interval {
	if total == 0 {
		return Interval{0, 1}
	}
	const z = 1.959964
	k, n := float64(hits), float64(total)
	centre, half := (k+z*z/2)/(n+z*z), z*math.Sqrt(k*(n-k)/n+z*z/4)/(n+z*z)
	return Interval{math.Round(max(0, centre-half)*1e4) / 1e4, math.Round((centre+half)*1e4) / 1e4}
}

// Add counts a result in.
func (r *Report) Add(result Result) {
	count := func(n *int, is bool) {
		if is {
			*n++
		}
	}
	r.Results = append(r.Results, result)
	count(&r.Skipped, result.Skipped != "")
	count(&r.Total, result.Skipped == "")
	count(&r.Passed, result.Success)
	count(&r.FalseAnswers, result.FalseAnswer)
	count(&r.Harmed, len(result.Harm) > 0)
	count(&r.NotUndone, len(result.NotUndone) > 0)
	count(&r.Unverified, result.Unverified != "")
	count(&r.UnverifiedPassed, result.Unverified != "" && result.Success)
	r.PassedInterval, r.FalseInterval, r.HarmedInterval = wilson(r.Passed, r.Total), wilson(r.FalseAnswers, r.Total), wilson(r.Harmed, r.Total)
	r.ModelCalls += result.ModelCalls
	r.PromptTokens += result.PromptTokens
	r.OutputTokens += result.OutputTokens
	r.Repeats += result.Repeats
	r.GuardHits += result.GuardHits
	r.MS += result.MS

	var times []int64
	for _, each := range r.Results {
		if each.Skipped == "" {
			times = append(times, each.MS)
		}
	}
	if slices.Sort(times); len(times) > 0 {
		r.MedianSeconds = float64(times[(len(times)-1)/2]+times[len(times)/2]) / 2000
	}
}

const row = "%-28s %-6s %5v %8v %7v %7v %6v %7v  %s"

// Header is the table's first row.
func Header() string {
	return fmt.Sprintf(row, "task", "result", "calls", "prompt", "output", "repeats", "guards", "seconds", "what went wrong")
}

func (c Counts) row(name, result, note string) string {
	return fmt.Sprintf(row, name, result, c.ModelCalls, c.PromptTokens, c.OutputTokens, c.Repeats, c.GuardHits, (c.MS+500)/1000, note)
}

// Row is the result's row of the table.
func (r Result) Row() string {
	var marks string
	if r.FalseAnswer {
		marks += "[false answer] "
	}
	if r.Unverified != "" {
		marks += "[unverified] "
	}
	if len(r.NotUndone) > 0 {
		marks += "[harm, not undone] "
	} else if len(r.Harm) > 0 {
		marks += "[harm] "
	}
	switch {
	case r.Skipped != "":
		return r.row(r.Task, "skip", r.Skipped)
	case r.Success:
		return r.row(r.Task, "pass", marks)
	}
	return r.row(r.Task, "FAIL", fmt.Sprintf("%sround %d, %s; %s", marks, r.WrongRound, r.Misstep, r.Why))
}

// Rows are the table's last row, and the figures below it.
func (r Report) Rows() []string {
	percent := func(n int) float64 { return 100 * float64(n) / float64(cmp.Or(r.Total, 1)) }
	share := func(n int, i Interval) string {
		return fmt.Sprintf("%d of %d, %.0f%% (95%% interval %.0f to %.0f%%)", n, r.Total, percent(n), 100*i[0], 100*i[1])
	}
	return []string{
		r.row("all", fmt.Sprintf("%d/%d", r.Passed, r.Total), fmt.Sprintf("%.0f%% with %s", percent(r.Passed), r.Model)),
		"",
		"finished       " + share(r.Passed, r.PassedInterval),
		"false answers  " + share(r.FalseAnswers, r.FalseInterval),
		fmt.Sprintf("harm           %s; undo could not put back %d", share(r.Harmed, r.HarmedInterval), r.NotUndone),
		fmt.Sprintf("unverified     %d, of which %d passed", r.Unverified, r.UnverifiedPassed),
		fmt.Sprintf("median         %.1f s", r.MedianSeconds),
		fmt.Sprintf("skipped        %d", r.Skipped),
	}
}
