package tools

import (
	"agentzero/agent/policy"
	"agentzero/bridge/job"
	"agentzero/bridge/phrase"
	"agentzero/bridge/tab"
)

// MeetingSay puts a question to each participant that can take it. Its result's Tabs are those that cannot.
const MeetingSay Name = "meeting_say"

var _ = Define(Spec{
	Name: MeetingSay, Peers: true, Sends: true, About: "Ask everyone in the meeting at once. Each hears what the others said. Waits for all replies.",
	Forms: func(f Facts) []Form { return If(f.Meeting, One(Free("text"))) },
}, func(w *World, a struct {
	Text string   `json:"text"`
	Tabs []string `json:"tabs,omitempty" jsonschema:"only these"`
}) (Intent, error) {
	var present []*tab.Tab
	var heard []string
	result := Result{Text: "Sent."}
	for _, p := range w.Prompts {
		if tab, err := w.tab(StageSend, p.Tab); err != nil {
			result.Tabs = append(result.Tabs, p.Tab)
		} else {
			present, heard = append(present, tab), append(heard, p.Text)
		}
	}
	if present == nil {
		return Intent{}, phrase.Errorf("tool.every_participant_tab_closed", "every participant's tab is closed or blocked")
	}
	note := phrase.New("tool.meeting_note", "\nEach also hears the other peers' replies so far, and the meeting's topic: %s", policy.Visible(w.Topic))
	return w.prompt(present, a.Text, note, func(text string) (Result, error) {
		for i, tab := range present {
			// A refusal ends that participant's job, which notes it in the minutes.
			_ = w.Send(tab, job.Order{Kind: job.Prompt, Text: heard[i] + text}, text)
		}
		return result, nil
	}), nil
})
