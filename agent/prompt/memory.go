package prompt

import (
	"fmt"
	"slices"
	"strings"

	"agentzero/agent/folder"
	"agentzero/agent/ledger"
	"agentzero/agent/tools"
	"agentzero/bridge/roster"
)

// Happening is what the model has just been told. Of several, the greatest decides what comes next.
type Happening int

// The happenings, from the least pressing.
const (
	Nothing  Happening = iota
	Started            // a background job has settled
	Repeated           // a command ran twice running, with the same result
	TimedOut
	Asked  // a command waits for an answer
	Spoken // the user typed a line
)

// Memory is the run as the machine knows it. It is written anew for each
// request, with no model call, so that a small model cannot lose its place.
type Memory struct {
	Ledger           ledger.Ledger
	Round, MaxRounds int
	Done             []string // jobs that have ended
	Open             []string // jobs that are still running
	Meeting          []string // its participants
	Last             Happening
	Worked           bool // a tool has run
	Interrupted      bool // the user has typed a line since the goal, which its steps know nothing of
}

// These keep the memory under memoryTokens.
const (
	memoryTokens = 400
	memoryDeeds  = 4
	memoryTabs   = 8
	goalTokens   = 80
)

// text ends with the goal, because a small model answers what it read last.
func (m Memory) text(s Scene) string {
	var b strings.Builder
	fmt.Fprintf(&b, "[Session memory] Round %d/%d.", m.Round, m.MaxRounds)
	list := func(title string, items []string) {
		if len(items) > 0 {
			fmt.Fprintf(&b, "\n%s: %s.", title, strings.Join(items, ", "))
		}
	}
	if len(s.Tabs) != 1 || s.Tabs[0].Peer || !tools.Legal(tools.TermSend, s.Tabs[0]) {
		list("Tabs", m.tabs(s))
	}
	list("Already run", m.Done[max(len(m.Done)-memoryDeeds, 0):])
	list("Still running", m.Open)
	list("Meeting with", m.Meeting)
	tail := "\n" + m.next(s) + "Goal: " + Clip(m.Ledger.Goal.Text, goalTokens)
	return Clip(b.String(), memoryTokens-Tokens(tail)) + tail
}

// tabs are the one that the user is looking at and those that the goal names, then a few more.
func (m Memory) tabs(s Scene) (tabs []string) {
	ranked := s.Tabs
	if len(ranked) > memoryTabs {
		ranked = folder.Ranked(s.Tabs, func(t roster.Tab) int {
			if t.ID == s.Focus || slices.Contains(m.Ledger.Goal.Tokens, t.Name) {
				return 2
			}
			return 1
		})
	}
	for _, t := range folder.First(ranked, memoryTabs) {
		tabs = append(tabs, fmt.Sprintf("%s (%s)", t.Name, tools.Standing(t)))
	}
	if more := len(ranked) - memoryTabs; more > 0 {
		tabs = append(tabs, fmt.Sprintf("and %d more, which stage_status lists", more))
	}
	return tabs
}

func (m Memory) next(s Scene) string {
	switch unasked := m.unasked(s); {
	case m.Round == m.MaxRounds && m.Worked:
		return "This is the last round, so answer with what you know.\n"
	case m.Last == Spoken:
		return "What the user has just said comes first.\n"
	case m.Last == Asked:
		return "The program asks a question. Type the answer that the goal calls for.\n"
	case m.Last == Repeated:
		return "That was a repeat. Answer now, quoting the output.\n"
	case m.Last == TimedOut:
		return "Wait if the work is still going on. Otherwise interrupt it, or answer.\n"
	case m.Worked && len(unasked) > 0:
		return fmt.Sprintf("The goal also names %s, which you have not asked yet. Do that now, if the goal has such a step.\n", Clip(strings.Join(unasked, " and "), goalTokens))
	case m.Last == Started:
		return "It goes on in the background. Go on with the next step of the goal.\n"
	case len(m.Open) > 0:
		return "Wait for what is still running.\n"
	case m.Worked:
		return "If a step of the goal is left, do it. Otherwise answer, with the facts from the output.\n"
	}
	return ""
}

// unasked are the peers that the goal names and nothing has gone to. A small model otherwise takes the first for all.
func (m Memory) unasked(s Scene) []string {
	return tools.Names(folder.Keep(s.Tabs, func(t roster.Tab) bool {
		return t.Peer && strings.Contains(m.Ledger.Goal.Text, t.Name) && !slices.Contains(m.Meeting, t.Name) &&
			!slices.ContainsFunc(slices.Concat(m.Done, m.Open), func(job string) bool { return strings.HasPrefix(job, t.Name) })
	}))
}
