package react

import (
	"cmp"
	"slices"
	"strings"

	"agentzero/agent/prompt"
	"agentzero/agent/tools"
)

// news is something that the model has yet to hear.
type news struct {
	step       *step  // the call that it answers, if any
	about      string // its job
	shared     bool   // the call has several jobs
	text, body string
	changes    string // what it did on disk
	event      prompt.Happening
}

// commit moves all pending news into the history: first a result for each call
// of the last reply, then the rest in the order of its arrival. Together they
// get a quarter of the context.
func (m *Machine) commit() {
	var bodies []*string
	for i := range m.pending {
		if m.pending[i].body != "" {
			bodies = append(bodies, &m.pending[i].body)
		}
	}
	prompt.Share(bodies, cmp.Or(m.context, defaultContext)/4)
	for i, n := range m.pending {
		m.pending[i].body = strings.Trim(strings.TrimRight(n.body, "\n")+"\n"+n.changes, "\n")
	}

	for _, s := range m.unanswered {
		m.history = append(m.history, m.resultOf(s))
	}
	for _, n := range m.pending {
		switch {
		case slices.Contains(m.unanswered, n.step):
		case n.event == prompt.Spoken:
			m.history = append(m.history, prompt.Turn{Kind: prompt.Line, Text: n.text})
		default:
			m.history = append(m.history, prompt.Turn{Kind: prompt.Note, Text: n.headline(), Body: n.body})
		}
	}
	m.unanswered, m.pending = nil, nil
}

// defaultContext serves until a model has told its own.
const defaultContext = 8192

func (n news) headline() string {
	switch {
	case n.about != "":
		return n.about + ": " + n.text
	case n.step != nil && n.step.Args.Text != "":
		return "`" + tools.Brief(n.step.Args.Text) + "`: " + n.text
	}
	return n.text
}

func (m *Machine) resultOf(s *step) prompt.Turn {
	turn := prompt.Turn{Kind: prompt.Result, Calls: []tools.Call{s.Call}}
	var own []news
	for _, n := range m.pending {
		if n.step == s {
			own = append(own, n)
		}
	}
	switch {
	case len(own) == 0 && s.opened:
		turn.Text = "Sent. It has not ended yet."
	case len(own) == 0:
		turn.Text = "Queued. It runs when the one before it has ended."
	case len(own) == 1 && !own[0].shared:
		turn.Text, turn.Body = own[0].text, own[0].body
	default:
		parts := make([]string, len(own))
		for i, n := range own {
			parts[i] = strings.TrimSpace(n.headline() + "\n" + n.body)
		}
		turn.Text, turn.Body = "In order:", strings.Join(parts, "\n")
	}
	return turn
}

// memory is the state as the next request will give it.
func (m *Machine) memory() prompt.Memory {
	memory := prompt.Memory{
		Ledger: m.ledger, Round: m.round + 1, MaxRounds: m.maxRounds(), Interrupted: m.interrupted,
		Done: slices.Clone(m.done), Meeting: slices.Clone(m.meeting.tabs), Worked: m.worked,
	}
	for _, n := range m.pending {
		memory.Last = max(memory.Last, n.event)
	}
	for _, j := range m.jobs {
		if j.role <= loose {
			memory.Open = append(memory.Open, j.String())
		}
	}
	return memory
}
