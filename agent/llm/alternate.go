package llm

import (
	"slices"
	"strings"
)

// What Alternate puts where a template needs a turn that nobody took.
const (
	noGoal   = "."
	noResult = "There is no result."
	// NoReply parts a result from the words that came after it.
	NoReply = "(The user speaks before my next step.)"
)

// Alternate returns messages that the strictest chat template takes: at most one
// system message, and then user and assistant in turn, where each call has its
// result and only the assistant follows a result. No text is lost or reordered,
// and a conversation that grows keeps its start, which a server has cached.
func Alternate(messages []Message) []Message {
	var (
		out  []Message
		open []Call // not yet answered
	)
	last := func() Role {
		if len(out) == 0 {
			return System
		}
		return out[len(out)-1].Role
	}
	settle := func() {
		for _, call := range open {
			out = append(out, Message{Role: Tool, Text: noResult, CallID: call.ID, Tool: call.Name})
		}
		open = nil
	}
	for i, m := range messages {
		if m.Role == Tool && len(open) > 0 {
			answered := max(slices.IndexFunc(open, func(c Call) bool { return c.ID == m.CallID }), 0)
			out, open = append(out, m), slices.Delete(open, answered, answered+1)
			continue
		}
		if m.Role == Assistant && len(m.Calls) == 0 && strings.TrimSpace(m.Text) == "" {
			continue
		}
		settle()
		if m.Role == Tool || m.Role == System && last() != System {
			m = Message{Role: User, Text: m.Text}
		}
		switch before := last(); {
		// The closing note to the model joins a result. A person's words keep a turn of their own.
		case len(out) > 0 && before == m.Role, before == Tool && m.Role == User && i == len(messages)-1:
			end := &out[len(out)-1]
			end.Text, end.Calls = joinText(end.Text, m.Text), m.Calls
		case before == Tool && m.Role == User:
			out = append(out, Message{Role: Assistant, Text: NoReply}, m)
		case before == System && m.Role == Assistant:
			out = append(out, Message{Role: User, Text: noGoal}, m)
		default:
			out = append(out, m)
		}
		open = slices.Clone(m.Calls)
	}
	settle()
	return out
}

func joinText(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "\n\n" + b
}
