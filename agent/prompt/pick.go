package prompt

import (
	"encoding/json"
	"slices"
	"strings"

	"agentzero/agent/llm"
	"agentzero/agent/tools"
)

// Pick asks for one of a few values, apart from the conversation, which a small model would only be slowed and misled by.
type Pick struct {
	Text   string
	Values []string
	Call   func(value string) tools.Call
}

const pickKey = "name"

func (s Scene) picking(p *Pick, nudge string) llm.Request {
	return llm.Request{
		MaxTokens: s.replyTokens(), Format: closed(property{name: pickKey, schema: schema{Enum: p.Values}}).json(),
		Messages: []llm.Message{
			{Role: llm.System, Text: `Answer with one line of JSON: {"` + pickKey + `": NAME}`},
			{Role: llm.User, Text: tools.Defuse(strings.TrimSpace(Clip(p.Text, s.Context/2) + " One of: " + strings.Join(slices.Sorted(slices.Values(p.Values)), ", ") + ".\n" + nudge))},
		},
	}
}

// Read takes the value from a reply.
func (p *Pick) Read(reply llm.Reply) (Said, error) {
	var picked map[string]string
	_ = json.Unmarshal([]byte(withoutReasoning(reply.Text)), &picked) // what is not JSON picks nothing
	i := slices.IndexFunc(p.Values, func(value string) bool { return strings.EqualFold(value, picked[pickKey]) })
	if i < 0 {
		return Said{}, ErrBroken
	}
	return Said{Calls: []tools.Call{p.Call(p.Values[i])}}, nil
}
