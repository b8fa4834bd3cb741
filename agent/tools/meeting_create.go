package tools

import (
	"fmt"
	"strings"

	"agentzero/agent/folder"
	"agentzero/bridge/phrase"
)

// MeetingCreate starts a meeting. Nothing reaches a peer until MeetingSay.
const MeetingCreate Name = "meeting_create"

// maxTopic keeps a topic short enough to be read on the approval of each question.
const maxTopic = 1000

var _ = Define(Spec{
	Name: MeetingCreate, Peers: true, About: "Start a meeting of peers.",
	Forms: func(f Facts) []Form {
		peers := f.TabsFor(StageSend)
		return If(len(peers) > 1, One(Free("topic"), Pick("tabs", peers...)))
	},
}, func(w *World, a struct {
	Topic string   `json:"topic"`
	Tabs  []string `json:"tabs"`
}) (Intent, error) {
	if len(a.Topic) > maxTopic {
		return Intent{}, phrase.Errorf("tool.topic_over_bytes", "the topic is over %d bytes: shorten it, and say the rest with meeting_say", maxTopic)
	}
	var names []string
	for _, name := range a.Tabs {
		info, err := Find(StageSend, name, w.Workspace().Tabs)
		if err != nil {
			return Intent{}, err
		}
		if !info.Peer {
			return Intent{}, phrase.Errorf("tool.tab_shell", "tab %s is a shell: only peers can meet", info.Name)
		}
		names = folder.Unique(names, []string{info.Name})
	}
	return unguarded(func() (Result, error) {
		return Result{Text: fmt.Sprintf("The meeting of %s has started. Ask them with meeting_say.", strings.Join(names, ", ")), Tabs: names}, nil
	})
})
