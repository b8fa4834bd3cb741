package react

import (
	"fmt"
	"slices"
	"strings"

	"agentzero/agent/event"
	"agentzero/agent/prompt"
	"agentzero/agent/tools"
	"agentzero/bridge/job"
	"agentzero/bridge/phrase"
)

// relayTokens bounds one reply as the other participants hear it.
const relayTokens = 2000

// meeting is the conversation's present meeting, if tabs is not empty.
type meeting struct {
	id    int
	topic string
	tabs  []string
	said  []remark
	heard map[string]int // how much of said each participant has been sent
	// asked is the question that is being put, and upTo how much of said went with it.
	asked *step
	upTo  int
}

type remark struct{ tab, text string }

func (m *Machine) convene(topic string, tabs []string) {
	m.meeting = meeting{id: m.meeting.id + 1, topic: topic, tabs: tabs, heard: map[string]int{}}
	m.record(m.id, event.Moderator, phrase.New("run.participants", "Participants: %s.", strings.Join(tabs, ", ")))
}

func (m *Machine) record(run, tab string, text phrase.Phrase) {
	m.emit(event.Event{Type: event.Meeting, Run: run, Meeting: m.meeting.id, Topic: m.meeting.topic, Tab: tab}.With(event.Phrases{Text: text}))
}

// prompts gives each participant what the others said since it last heard.
func (g *meeting) prompts(args tools.Args) ([]tools.Prompt, error) {
	if len(g.tabs) == 0 {
		return nil, phrase.Errorf("run.no_meeting", "there is no meeting: start one with meeting_create")
	}
	named := func(names []string, tab string) bool {
		return slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, tab) })
	}
	for _, name := range args.Tabs {
		if !named(g.tabs, name) {
			return nil, phrase.Errorf("run.not_meeting", "%q is not in the meeting: the participants are %s", name, strings.Join(g.tabs, ", "))
		}
	}
	g.upTo = len(g.said)
	var prompts []tools.Prompt
	for _, tab := range g.tabs {
		if len(args.Tabs) > 0 && !named(args.Tabs, tab) {
			continue
		}
		var text strings.Builder
		fmt.Fprintf(&text, "Meeting of %s. Topic: %s\n\n", strings.Join(g.tabs, ", "), g.topic)
		for _, r := range g.said[g.heard[tab]:] {
			if r.tab != tab {
				fmt.Fprintf(&text, "%s said: %s\n\n", r.tab, r.text)
			}
		}
		prompts = append(prompts, tools.Prompt{Tab: tab, Text: text.String() + "The moderator asks: "})
	}
	return prompts, nil
}

// address makes a job part of the meeting.
func (m *Machine) address(j *tracked) {
	g := &m.meeting
	if g.asked != j.step {
		g.asked = j.step
		m.record(m.id, event.Moderator, phrase.Plain(j.Text))
	}
	j.meeting, g.heard[j.Tab] = g.id, g.upTo
}

// minute records a participant's reply, or that there was none.
func (m *Machine) minute(j *tracked, s job.Signal) {
	if j.meeting == 0 || j.meeting != m.meeting.id || len(m.meeting.tabs) == 0 {
		return
	}
	if s.Failed || s.Source == job.SourceExit {
		m.record(j.run, j.Tab, silence(s))
		return
	}
	text := s.Summary
	if s.Detail != "" && s.Detail != s.Summary {
		text += "\n\n" + s.Detail
	}
	m.record(j.run, j.Tab, phrase.Plain(text))
	m.meeting.said = append(m.meeting.said, remark{j.Tab, prompt.Clip(text, relayTokens)})
}

// silence is why a participant's job ended with no reply.
func silence(s job.Signal) phrase.Phrase {
	switch s.Source {
	case job.SourceUnsent:
		return phrase.New("run.no_reply_unsent", "(No reply. Not submitted.)")
	case job.SourceExit:
		return phrase.New("run.no_reply_exited", "(No reply. The tab's program exited.)")
	}
	return phrase.New("run.no_reply_failed", "(No reply. Its turn failed.)")
}

// noteAbsent records the participants whose tabs did not take the question.
func (m *Machine) noteAbsent(s *step, outcome Outcome) {
	for _, tab := range outcome.Tabs {
		m.record(m.id, tab, phrase.New("run.no_reply_tab_closed", "(No reply. The tab is closed or blocked.)"))
		m.pending = append(m.pending, news{step: s, about: tab, shared: true, text: "Not asked: the tab is closed or blocked."})
	}
}

// noteSilent lets the meeting go on without those who have not replied in time.
func (m *Machine) noteSilent() {
	for _, j := range m.jobs {
		if j.role == holding && j.meeting != 0 && j.meeting == m.meeting.id {
			j.role = loose
			m.record(j.run, j.Tab, phrase.New("run.no_reply_time", "(No reply in time.)"))
			m.tell(j, news{text: "Stayed silent. Go on without it."})
		}
	}
}
