package team

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"agentzero/agent/folder"
	"agentzero/agent/ledger"
	"agentzero/agent/prompt"
	"agentzero/agent/tools"
	"agentzero/bridge/roster"
)

// play runs the routine to its answer. Each trial takes the next of the outcomes, and the model takes the first name.
func play(t *testing.T, s Scene, text string, outcomes ...tools.Verdict) (steps, answer string) {
	dir := t.TempDir()
	s.Led, s.Profiles, s.MaxCalls = true, []string{"claude", "codex"}, 5
	s.InGit, s.Look = func() bool { return true }, func() *folder.View {
		return folder.Look(context.Background(), dir, folder.Access{Mask: strings.Clone, MayRead: func(string) bool { return false }, Git: func() string { return "" }, Installed: func(string) bool { return false }})
	}
	m := prompt.Memory{Ledger: ledger.New(text)}
	var done []string
	for range 50 {
		menu, ours := Menu(m, s)
		if !ours || menu.Report != "" {
			return strings.Join(done, ", "), menu.Report
		}
		if menu.Pick != nil {
			menu.Proposal = []tools.Call{menu.Pick.Call(menu.Pick.Values[0])}
		}
		for _, call := range menu.Proposal {
			d := ledger.Deed{Call: call, Tab: call.Args.Tab}
			switch call.Name {
			case tools.StageOpen:
				d.Tab = strings.Trim(string(call.Values()["profile"]), `"`) + "1"
				s.Tabs = append(s.Tabs, roster.Tab{Name: d.Tab, Peer: true, Profile: "generic", Spec: roster.TabSpec{Root: d.Tab}})
			case tools.WorkMerge, tools.WorkCheck:
				d.Trial, outcomes = tools.Trial{Verdict: outcomes[0], Lines: 99 - len(done)}, outcomes[1:]
				if d.Refused = d.Trial.Verdict == ""; d.Refused {
					d.Output = "the user denied it"
				}
				fallthrough
			case tools.StageSend:
				done = append(done, fmt.Sprint(strings.SplitN(string(call.Name), "_", 2)[1], " ", d.Tab))
			}
			m.Ledger.Add(d)
		}
	}
	t.Fatalf("it does not end: %s", done)
	return "", ""
}

func TestTheRoutine(t *testing.T) {
	const two, sent = "have Claude add the export and Codex fix the date bug", "send claude1, send codex1, "
	const denied, merged, passed, failed = tools.Verdict(""), tools.Merged, tools.Passed, tools.CheckFailed
	done := []roster.Tab{{Name: "Claude1", Peer: true, Profile: "claude", Spec: roster.TabSpec{Root: "a"}, Work: roster.Work{Files: 1}}}
	for name, c := range map[string]struct {
		Scene
		goal          string
		outcomes      []tools.Verdict
		steps, answer string
	}{
		"a failure that another's merge mends is not sent back": {Scene{}, two + ", and merge both", []tools.Verdict{failed, merged, merged},
			sent + "merge claude1, merge codex1, merge claude1", "Here is"},
		"work goes back three times": {Scene{}, "have Claude add the export, and merge it", []tools.Verdict{failed, tools.Conflict, failed, failed},
			strings.Repeat("send claude1, merge claude1, ", 3) + "send claude1, merge claude1", "sent back 3 times"},
		"a denied merge is not tried again": {Scene{Asks: true}, two, []tools.Verdict{denied, merged},
			sent + "merge claude1, merge codex1", "could not finish all of it.\n\n- `claude1`: not merged: `the user denied it`"},
		"nothing is merged that nobody asked for": {Scene{}, two, []tools.Verdict{passed, passed},
			sent + "check claude1, check codex1", "ready, and not merged"},
		"nor without the tests that the goal wants": {Scene{}, two + ", and merge both if the tests pass", []tools.Verdict{passed, passed},
			sent + "check claude1, check codex1", "no test command"},
		"of rivals the smaller is merged": {Scene{}, "have Claude and Codex each fix the bug, and merge the best", []tools.Verdict{passed, passed, merged},
			sent + "check claude1, check codex1, merge codex1", "Here is"},
		"rivals that all fail go back": {Scene{}, "have Claude and Codex each fix the bug, and merge the best", []tools.Verdict{failed, failed, passed, failed, merged},
			sent + "check claude1, check codex1, " + sent + "check claude1, check codex1, merge claude1", "Here is"},
		"work that is done is only merged": {Scene{Tabs: done}, "merge Claude's work", []tools.Verdict{merged}, "merge Claude1", "Here is"},
		"a branch is no peer's":            {Scene{Tabs: done}, "merge the branch into main", nil, "", ""},
	} {
		if steps, answer := play(t, c.Scene, c.goal, c.outcomes...); steps != c.steps || !strings.Contains(answer, c.answer) {
			t.Errorf("%s:\n got %s\nwant %s\n%s", name, steps, c.steps, answer)
		}
	}
}
