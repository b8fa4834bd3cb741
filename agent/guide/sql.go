package guide

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/ledger"
	"agentzero/agent/prompt"
	"agentzero/agent/recipe"
	"agentzero/agent/tools"
)

// query has the model write SQL for a step about tables, where no recipe fits, or the one that ran has left some of the step's words unused.
func (r *round) query(fitting bool) bool {
	s := r.Step
	queries := folder.Keep(r.tried, func(d ledger.Deed) bool { return d.Values()["sql"] != nil })
	if len(queries) > 1 || slices.ContainsFunc(queries, ledger.Deed.OK) || r.altered() || r.AboutGit(s) && len(r.NamedFiles(s)) == 0 {
		return false
	}
	sources := recipe.Tables(r.Facts)
	if len(sources) == 0 {
		return false
	}
	switch first := sources[0]; s.Kind {
	case goal.Question:
		plain := !fitting && r.calls() == len(queries) && (!r.Small(first.File) || len(s.Numbers) > 0 || s.Has(folder.Counting)) && !r.Goal.Has("why, reason, cause, explain, wrong, happen") && (!first.Log || s.Has(folder.Counting+", which"))
		if !plain && !slices.ContainsFunc(r.worked, r.Ledger.Partial) {
			return false
		}
	case goal.Change:
		summed := (s.Has("per, each, sum, average, total") || ledger.Ordering(s) != "" && !s.Orders("sort")) && slices.ContainsFunc(r.Absent(s), func(name string) bool { return path.Ext(name) == ".csv" })
		if fitting && !summed || len(r.NamedFiles(s)) == 0 && len(r.Settings(s)) > 0 || s.Orders("move, copy, rename, delete the file, pack, zip") {
			return false
		}
	default:
		return false
	}
	var text strings.Builder
	for _, source := range sources {
		text.WriteString(source.Schema(r.Goal.Text, r.Mask) + "\n")
	}
	ask := fmt.Sprintf("```sql\n%s```\nThe user asks: %s\n", text.String(), r.asked())
	for _, d := range queries {
		ask += fmt.Sprintf("\nThis did not work: %s\n%s\n", d.Values()["sql"], d.Output)
	}
	facts := r.Facts
	r.Choices, r.Compose = nil, &prompt.Composition{
		Text: r.Mask(ask) + "\nGive only one SQLite statement for that, in a code block.",
		Call: func(sql string) tools.Call { return recipe.Queried(facts, sources, sql) },
	}
	return true
}

// asked is the step, or the whole goal where all of it is one question.
func (r *round) asked() string {
	if r.Goal.Kind == goal.Question && len(r.Goal.Steps) == 1 {
		return prompt.Clip(r.Goal.Text, requestTokens)
	}
	return r.request()
}
