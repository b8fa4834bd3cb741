package ledger

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/tools"
)

// incidental are the words of a question about a table that set no condition.
const incidental = "row record entry item request time total number exactly altogether overall got had made go went come came occur happen appear contain listed log logged " +
	"table sheet spreadsheet csv data column according amount figure decimal place two one were being been whole currently long often most hit client visitor response code ask during"

// koreanVerb matches the words that end a Korean sentence, or only ask.
var koreanVerb = regexp.MustCompile(`(?:줘|야|지|요|어|까|니|알려|있는|나온)$`)

// Partial reports whether a deed is a recipe's figure from a table, for a question that has words which neither the call nor its result accounts for.
func (l Ledger) Partial(d Deed) bool {
	step := l.Goal.Steps[min(d.step, len(l.Goal.Steps)-1)]
	if !d.OK() || !d.Tabular || step.Kind != goal.Question || d.Name == tools.QueryTables {
		return false
	}
	known := string(d.JSON) + " " + d.Output + " " + strings.Join(d.Name.Tool().Cues, " ") + " " + incidental
	if strings.Contains(known, " starts with 20") {
		known += " " + strings.Join(goal.Months, " ")
	}
	unused := folder.Keep(step.Order().Topics(), func(topic string) bool {
		return !koreanVerb.MatchString(topic) && folder.Likeness(goal.Parse(topic).Step, known) == 0 && !strings.Contains(known, topic)
	})
	return len(unused) > 0 || slices.ContainsFunc(step.Paths, func(name string) bool { return !strings.Contains(known, name) })
}

// agree reports whether two results have the same figure, or the same first name.
func agree(a, b Deed) bool {
	first := func(d Deed) string {
		return cmp.Or(d.Gist, strings.FieldsFunc(d.Data+"0", func(r rune) bool { return r == ',' || r == '\n' || r == ':' })[0])
	}
	return a.Data == b.Data || holds(a.Output, first(b)) && (b.Gist == "" || a.Gist == "" || holds(a.Gist, b.Gist) || holds(b.Gist, a.Gist))
}
