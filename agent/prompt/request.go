package prompt

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"agentzero/agent/llm"
	"agentzero/agent/tools"
	"agentzero/bridge"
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
	Dialect     Dialect
	Offer       tools.Offer
	Tabs        []bridge.TabInfo
	Files       []string // the first few in the workspace's folder
	Recipes     []string // the commands that its build files offer
	Profiles    []string // of the AI CLIs that are installed
	PromptCalls int
	Context     int
	ReplyTokens int
	NoMemory    bool
}

const temperature = 0.1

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
		return nil, fmt.Errorf("the goal does not fit in the model's context of %d tokens: shorten it, put the long part in a file, or raise context_tokens", s.Context)
	}
	return folded, nil
}

// FixedTokens estimates what the system message, the tools and the examples cost.
func (s Scene) FixedTokens() int {
	n := Tokens(s.system()) + size(s.examples())
	if s.Dialect == Native {
		for _, t := range nativeTools(s.Offer.Specs()) {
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
func (s Scene) Request(history []Turn, memory Memory, nudge string) llm.Request {
	req := s.request(history)
	last := nudge
	if !s.NoMemory {
		last = strings.TrimSpace(memory.text(s, s.unused(history, memory.Goal)) + "\n" + nudge)
	}
	if last != "" {
		req.Messages = append(req.Messages, llm.Message{Role: llm.User, Text: defuse(last)})
	}
	if s.Dialect == Grammar {
		req.Format = s.grammar(history, memory).json()
	}
	return req
}

func (s Scene) request(history []Turn) llm.Request {
	req := llm.Request{MaxTokens: s.replyTokens(), Temperature: temperature}
	req.Messages = append(req.Messages, llm.Message{Role: llm.System, Text: s.system()})
	for _, t := range slices.Concat(s.examples(), history) {
		req.Messages = append(req.Messages, s.message(t))
	}
	if s.Dialect == Native {
		req.Tools = nativeTools(s.Offer.Specs())
	}
	return req
}

func (s Scene) message(t Turn) llm.Message {
	text := defuse(strings.TrimSuffix(t.Text+"\n"+t.Body, "\n"))
	switch {
	case t.Kind == Reply && s.Dialect == Native:
		msg := llm.Message{Role: llm.Assistant, Text: text}
		for _, c := range t.Calls {
			args := json.RawMessage(defuse(string(c.Args.JSON())))
			msg.Calls = append(msg.Calls, llm.Call{ID: c.ID, Name: string(c.Name), Args: args})
		}
		return msg
	case t.Kind == Reply:
		return llm.Message{Role: llm.Assistant, Text: defuse(written(t))}
	case t.Kind == Result && s.Dialect == Native:
		return llm.Message{Role: llm.Tool, Text: text, CallID: t.Calls[0].ID, Tool: string(t.Calls[0].Name)}
	case t.Kind == Result:
		text = "[Result] " + text
	case t.Kind == Note:
		text = "[News] " + text
	}
	return llm.Message{Role: llm.User, Text: text}
}

// marker matches the start of what chat templates use to end a turn or to make a call.
var marker = regexp.MustCompile(`<(?:[|｜]|[\w"\\]{1,32}\|>|/?(?:s|bos|eos|think|tool_call|tool_response|tools|(?:start|end)_\w+)>)` +
	`|\[/?(?:INST|SYSTEM_PROMPT|TOOL_CALLS|TOOL_RESULTS|AVAILABLE_TOOLS)\]`)

// defuse breaks turn markers with a space. Servers do not escape text, so a
// terminal could otherwise speak as the user.
func defuse(text string) string {
	return marker.ReplaceAllStringFunc(text, func(m string) string { return m[:1] + " " + m[1:] })
}
