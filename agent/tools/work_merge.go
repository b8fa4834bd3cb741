package tools

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"agentzero/agent/event"
	"agentzero/agent/folder"
	"agentzero/agent/policy"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
	"agentzero/bridge/stage"
	"agentzero/bridge/worktree"
)

// WorkMerge merges a worktree by trial, and WorkCheck only makes the trial.
const (
	WorkMerge Name = "work_merge"
	WorkCheck Name = "work_check"
)

// MergeArgs are those of both.
type MergeArgs struct {
	Tab     string `json:"tab,omitempty"`
	Check   string `json:"check,omitempty" jsonschema:"a command that must pass first"`
	Message string `json:"message,omitempty" jsonschema:"for the commit"`
}

// Verdict is how a trial merge came out.
type Verdict string

// The last three go back to the worktree's owner.
const (
	Merged      Verdict = "merged"
	Passed      Verdict = "passed" // and was not to be merged
	NoChange    Verdict = "no change"
	Conflict    Verdict = "conflict"
	CheckFailed Verdict = "check failed"
)

// Trial is what a merge found.
type Trial struct {
	Verdict      Verdict
	Files, Lines int
	Sum          string // as "2 files, +10 -3"
	Branch, Onto string
	Conflicts    []string
	Check        string
	Status       int
}

var _ = Define(Spec{
	Name: WorkMerge, Work: true, InTurn: true, Writes: true, About: "Merge a tab's worktree into the user's branch, if check passes on the result.",
	Forms: func(f Facts) []Form { return One(f.workSlot(), Maybe(Free("check"))) },
}, func(w *World, a MergeArgs) (Intent, error) { return w.tryMerge(a, true) })

var _ = Define(Spec{
	Name: WorkCheck, Cues: []string{}, InTurn: true, About: "Try the merge of a tab's worktree and run check on the result, but merge nothing.",
	Forms: func(Facts) []Form { return nil },
}, func(w *World, a MergeArgs) (Intent, error) { return w.tryMerge(a, false) })

// merging is one call of either, which passes the gate twice: for the check, and then with the diff.
type merging struct {
	*World
	work  stage.Work
	trial *worktree.Trial
	found Trial
	land  bool
}

func (w *World) tryMerge(a MergeArgs, land bool) (Intent, error) {
	work, err := w.work(a.Tab)
	if err != nil {
		return Intent{}, err
	}
	if tab, err := w.Stage.Tab(work.Tab); err == nil && tab.Info().Peer && tab.Info().Job != 0 {
		return Intent{}, phrase.Errorf("work.peer_working", "%s is still working: wait for it first", work.Tab)
	}
	trial, err := work.Try(w.Ctx, a.Message)
	if err != nil {
		return Intent{}, err
	}
	m := &merging{World: w, work: work, trial: trial, land: land}
	m.found = Trial{Files: len(trial.Files), Sum: worktree.Sum(trial.Files).Text, Branch: work.Branch, Onto: trial.Onto, Conflicts: trial.Conflicts}
	for _, f := range trial.Files {
		m.found.Lines += f.Added + f.Removed
	}
	switch {
	case trial.Conflicts != nil:
		return m.conflict(), nil
	case trial.Files == nil:
		return unguarded(func() (Result, error) {
			return m.result(NoChange, phrase.New("work.nothing", "%s has no change that %s lacks", work.Owner(), trial.Onto), ""), nil
		})
	case land:
		if err := trial.Obstacle(w.Ctx); err != nil {
			return Intent{}, err
		}
	}
	if a.Check != "" {
		return m.check(a.Check), nil
	}
	return m.finish(), nil
}

func (m *merging) result(verdict Verdict, said phrase.Phrase, body string) Result {
	m.found.Verdict = verdict
	m.Stage.Refresh(m.Ctx, m.work)
	return Result{Text: said.Text + ".", Said: said, Body: body, Failed: verdict != Merged && verdict != Passed, Finding: Finding{Trial: m.found}}
}

