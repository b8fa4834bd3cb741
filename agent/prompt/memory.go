package prompt

import (
	"fmt"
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
	TimedOut
	Nudged
	Asked  // a command waits for an answer
	Spoken // the user typed a line
)

// Deed is a job that has ended in this run.
type Deed struct{ What, Outcome string }

// Memory is the run as the machine knows it. It is written anew for each
// request, with no model call, so that a small model cannot lose its place.
type Memory struct {
	Goal             string
	Round, MaxRounds int
	Done             []Deed
	Open             []string // jobs that are still running
	Meeting          []string // its participants
	Last             Happening
	Worked           bool // a tool has run
}

// These keep the memory under memoryTokens.
const (
	memoryTokens = 400
	memoryDeeds  = 4
	memoryTabs   = 8
	goalTokens   = 80
)

func (m Memory) text(tabs []bridge.TabInfo) string {
	var b strings.Builder
	fmt.Fprintf(&b, "[Session memory] Thinking, round %d/%d.\n", m.Round, m.MaxRounds)
	var states []string
	for _, t := range tabs[:min(len(tabs), memoryTabs)] {
		states = append(states, fmt.Sprintf("%s (%s)", t.Name, Standing(t)))
	}
	fmt.Fprintf(&b, "Tabs: %s.\n", strings.Join(states, ", "))
	for _, d := range m.Done[max(len(m.Done)-memoryDeeds, 0):] {
		fmt.Fprintf(&b, "Done: %s. %s.\n", d.What, d.Outcome)
	}
	if len(m.Open) > 0 {
		fmt.Fprintf(&b, "Still running: %s.\n", strings.Join(m.Open, "; "))
	}
	if len(m.Meeting) > 0 {
		fmt.Fprintf(&b, "Meeting with: %s.\n", strings.Join(m.Meeting, ", "))
	}
	tail := fmt.Sprintf("Goal: %s\nNext: %s", Clip(m.Goal, goalTokens), m.next())
	return Clip(b.String(), memoryTokens-Tokens(tail)) + tail
}

func (m Memory) next() string {
	switch {
	case m.Round == m.MaxRounds:
		return "this is the last round, so answer with what you know."
	case m.Last == Spoken:
		return "do what the user has just said."
	case m.Last == Asked:
		return "answer the program's question with term_send_key."
	case m.Last == TimedOut:
		return "call wait if the work is still going on; otherwise interrupt it or answer."
	case m.Last == Started:
		return "go on in another tab; do not wait for the background job."
	case len(m.Open) > 0:
		return "call wait for what is still running."
	case m.Last == Failed || m.Last == Refused:
		return "answer if the output tells what the user wants to know; otherwise try a different call."
	case m.Worked:
		return "answer if the goal is reached; otherwise do the next step. Do not repeat what is done."
	}
	return "call a tool, or answer if the goal needs none."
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
