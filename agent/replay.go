package agent

import (
	"cmp"
	"fmt"

	"agentzero/agent/event"
	"agentzero/agent/folder"
	"agentzero/agent/prompt"
	"agentzero/agent/secret"
	"agentzero/agent/tools"
)

// replayTokens is how much of each past result a continued conversation keeps.
const replayTokens = 200

// replay rebuilds a conversation from its events: the goals, the commands with their results, and the answers.
func replay(events []event.Event) (conversation string, history []prompt.Turn) {
	type sent struct {
		run string
		job int64
	}
	results := map[sent]int{} // where each open job's result goes
	run := ""
	for _, e := range events {
		switch {
		case e.Type == event.Goal && e.Run == run:
			history = append(history, prompt.Turn{Kind: prompt.Line, Text: e.Text})
		case e.Type == event.Goal:
			run, conversation = e.Run, e.Conversation
			history = append(history, prompt.Turn{Kind: prompt.Goal, Text: e.Text, Run: e.Run})
		case e.Type == event.Answer:
			history = append(history, prompt.Turn{Kind: prompt.Reply, Text: e.Text})
		case e.Type == event.Changes && e.Run == run:
			history = append(history, prompt.Turn{Kind: prompt.Note, Text: "Files changed so far: " + folder.List(e.Files, 8) + "."})
		case e.Type != event.Job || e.Text == "" || e.Run != run && results[sent{e.Run, e.Job}] == 0 || history == nil:
		case e.State == event.Open && results[sent{e.Run, e.Job}] == 0:
			name := tools.TermSend
			if e.Peer {
				name = tools.StageSend
			}
			call := tools.NewCall(name, tools.Args{Tab: e.Tab, Text: e.Text, Background: e.Background})
			call.ID = fmt.Sprintf("past%05d", len(history))
			calls := []tools.Call{call}
			history = append(history, prompt.Turn{Kind: prompt.Reply, Calls: calls},
				prompt.Turn{Kind: prompt.Result, Calls: calls, Text: "How it ended is not known."})
			results[sent{e.Run, e.Job}] = len(history) - 1
		case e.State == event.Ended && results[sent{e.Run, e.Job}] > 0:
			result := &history[results[sent{e.Run, e.Job}]]
			result.Text, result.Body = "Ended:", prompt.Clip(secret.Mask(e.Summary), replayTokens)
			if e.ExitCode != nil {
				result.Text = fmt.Sprintf("Ended with exit status %d:", *e.ExitCode)
			}
		}
	}
	return cmp.Or(conversation, newID()), history
}
