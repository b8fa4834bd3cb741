package prompt

import (
	"fmt"
	"slices"
	"strings"

	"agentzero/agent/tools"
	"agentzero/bridge"
)

// Happening is what the model has just been told. Of several, the greatest decides what comes next.
type Happening int

// The happenings, from the least pressing.
const (
	Nothing Happening = iota
	Succeeded
	Started // a background job has settled
	Failed
	Refused
	Misfired // for the first time in the run, the shell could not find or run a command
	Repeated // a command ran twice running, with the same result
	TimedOut
	Nudged
	Asked  // a command waits for an answer
	Spoken // the user typed a line
)

// Memory is the run as the machine knows it. It is written anew for each
// request, with no model call, so that a small model cannot lose its place.
type Memory struct {
	Goal             string
	Round, MaxRounds int
	Done             []string // jobs that have ended
	Open             []string // jobs that are still running
	Meeting          []string // its participants
	Last             Happening
	Worked           bool // a tool has run
}

// These keep the memory under memoryTokens.
const (
	memoryTokens  = 400
	memoryDeeds   = 4
	memoryTabs    = 8
	memoryRecipes = 6
	goalTokens    = 80
	fileTokens    = 80
)

// ListsRecipes reports whether the model has yet to find a command that runs.
func (m Memory) ListsRecipes() bool { return !m.Worked || m.Last == Misfired }

// text ends with the goal, because a small model answers what it read last.
func (m Memory) text(s Scene, unused []string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "[Session memory] Round %d/%d.", m.Round, m.MaxRounds)
	if len(s.Files) > 0 {
		fmt.Fprintf(&b, " Files here: %s.", Clip(strings.Join(s.Files, ", "), fileTokens))
	}
	list := func(title string, items []string) {
		if len(items) > 0 {
			fmt.Fprintf(&b, "\n%s: %s.", title, strings.Join(items, ", "))
		}
	}
	if m.ListsRecipes() {
		list("This project's commands", s.likelyRecipes(m.Goal))
	}
	var tabs []string
	for _, t := range s.Tabs[:min(len(s.Tabs), memoryTabs)] {
		tabs = append(tabs, fmt.Sprintf("%s (%s)", t.Name, Standing(t)))
	}
	if len(s.Tabs) != 1 || s.Tabs[0].Peer || !tools.Legal(tools.TermSend, s.Tabs[0]) {
		list("Tabs", tabs)
	}
	list("Already run", m.Done[max(len(m.Done)-memoryDeeds, 0):])
	list("Still running", m.Open)
	list("Meeting with", m.Meeting)
	next := m.next()
	if len(unused) > 0 && m.Worked && m.Last <= Started {
		next = fmt.Sprintf("The goal also names %s, which you have not used yet. Do that step now, if the goal has one.\n", Clip(strings.Join(unused, " and "), fileTokens))
	}
	tail := "\n" + next + "Goal: " + Clip(m.Goal, goalTokens)
	return Clip(b.String(), memoryTokens-Tokens(tail)) + tail
}

func (m Memory) next() string {
	switch {
	case m.Round == m.MaxRounds && m.Worked:
		return "This is the last round, so answer with what you know.\n"
	case m.Last == Spoken:
		return "What the user has just said comes first.\n"
	case m.Last == Asked:
		return "The program asks a question. Type the answer that the goal calls for.\n"
	case m.Last == Repeated:
		return "That was a repeat. Answer now, quoting the output.\n"
	case m.Last == Misfired:
		return "That command could not be run. Try another.\n"
	case m.Last == TimedOut:
		return "Wait if the work is still going on. Otherwise interrupt it, or answer.\n"
	case m.Last == Started:
		return "It goes on in the background. Go on with the next step of the goal.\n"
	case len(m.Open) > 0:
		return "Wait for what is still running.\n"
	case m.Worked:
		return "If a step of the goal is left, run it. Otherwise answer, quoting the output.\n"
	}
	return ""
}

// likelyRecipes are the first few, after those with a word that the goal has too.
func (s Scene) likelyRecipes(goal string) []string {
	var named, others []string
	goal = strings.ToLower(goal)
	for _, recipe := range s.Recipes {
		words := strings.Fields(strings.ToLower(recipe))[1:]
		if slices.ContainsFunc(words, func(word string) bool { return word != "run" && strings.Contains(goal, word) }) {
			named = append(named, "`"+recipe+"`")
		} else {
			others = append(others, "`"+recipe+"`")
		}
	}
	return append(named, others...)[:min(len(s.Recipes), memoryRecipes)]
}

// namedFiles are the folder's files that the goal spells out. A name with no extension may be just a word.
func (s Scene) namedFiles(goal string) []string {
	return slices.DeleteFunc(slices.Clone(s.Files), func(file string) bool {
		file = strings.TrimPrefix(file, "./")
		return !strings.Contains(file, ".") || !strings.Contains(goal, file)
	})
}

// unused are the files and peers that the goal names and no call of its run
// has. A small model otherwise takes the first step of a goal for the whole.
func (s Scene) unused(history []Turn, goal string) []string {
	names := s.namedFiles(goal)
	for _, t := range s.Tabs {
		if t.Peer && strings.Contains(goal, t.Name) {
			names = append(names, t.Name)
		}
	}
	for _, turn := range slices.Backward(history) {
		if turn.Kind == Goal {
			break
		}
		for _, call := range turn.Calls {
			names = slices.DeleteFunc(names, func(name string) bool {
				return strings.Contains(string(call.Args.JSON()), strings.TrimPrefix(name, "./"))
			})
		}
	}
	return names
}

// Standing says what a tab is and does, as in "peer, idle".
func Standing(t bridge.TabInfo) string {
	kind := "shell"
	if t.Peer {
		kind = "peer"
	}
	if t.State == bridge.TabWorking && !t.Peer && t.Running != "" {
		return fmt.Sprintf("%s, busy with `%s`", kind, tools.Brief(t.Running))
	}
	return fmt.Sprintf("%s, %s", kind, t.State)
}
