package team

import (
	"fmt"
	"slices"
	"strings"

	"agentzero/agent/folder"
	"agentzero/agent/goal"
	"agentzero/agent/ledger"
	"agentzero/agent/prompt"
	"agentzero/agent/tools"
	"agentzero/bridge/roster"
)

// Scene is what the routine knows besides the ledger.
type Scene struct {
	Tabs     []roster.Tab
	Profiles []string // that are installed
	// Led models are asked who does what, and have the answer written for them. Any other starts the routine by calling assign.
	Led        bool
	Asks       bool // the user is asked before a merge
	Unattended bool // nobody can answer a peer's dialog
	MaxCalls   int
	Look       func() *folder.View
	InGit      func() bool
}

type round struct {
	Scene
	prompt.Memory
	plan    plan
	members []*member
}

// Menu is the routine's next step, if the run is a team's.
func Menu(m prompt.Memory, s Scene) (prompt.Menu, bool) {
	assigned := folder.Keep(m.Ledger.Deeds, func(d ledger.Deed) bool { return d.Name == tools.Assign })
	known := s.known()
	if m.Interrupted || len(known) == 0 && assigned == nil || !s.Led && len(assigned) == 0 {
		return prompt.Menu{}, false
	}
	text := m.Ledger.Goal.Text
	r := &round{Scene: s, Memory: m, plan: read(text, known), members: muster(assigned, s.Tabs)}
	if s.Led && r.plan.forTeam(text) && (len(assigned) > 0 || r.plan.insists() || s.InGit()) {
		if menu, due := r.assign(assigned); due {
			return menu, true
		}
	} else if s.Led && len(r.members) == 0 {
		r.members = r.owners()
	}
	if len(r.members) == 0 {
		return prompt.Menu{}, false
	}
	for _, d := range m.Ledger.Deeds {
		for _, member := range r.members {
			member.follow(d)
		}
	}
	if calls := r.next(); len(calls) > 0 {
		return prompt.Menu{Proposal: folder.First(calls, max(s.MaxCalls, 1))}, true
	}
	return prompt.Menu{Report: r.report()}, s.Led
}

// known are the names by which a goal may mean a peer.
func (s Scene) known() []string {
	var names []string
	for _, t := range s.Tabs {
		if t.Peer || t.Spec.Root != "" {
			names = append(names, t.Name)
		}
		if t.Peer && t.Profile != "generic" {
			names = append(names, t.Profile)
		}
	}
	return folder.Unique(names, s.Profiles)
}

// assign asks about the first part that nobody has yet, unless the goal leaves no choice.
func (r *round) assign(done []ledger.Deed) (prompt.Menu, bool) {
	load, text := map[string]int{}, r.Ledger.Goal.Text
	for i, c := range r.plan.parts {
		peers, all := r.plan.candidates(i, text, load)
		share := 1
		if all {
			share = len(peers)
		}
		had := folder.First(done, share)
		for _, d := range had {
			load[strings.Trim(string(d.Values()["to"]), `"`)]++
		}
		if done = done[len(had):]; len(had) == share {
			continue
		}
		if !all && len(peers) > 1 {
			return r.question(c, peers), true
		}
		var calls []tools.Call
		for _, peer := range peers[len(had):] {
			calls = append(calls, tools.NewCall(tools.Assign, tools.Assignment{To: peer, Task: c.text}))
		}
		return prompt.Menu{Proposal: folder.First(calls, max(r.MaxCalls, 1))}, true
	}
	return prompt.Menu{}, false
}

// question has the model say a name and no more. The task stays in the user's own words.
// It is shown the clause whole: with the name taken out, a small model gives "X to A and Y to B" the wrong way round.
func (r *round) question(c part, peers []string) prompt.Menu {
	text, task := r.Ledger.Goal.Text, c.text
	clause := task
	if slices.ContainsFunc(mentionsIn(text[c.start:c.end], peers), func(m mention) bool { return slices.Contains(c.named, m.peer) }) {
		clause = text[c.start:c.end]
	} else if len(c.named) == 1 {
		clause = c.named[0] + ": " + task
	}
	return prompt.Menu{Pick: &prompt.Pick{
		Text:   fmt.Sprintf("Request: %s\n\nOne part of it is: %s\nWho is to do that part?", text, clause),
		Values: peers,
		Call: func(peer string) tools.Call {
			return tools.NewCall(tools.Assign, tools.Assignment{To: peer, Task: task})
		},
	}}
}

// owners are the members of a goal that only merges work which is done: "merge Claude's work", or "merge both".
func (r *round) owners() (members []*member) {
	p := r.plan
	if len(p.parts) > 0 || !merging.MatchString(p.routine) || len(p.peers) == 0 && !picking.MatchString(p.routine) && !apart.MatchString(p.routine) {
		return nil
	}
	for _, t := range r.Tabs {
		tried := slices.ContainsFunc(r.Ledger.Deeds, func(d ledger.Deed) bool { return d.Args.Tab == t.Name })
		named := slices.Contains(p.peers, t.Name) || slices.Contains(p.peers, t.Profile) || len(p.peers) == 0 && t.Peer
		if t.Spec.Root != "" && named && (tried || t.Work.Files > 0) {
			members = append(members, &member{peer: t.Name, tab: t.Name})
		}
	}
	return members
}

