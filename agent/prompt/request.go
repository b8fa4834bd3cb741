package prompt

import (
	"encoding/json"
	"strings"

	"agentzero/agent/llm"
	"agentzero/agent/tools"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
)

// Dialect is how a model is made to call tools.
type Dialect int

// The dialects.
const (
	Native  Dialect = iota // the server's own tool calls
	Grammar                // JSON that the server holds to a schema
	Plain                  // JSON that is only asked for: the harness's baseline
)

// Scene is all that a request needs besides the conversation.
type Scene struct {
	Dialect Dialect
	// Led says that the model is led through the goal, a menu at a time.
	Led         bool
	Offer       tools.Offer
	Tabs        []roster.Tab
	Focus       roster.TabID // the tab that the user is looking at
	PromptCalls int
	Context     int
	ReplyTokens int
	NoMemory    bool
}

// temperature is 0 since a model that picks has one best choice, and a task that failed can be run again to see why.
const temperature, varied = 0, 0.7

// Fit returns the history folded, or nil if it fits as it is. Squeeze says
// that the server has found the request too long all the same.
func (s Scene) Fit(history []Turn, squeeze bool) ([]Turn, error) {
	room := s.Context - s.replyTokens() - memoryTokens - s.FixedTokens()
	if squeeze {
		room = min(room, size(history)*3/4)
	}
	if size(history) <= room {
		return nil, nil
	}
	folded := fold(history, room)
	if size(folded) > room {
		return nil, phrase.Errorf("model.goal_not_fit_model", "the goal does not fit in the model's context of %d tokens: shorten it, put the long part in a file, or raise context_tokens", s.Context)
	}
	return folded, nil
}

// FixedTokens estimates what the system message and the tools cost.
func (s Scene) FixedTokens() int {
	n := Tokens(s.system())
	if s.Dialect == Native {
		for _, t := range nativeTools(s.Offer) {
			// A schema's signs merge into far fewer tokens than prose's do.
			n += turnTokens + Tokens(t.Description) + len(t.Parameters)/3
		}
	}
	return n
}

func (s Scene) replyTokens() int { return min(s.ReplyTokens, s.Context/4) }

// Prefix is the part of the next request that is known before its goal. It
// asks for one token, so that the server loads the model and fills its cache.
func (s Scene) Prefix(history []Turn) llm.Request {
	req := s.request(history)
	req.Messages = append(req.Messages, llm.Message{Role: llm.User, Text: "."})
	req.MaxTokens = 1
	return req
}

// Request is the next request. A nudge goes with the memory, and lasts as long.
func (s Scene) Request(history []Turn, memory Memory, menu Menu, nudge string) llm.Request {
	if menu.Pick != nil {
		return s.picking(menu.Pick, nudge)
	}
	if menu.Compose != nil {
		return s.composing(menu, nudge)
	}
	req := s.request(history)
	last := menu.Task
	if last == "" && !s.NoMemory {
		last = memory.text(s)
	}
	if s.Led && len(menu.Choices) > 0 {
		last = "Choices:\n" + menu.words(s.Offer) + "\n" + last
	}
	if last = strings.TrimSpace(last + "\n" + nudge); last != "" {
		req.Messages = append(req.Messages, llm.Message{Role: llm.User, Text: tools.Defuse(last)})
	}
	if s.Dialect == Grammar {
		req.Format = menu.grammar(s.PromptCalls).json()
	}
	return req
}

func (s Scene) request(history []Turn) llm.Request {
	req := llm.Request{MaxTokens: s.replyTokens(), Temperature: temperature}
	req.Messages = append(req.Messages, llm.Message{Role: llm.System, Text: s.system()})
	for _, t := range history {
		req.Messages = append(req.Messages, s.message(t))
	}
	if s.Dialect == Native {
		req.Tools = nativeTools(s.Offer)
	}
	return req
}

func (s Scene) message(t Turn) llm.Message {
	text := tools.Defuse(strings.TrimSuffix(t.Text+"\n"+t.Body, "\n"))
	switch {
	case t.Kind == Reply && s.Dialect == Native:
		msg := llm.Message{Role: llm.Assistant, Text: text}
		for _, c := range t.Calls {
			args := json.RawMessage(tools.Defuse(string(c.JSON)))
			msg.Calls = append(msg.Calls, llm.Call{ID: c.ID, Name: string(c.Name), Args: args})
		}
		return msg
	case t.Kind == Reply:
		return llm.Message{Role: llm.Assistant, Text: tools.Defuse(written(t))}
	case t.Kind == Result && s.Dialect == Native:
		return llm.Message{Role: llm.Tool, Text: text, CallID: t.Calls[0].ID, Tool: string(t.Calls[0].Name)}
	case t.Kind == Result:
		text = "[Result] " + text
	case t.Kind == Note:
		text = "[News] " + text
	}
	return llm.Message{Role: llm.User, Text: text}
}
