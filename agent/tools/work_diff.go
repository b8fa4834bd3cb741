package tools

import (
	"agentzero/agent/policy"
	"agentzero/bridge/phrase"
)

// WorkDiff shows what a worktree has changed.
const WorkDiff Name = "work_diff"

var _ = Define(Spec{
	Name: WorkDiff, Work: true, InTurn: true, About: "Show what a tab's worktree has changed.",
	Forms: func(f Facts) []Form { return One(f.workSlot()) },
}, func(w *World, a struct {
	Tab string `json:"tab,omitempty"`
}) (Intent, error) {
	work, err := w.work(a.Tab)
	if err != nil {
		return Intent{}, err
	}
	return Intent{
		Tab: work.Tab, Summary: phrase.New("step.work_diff", "Read the changes of %s", work.Owner()), Judge: always(policy.Verdict{Reads: true}),
		Run: func(string) (Result, error) {
			files, err := work.Changes(w.Ctx)
			return Result{Text: DescribeWork(files), Body: shownDiff(files)}, err
		},
	}, nil
})
