package guide

import (
	"cmp"
	"fmt"
	"strings"

	"agentzero/agent/goal"
	"agentzero/agent/prompt"
	"agentzero/agent/tools"
)

// requestTokens bounds the goal where it is said again.
const requestTokens = 160

func (r *round) answerOnly() {
	r.Answer, r.Task = true, "All is done. Tell the user in one sentence what was done"
	if r.Goal.Asks || r.Goal.Kind == goal.Unclear {
		r.Task = "Answer the user from the results above, with their exact names and figures"
		if n := len(r.Ledger.Deeds); n > 0 && r.Ledger.Deeds[n-1].Name == tools.QueryTables && r.Ledger.Deeds[n-1].OK() && len(r.Goal.Steps) == 1 {
			r.Task = strings.Replace(r.Task, "results above, with their", "last result above, with its", 1)
		}
	}
	r.say(r.Goal.Step)
}

func (r *round) giveUp(why string) {
	r.Cannot, r.Task = true, strings.TrimSpace(why+" Tell the user why this could not be done")
	r.say(r.Step)
}

func (r *round) say(s goal.Step) {
	if r.Goal.Korean() {
		r.Task += ", in Korean"
	}
	r.Task += ".\nRequest: " + prompt.Clip(s.Text, requestTokens)
}

// request is the step in the user's own words. A later step may lean on what the earlier ones say.
func (r *round) request() string {
	text := cmp.Or(r.Step.Original, r.Step.Text)
	if before, _, found := strings.Cut(r.Goal.Text, text); found && r.Ledger.At > 0 {
		return fmt.Sprintf("%s\nThat much is done. What is left: %s", prompt.Clip(before, requestTokens), strings.TrimPrefix(text, "and "))
	}
	return text
}

func (r *round) task() (task string) {
	if unused := r.Ledger.Unused(); r.altered() && len(unused) > 0 && r.Step.Kind == goal.Change {
		task = fmt.Sprintf("Nothing has been done about %s yet.\n", strings.Join(unused, " or "))
	}
	if r.Found.Left != "" {
		task += r.Found.Left + "\n"
	}
	if r.Answer && r.Goal.Korean() {
		task += "An answer must be in Korean.\n"
	}
	switch steps := len(r.Goal.Steps); {
	case steps == 1 || r.Answer && r.onlyQuestionsLeft():
		return task + "Request: " + prompt.Clip(r.Goal.Text, requestTokens)
	default:
		return fmt.Sprintf("%sNow do only step %d of %d: %s", task, r.Ledger.At+1, steps, strings.TrimPrefix(strings.TrimPrefix(r.Step.Text, "and "), "then "))
	}
}
