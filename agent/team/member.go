package team

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"agentzero/agent/folder"
	"agentzero/agent/ledger"
	"agentzero/agent/prompt"
	"agentzero/agent/tools"
	"agentzero/bridge/roster"
)

// maxReturns is how often work goes back to its owner.
const maxReturns = 3

// member is one peer's part of the run, as the ledger has it.
type member struct {
	peer    string
	tasks   []string
	tab     string
	prompts int
	trouble string // why nothing more can be done for it
	// trial is the last since its last prompt, and output that one's. It is stale once another member has been merged.
	trial  tools.Trial
	output string
	stale  bool
	idle   int // turns after which it had changed nothing
}

func (m *member) task() string { return strings.Join(m.tasks, "\n") }
func (m *member) name() string { return cmp.Or(m.tab, m.peer) }

// muster makes the members from the run's assignments.
func muster(deeds []ledger.Deed, tabs []roster.Tab) (members []*member) {
	for _, d := range deeds {
		var a tools.Assignment
		if d.Name != tools.Assign || !d.OK() || json.Unmarshal(d.JSON, &a) != nil {
			continue
		}
		i := slices.IndexFunc(members, func(m *member) bool { return strings.EqualFold(m.peer, a.To) })
		if i < 0 {
			i, members = len(members), append(members, &member{peer: a.To})
		}
		members[i].tasks = folder.Unique(members[i].tasks, []string{a.Task})
		for _, t := range tabs {
			if t.Spec.Root != "" && strings.EqualFold(t.Name, a.To) {
				members[i].tab = t.Name
			}
		}
	}
	return members
}

// follow takes in one deed.
func (m *member) follow(d ledger.Deed) {
	var opened tools.OpenArgs
	switch own := m.tab != "" && strings.EqualFold(d.Args.Tab, m.tab); {
	case d.Name == tools.StageOpen && m.tab == "" && json.Unmarshal(d.JSON, &opened) == nil && opened.Worktree && strings.EqualFold(opened.Profile, m.peer):
		m.tab = d.Tab
	case d.Name == tools.StageSend && own:
		m.prompts, m.trial, m.stale = m.prompts+1, tools.Trial{}, false
	case (d.Name == tools.WorkMerge || d.Name == tools.WorkCheck) && own:
		if !d.Refused {
			m.trial, m.output, m.stale = d.Trial, d.Output, false
			if d.Trial.Verdict == tools.NoChange {
				m.idle++
			}
			return
		}
	default:
		// What has been merged since may be just what its check lacked.
		m.stale = m.stale || d.Trial.Verdict == tools.Merged && m.trial.Verdict == tools.CheckFailed
		return
	}
	if !d.OK() {
		m.trouble = cmp.Or(strings.TrimSpace(d.Output), "its turn failed")
	}
}

// wanting reports whether its work is to go back to it.
func (m *member) wanting() bool {
	v := m.trial.Verdict
	return m.trouble == "" && m.tab != "" && m.prompts <= maxReturns && (v == tools.Conflict || v == tools.CheckFailed || v == tools.NoChange && m.idle == 1 && m.tasks != nil)
}

// briefing is its first prompt.
func (m *member) briefing(check string) string {
	text := m.task() + "\n\nThis folder is your own git worktree. Do only this task, and only here. You need not commit, and must not merge or push."
	if check != "" {
		text += fmt.Sprintf(" Your work will be checked with `%s`.", check)
	}
	return text
}

// outputTokens bounds a check's output in a prompt.
const outputTokens = 800

// complaint is the prompt with which its work goes back.
func (m *member) complaint() string {
	t := m.trial
	switch t.Verdict {
	case tools.Conflict:
		return fmt.Sprintf("Your work conflicts with %s, which is now being merged into your folder. Resolve the conflicts in %s: keep what both sides meant, "+
			"and remove the markers. You need not run git.", t.Onto, strings.Join(t.Conflicts, ", "))
	case tools.CheckFailed:
		_, output, _ := strings.Cut(m.output, "\n")
		return fmt.Sprintf("`%s` fails on your work together with %s, with exit status %d. Your folder has both now. Mend it, without weakening the check. Its output:\n\n%s",
			t.Check, t.Onto, t.Status, prompt.ClipOutput(output, outputTokens))
	}
	return "No file has changed in your folder. Make the change there, or report why none is needed. The task:\n\n" + m.task()
}