// next is what is due, in the order in which the most goes on at once. It is empty when all is over.
func (r *round) next() (calls []tools.Call) {
	if r.waiting() {
		return []tools.Call{tools.NewCall(tools.Wait, struct{}{})}
	}
	live := folder.Keep(r.members, func(m *member) bool { return m.trouble == "" })
	for _, m := range live {
		if m.tab == "" {
			calls = append(calls, tools.NewCall(tools.StageOpen, tools.OpenArgs{Profile: m.peer, Worktree: true}))
		}
	}
	if calls != nil {
		return calls
	}
	for _, m := range live {
		if m.prompts == 0 && m.tasks != nil {
			calls = append(calls, send(m, m.briefing(r.check())))
		}
	}
	if calls != nil {
		return calls
	}
	for _, m := range live {
		if tool, due := r.trialFor(m); due {
			return []tools.Call{tools.NewCall(tool, tools.MergeArgs{Tab: m.tab, Check: r.check(), Message: tools.Brief(m.task())})}
		}
	}
	for _, m := range live {
		isPeer := slices.ContainsFunc(r.Tabs, func(t roster.Tab) bool { return t.Name == m.tab && t.Peer })
		if m.wanting() && isPeer && r.winner(m) == nil {
			calls = append(calls, send(m, m.complaint()))
		}
	}
	return calls
}

func send(m *member, text string) tools.Call {
	return tools.NewCall(tools.StageSend, tools.Args{Tab: m.tab, Text: text})
}

// waiting reports whether a job is open in a worktree. A dialog that nobody can answer is that member's end.
func (r *round) waiting() (open bool) {
	for _, t := range r.Tabs {
		if t.Spec.Root == "" || !slices.Contains(r.Open, t.Name) && !slices.Contains(r.Open, "opening "+t.Name) {
			continue
		}
		if !t.ForUser || !r.Unattended {
			open = true
			continue
		}
		for _, m := range r.members {
			if m.tab == t.Name || m.tab == "" && r.opens(m, t) {
				m.tab, m.trouble = t.Name, "it is blocked on a question that only the user may answer"
			}
		}
	}
	return open
}

// opens reports whether a tab runs the CLI that a member is for.
func (r *round) opens(m *member, t roster.Tab) bool {
	return strings.EqualFold(m.peer, t.Profile) || slices.ContainsFunc(r.Tabs, func(like roster.Tab) bool {
		return strings.EqualFold(like.Name, m.peer) && like.Profile == t.Profile
	})
}

// trialFor is the trial that a member's work is due. Rivals are all checked, and only then is one merged.
func (r *round) trialFor(m *member) (tool tools.Name, due bool) {
	untried := m.trial.Verdict == "" || m.stale
	rivals := r.rivals(m)
	switch {
	case len(rivals) == 1 && r.merges():
		return tools.WorkMerge, untried
	case len(rivals) == 1:
		return tools.WorkCheck, untried
	case untried:
		return tools.WorkCheck, r.winner(m) == nil || m.trial.Verdict == ""
	}
	all := !slices.ContainsFunc(rivals, func(other *member) bool { return other.trouble == "" && other.trial.Verdict == "" })
	return tools.WorkMerge, all && r.merges() && r.winner(m) == m && m.trial.Verdict == tools.Passed
}

// rivals are those with the same task as a member, who is one of them.
func (r *round) rivals(m *member) []*member {
	return folder.Keep(r.members, func(other *member) bool { return other == m || m.tasks != nil && other.task() == m.task() })
}

// winner is the rival whose work is merged, or else the smallest that passes.
func (r *round) winner(m *member) (best *member) {
	for _, rival := range r.rivals(m) {
		switch t := rival.trial; {
		case t.Verdict == tools.Merged:
			return rival
		case t.Verdict == tools.Passed && (best == nil || t.Lines < best.trial.Lines):
			best = rival
		}
	}
	return best
}

// merges reports whether work that passes is merged. Where nobody would be asked, the goal must say so, and have the check that it wants.
func (r *round) merges() bool {
	switch {
	case noMerge.MatchString(r.Ledger.Goal.Text):
		return false
	case r.Asks:
		return true
	}
	return merging.MatchString(r.plan.routine) && !r.lacksCheck()
}

func (r *round) lacksCheck() bool { return checking.MatchString(r.plan.routine) && r.check() == "" }

// check is the command that the user has put in place of ours, or else the goal's, or else the project's.
func (r *round) check() string {
	for _, d := range slices.Backward(r.Ledger.Deeds) {
		if d.Trial.Check != "" {
			return d.Trial.Check
		}
	}
	if spelt := command.FindString(r.plan.routine); spelt != "" {
		return strings.Trim(spelt, "`")
	}
	if strings.Contains(strings.ToLower(r.plan.routine), "build") && !strings.Contains(strings.ToLower(r.plan.routine), "test") {
		return r.Look().Check(goal.Parse("build").Step)
	}
	return r.Look().Check(goal.Parse("test").Step)
}
