package openai

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"agentzero/agent/llm"
)

type request struct {
	Model               string          `json:"model"`
	Messages            []message       `json:"messages"`
	Tools               []tool          `json:"tools,omitempty"`
	Format              *format         `json:"response_format,omitempty"`
	Stream              bool            `json:"stream"`
	Streaming           json.RawMessage `json:"stream_options,omitempty"`
	Template            json.RawMessage `json:"chat_template_kwargs,omitempty"`
	Effort              string          `json:"reasoning_effort,omitempty"`
	Temperature         *float64        `json:"temperature,omitempty"`
	MaxTokens           int             `json:"max_tokens,omitempty"`
	MaxCompletionTokens int             `json:"max_completion_tokens,omitempty"`
}

type message struct {
	Role      llm.Role          `json:"role"`
	Content   string            `json:"content"`
	Calls     []tool            `json:"tool_calls,omitempty"`
	CallID    string            `json:"tool_call_id,omitempty"`
	Reasoning string            `json:"reasoning_content,omitempty"`
	Details   []json.RawMessage `json:"reasoning_details,omitempty"`
}

// tool is both the offer of a tool and a call to one.
type tool struct {
	ID       string          `json:"id,omitempty"`
	Type     string          `json:"type"`
	Function function        `json:"function"`
	Extra    json.RawMessage `json:"extra_content,omitempty"`
}

type function struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters,omitempty"`
	Arguments   string          `json:"arguments,omitempty"`
}

type format struct {
	Type   string `json:"type"`
	Schema struct {
		Name   string          `json:"name"`
		Schema json.RawMessage `json:"schema"`
	} `json:"json_schema"`
}

const (
	idLength = 9
	// These stand in for a call that the server did not make, or made before a restart.
	unknownReasoning = " "
	unknownSignature = `{"google":{"thought_signature":"skip_thought_signature_validator"}}`
)

func encode(model string, req llm.Request, q quirks, echoes *echoes) request {
	r := request{Model: model, Stream: true, Effort: q.effort(), Messages: encodeMessages(req.Messages, q, echoes)}
	if q.has(completionTokens) {
		r.MaxCompletionTokens = req.MaxTokens
	} else {
		r.MaxTokens = req.MaxTokens
	}
	if !q.has(noTemperature) {
		r.Temperature = &req.Temperature
	}
	if !q.has(noStreamOptions) {
		r.Streaming = json.RawMessage(`{"include_usage":true}`)
	}
	if q.has(templateSwitch) && !q.has(noTemplateSwitch) {
		r.Template = json.RawMessage(`{"enable_thinking":false}`)
	}
	if req.Format != nil {
		r.Format = &format{Type: "json_schema"}
		r.Format.Schema.Name, r.Format.Schema.Schema = "reply", req.Format
	}
	for _, spec := range req.Tools {
		r.Tools = append(r.Tools, tool{Type: "function", Function: function{Name: spec.Name, Description: spec.Description, Parameters: spec.Parameters}})
	}
	return r
}

func encodeMessages(messages []llm.Message, q quirks, echoes *echoes) (encoded []message) {
	if q.has(noSystem) && len(messages) > 0 && messages[0].Role == llm.System {
		messages = slices.Clone(messages)
		messages[0].Role = llm.User
	}
	// Servers want an id on each call and on its result, though not all give one.
	type pair struct{ given, sent string }
	var open []pair
	for i, m := range llm.Alternate(messages) {
		out := message{Role: m.Role, Content: m.Text}
		if m.Role == llm.Tool {
			n := max(slices.IndexFunc(open, func(p pair) bool { return p.given == m.CallID }), 0)
			out.CallID = open[n].sent
			open = slices.Delete(open, n, n+1)
		}
		for j, call := range m.Calls {
			sent, echo := tool{ID: call.ID, Type: "function", Function: function{Name: call.Name, Arguments: "{}"}}, echoes.of(call.ID)
			if call.ID == "" || q.has(shortIDs) {
				sent.ID = fmt.Sprintf("c%05d%03d", i, j)
			}
			if json.Valid(call.Args) && call.Args[0] == '{' {
				sent.Function.Arguments = string(call.Args)
			}
			if sent.Extra = echo.extra; sent.Extra == nil && j == 0 && q.has(wantsSignature) {
				sent.Extra = json.RawMessage(unknownSignature)
			}
			if j == 0 && !q.has(noReasoning) {
				out.Reasoning, out.Details = echo.reasoning, echo.details
			}
			open, out.Calls = append(open, pair{call.ID, sent.ID}), append(out.Calls, sent)
		}
		if m.Role == llm.Assistant && q.has(wantsReasoning) {
			out.Reasoning = cmp.Or(out.Reasoning, unknownReasoning)
		}
		encoded = append(encoded, out)
	}
	return encoded
}
