package guide

import (
	"fmt"
	"strings"

	"agentzero/agent/prompt"
	"agentzero/agent/tools"
)

// report tells what was done, where the goal asks nothing else. The model would take ten
// seconds over it, and would say what it was asked to do rather than what it did.
func (r *round) report() {
	title, ran, passes := "Here is what I did:", "Ran %s", "%s passes"
	if r.Goal.Korean() {
		title, ran, passes = "다음과 같이 처리했습니다.", "%s 실행", "%s 통과"
	}
	var items, edits []string
	check, _ := r.Ledger.LastCheck()
	for i, d := range r.Ledger.Deeds {
		summary, rest, _ := strings.Cut(d.Output, "\n")
		switch {
		case !d.OK():
		case &r.Ledger.Deeds[i] == check:
			items = append(items, fmt.Sprintf(passes, prompt.Code(d.Command)))
		case d.Command != "" && !d.IsCheck():
			items = append(items, fmt.Sprintf(ran, prompt.Code(d.Command)))
		case d.Name.Tool().Writes:
			items = append(items, prompt.Code(strings.TrimSuffix(strings.TrimPrefix(summary, tools.Done), ".")))
			if strings.HasPrefix(rest, "+") || strings.HasPrefix(rest, "-") {
				edits = append(edits, rest)
			}
		}
	}
	if r.Report = title + "\n\n- " + strings.Join(items, "\n- "); edits != nil {
		diff := strings.Join(edits, "\n")
		fence := "``" + prompt.Ticks(diff)
		r.Report += "\n\n" + fence + "diff\n" + diff + "\n" + fence
	}
}