// conflict puts the markers in the worktree, where a sandboxed CLI that may not write to git's folder can still resolve them.
func (m *merging) conflict() Intent {
	owner, files := m.work.Owner(), folder.List(m.trial.Conflicts, 8)
	return Intent{
		Tab: m.work.Tab, Summary: phrase.New("step.catch_up", "Merge %s into the worktree of %s, which has conflicts to resolve", m.trial.Onto, owner),
		Elsewhere: true, Judge: always(policy.Verdict{}),
		Run: func(string) (Result, error) {
			said := phrase.New("work.conflict", "%s was not merged: it conflicts with %s in %s", owner, m.trial.Onto, files)
			return m.result(Conflict, said, fmt.Sprintf("The conflict markers are now in %s, for %s to resolve.", m.work.Dir, owner)), m.trial.CatchUp(m.Ctx)
		},
	}
}

// check runs what a peer has written, so it asks unless it only reads or a rule of the workspace's covers it.
func (m *merging) check(command string) Intent {
	dir := m.work.Workspace.Dir
	judge := func(text, dir string, rules []policy.Rule) policy.Verdict {
		return policy.Check(text, policy.Context{Workspace: dir, Rules: rules, Facts: roster.ShellFacts{Shell: m.Stage.Shell(), Dir: dir, Path: os.Getenv("PATH")}})
	}
	return Intent{
		Tab: m.work.Tab, Text: command, Dir: dir, Elsewhere: true, OnceARun: true,
		Judge: func(text string, rules []policy.Rule) policy.Verdict {
			v := judge(text, dir, rules)
			if v.Reads { // a link in the worktree may lead elsewhere
				v = judge(text, m.work.WorkDir(), nil)
				v.Rememberable, v.Programs = false, nil
			}
			v.Reason = phrase.Join(phrase.New("work.check_runs", "It checks each merge of this run, on a copy that has the peer's changes. "), v.Reason)
			return v
		},
		Rules: func(text string) []policy.Rule {
			return []policy.Rule{{Dir: dir, Kind: policy.Exact, Command: strings.TrimSpace(text)}}
		},
		Run: func(text string) (Result, error) {
			if err := m.Record(event.Says(event.Notice, "check", phrase.New("work.checking", "Running %s on a trial merge of %s.", text, m.work.Owner()))); err != nil {
				return Result{}, err
			}
			ran, err := m.Stage.Check(m.Ctx, m.work, m.trial, text)
			if err != nil {
				return Result{}, err
			}
			if m.found.Check, m.found.Status = text, ran.Status; ran.Status == 0 {
				return Result{Then: new(m.finish())}, nil
			}
			// The failure may come of both sides together, which its owner can then see too.
			if err := m.trial.CatchUp(m.Ctx); err != nil {
				ran.Output += fmt.Sprintf("\nThe worktree lacks the newest of %s, which could not be merged into it: %v", m.trial.Onto, err)
			}
			said := phrase.New("work.check_failed", "%s was not merged: %s failed on the result, with exit status %d", m.work.Owner(), text, ran.Status)
			return m.result(CheckFailed, said, ran.Output), nil
		},
	}
}

func (m *merging) finish() Intent {
	owner, sum := m.work.Owner(), worktree.Sum(m.trial.Files)
	checked := phrase.New("work.unchecked", "No check has run on it.")
	if m.found.Check != "" {
		checked = phrase.New("work.checked", "%s passes on the result.", m.found.Check)
	}
	if !m.land {
		return Intent{Run: func(string) (Result, error) {
			return m.result(Passed, phrase.New("work.would_merge", "%s would merge into %s (%v)", owner, m.trial.Onto, sum), checked.Text), nil
		}}
	}
	summary, diff := phrase.New("step.merge_work", "Merge %s into %s (%v)", cmp.Or(m.work.Branch, owner), m.trial.Onto, sum), shownDiff(m.trial.Files)
	return Intent{
		Tab: m.work.Tab, Summary: summary, Diff: diff, Judge: always(policy.Verdict{Ask: true, Reason: checked}),
		Run: func(string) (Result, error) {
			if err := m.Record(event.Event{Type: event.Edit, Diff: diff}.With(event.Phrases{Text: summary})); err != nil {
				return Result{}, err
			}
			if err := m.trial.Land(m.Ctx); err != nil {
				return Result{}, err
			}
			return m.result(Merged, phrase.New("work.merged", "Merged %s into %s (%v)", owner, m.trial.Onto, sum), checked.Text), nil
		},
	}
}
