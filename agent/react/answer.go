package react

import (
	"regexp"
	"slices"
	"strings"

	"agentzero/agent/event"
	"agentzero/agent/ledger"
	"agentzero/agent/prompt"
	"agentzero/bridge/phrase"
)

const rejected = "Your answer was not accepted. "

// givesUp matches an answer whose first sentence says that it could not be done. Only under the grammar does a model mark that itself.
var givesUp = regexp.MustCompile(`(?i)^\W*(?:(?:sorry|unfortunately|I(?:['’]m| am) sorry|I apologi[sz]e)\W+(?:but )?)?` +
	`(?:(?:I|we)(?: (?:could|can|was|were|am|have)(?:n['’]t| ?not)(?: been)?(?: able)?\b| can['’]t| (?:was|were|am) unable|['’]m (?:unable|not able)| failed to)|(?:could not|couldn['’]t|cannot|unable to) )` +
	`|^(?:죄송[^.\n]*[.,] *)?(?:[^.\n]|\.\S)*(?:못했습니다|못했어요|수 없습니다|수 없었습니다|수 없어요)`)

// conclude takes a reply without calls. It is the answer, unless the model has yet to hear something,
// or the facts contradict it for the first time.
func (m *Machine) conclude(reply Reply) {
	text, doubt, said := reply.Text, phrase.Phrase{}, m.answer(reply)
	if reply.Cannot {
		text = m.admission() + text
	} else if len(m.pending) == 0 && !reply.Own {
		doubt = m.ledger.Doubt(said)
	}
	if doubt.Text != "" && !m.nudged && m.round < m.maxRounds() {
		// It stays out of the history: a small model that reads its own invented answer gives it again.
		m.nudged = true
		m.guard("claim", phrase.New("run.model_asked_again", "%v The model was asked again.", doubt))
		m.pending = append(m.pending, news{text: rejected + doubt.Text + " Do what is missing with a tool, or say only what the results show, or that you could not."})
	} else {
		m.history = append(m.history, prompt.Turn{Kind: prompt.Reply, Text: text})
	}
	if len(m.pending) > 0 {
		m.emit(event.Event{Type: event.Thinking, Text: text})
		m.advance()
		return
	}
	if doubt.Text == "" && reply.Led && !reply.Cannot && !m.interrupted {
		doubt = m.ledger.Caveat(said)
	}
	answer := event.Event{Type: event.Answer, Text: text, Files: m.ledger.Files}.With(event.Phrases{Unverified: doubt})
	if doubt.Text != "" {
		m.shortfall = event.Unverified
	} else if reply.Cannot || givesUp.MatchString(text) {
		m.shortfall = event.Unable
	}
	answer.Shortfall = m.shortfall
	answer.Watched = len(m.jobs) == 0 && !slices.ContainsFunc(m.ledger.Deeds, func(d ledger.Deed) bool { return d.Blind })
	if check, _ := m.ledger.LastCheck(); check != nil {
		answer.Check, answer.ExitCode = check.Command, check.Status
	}
	if m.emit(answer); m.barred != nil {
		m.stop("approval", phrase.New("run.stopped_barred", "Stopped: a step did not run, because %v.", m.barred))
	} else {
		m.end(event.Complete)
	}
}

// admission is written by code, so that no wording of the model's can make a failure read as a success.
func (m *Machine) admission() string {
	if m.ledger.Goal.Korean() {
		return "요청을 처리하지 못했습니다. "
	}
	return "I could not do that. "
}

func (m *Machine) answer(reply Reply) ledger.Answer {
	var evidence strings.Builder
	start := 0
	for i, t := range m.history {
		if t.Kind == prompt.Goal {
			start = i
		}
		evidence.WriteString(t.Body + "\n")
		if t.Kind != prompt.Reply && !strings.Contains(t.Text, rejected) { // which quotes what the model made up
			evidence.WriteString(t.Text + "\n")
		}
		for _, c := range t.Calls {
			evidence.Write(c.JSON)
		}
	}
	return ledger.Answer{
		Text: reply.Text, Evidence: evidence.String(), Stepwise: reply.Led && !m.interrupted,
		Earlier: slices.ContainsFunc(m.history[:start], func(t prompt.Turn) bool { return len(t.Calls) > 0 }),
	}
}
