package openai

import (
	"cmp"
	"encoding/json"
	"fmt"

	"agentzero/agent/llm"
)

type request struct {
	Model     string    `json:"model"`
	Messages  []message `json:"messages"`
	Tools     []tool    `json:"tools,omitempty"`
	Format    *format   `json:"response_format,omitempty"`
	Stream    bool      `json:"stream"`
	Streaming struct {
		Usage bool `json:"include_usage"`
	} `json:"stream_options"`
	Temperature         *float64 `json:"temperature,omitempty"`
	MaxTokens           int      `json:"max_tokens,omitempty"`
	MaxCompletionTokens int      `json:"max_completion_tokens,omitempty"`
}

type message struct {
	Role    llm.Role `json:"role"`
	Content string   `json:"content"`
	Calls   []tool   `json:"tool_calls,omitempty"`
	CallID  string   `json:"tool_call_id,omitempty"`
}

// tool is both the offer of a tool and a call to one.
type tool struct {
	ID       string   `json:"id,omitempty"`
	Type     string   `json:"type"`
	Function function `json:"function"`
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

func encode(model string, req llm.Request, strict bool) request {
	r := request{Model: model, Stream: true}
	r.Streaming.Usage = true
	if strict {
		r.MaxCompletionTokens = req.MaxTokens
	} else {
		r.MaxTokens, r.Temperature = req.MaxTokens, &req.Temperature
	}
	if req.Format != nil {
		r.Format = &format{Type: "json_schema"}
		r.Format.Schema.Name, r.Format.Schema.Schema = "reply", req.Format
	}
	for _, spec := range req.Tools {
		r.Tools = append(r.Tools, tool{Type: "function", Function: function{Name: spec.Name, Description: spec.Description, Parameters: spec.Parameters}})
	}
	// Servers want an id on each call and on its result, though not all give one.
	var unanswered []string
	for i, m := range req.Messages {
		out := message{Role: m.Role, Content: m.Text, CallID: m.CallID}
		if m.Role == llm.Tool && len(unanswered) > 0 {
			out.CallID, unanswered = cmp.Or(m.CallID, unanswered[0]), unanswered[1:]
		} else {
			unanswered = nil
		}
		for j, call := range m.Calls {
			id, args := cmp.Or(call.ID, fmt.Sprintf("c%05d%03d", i, j)), "{}"
			if json.Valid(call.Args) && call.Args[0] == '{' {
				args = string(call.Args)
			}
			unanswered = append(unanswered, id)
			out.Calls = append(out.Calls, tool{id, "function", function{Name: call.Name, Arguments: args}})
		}
		r.Messages = append(r.Messages, out)
	}
	return r
}
