package openai

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"time"

	"agentzero/agent/llm"
	"agentzero/agent/llm/wire"
	"agentzero/bridge/phrase"
)

const (
	// envelope is about how much larger a streamed reasoning detail is than its words.
	envelope       = 16
	maxLineBytes   = 8 << 20
	maxStreamBytes = 256 << 20 // with the envelopes and comments
)

// loose is a field that servers send as a string or as an object. An object is
// kept as its JSON.
type loose string

func (l *loose) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || data[0] == 'n' {
		return json.Unmarshal(data, (*string)(l))
	}
	*l = loose(data)
	return nil
}

func (l loose) message() string {
	var object struct{ Message string }
	_ = json.Unmarshal([]byte(l), &object)
	return cmp.Or(object.Message, string(l))
}

type chunk struct {
	Error   loose
	Choices []struct {
		Delta  delta
		Finish string `json:"finish_reason"`
	}
	Usage struct {
		Prompt int `json:"prompt_tokens"`
		Output int `json:"completion_tokens"`
		Of     struct {
			Reasoning int `json:"reasoning_tokens"`
		} `json:"completion_tokens_details"`
	}
	Timings struct { // llama.cpp's
		Prompt float64 `json:"prompt_ms"`
		Output float64 `json:"predicted_ms"`
	}
}

type delta struct {
	Content, Reasoning string
	ReasoningContent   string            `json:"reasoning_content"`
	Calls              []callPiece       `json:"tool_calls"`
	Details            []json.RawMessage `json:"reasoning_details"`
}

// size is what a chunk adds to the reply.
func (c chunk) size() (bytes int) {
	for _, choice := range c.Choices {
		d := choice.Delta
		bytes += len(d.Content) + max(len(d.Reasoning), len(d.ReasoningContent))
		for _, detail := range d.Details {
			bytes += len(detail) / envelope
		}
		for _, call := range d.Calls {
			bytes += 1 + len(call.Function.Name) + len(call.Function.Arguments) + len(call.Extra)
		}
	}
	return bytes
}

type callPiece struct {
	Index    int
	ID       string
	Extra    loose `json:"extra_content"`
	Function struct {
		Name      string
		Arguments loose
	}
}

// assembly is a reply as its pieces arrive.
type assembly struct {
	llm.Reply
	text, reasoning strings.Builder
	open            map[int]int // the server's index of a call to ours
	finish          string
	echoes          []echo // one for each call
	details         []json.RawMessage
	wantedBack      bool // the reasoning came as reasoning_content
}

// addCall continues a call or starts one. The index alone cannot tell which,
// since some servers give every call index 0 and others give none.
func (a *assembly) addCall(p callPiece) {
	i, known := a.open[p.Index]
	if known {
		last := a.Calls[i]
		switch {
		case p.ID != "" && last.ID != "" && p.ID != last.ID:
			known = false
		case p.Function.Name != "" && last.Name != "":
			// Some servers repeat the name with each piece of the arguments.
			whole := bytes.HasSuffix(bytes.TrimSpace(last.Args), []byte("}")) && json.Valid(last.Args)
			known = p.Function.Name == last.Name && (!whole || p.Function.Arguments == "" && p.ID == last.ID && p.ID != "")
		}
	}
	if !known {
		i = len(a.Calls)
		a.open[p.Index] = i
		a.Calls, a.echoes = append(a.Calls, llm.Call{}), append(a.echoes, echo{})
	}
	if json.Valid([]byte(p.Extra)) {
		a.echoes[i].extra = json.RawMessage(p.Extra)
	}
	call := &a.Calls[i]
	call.ID, call.Name = cmp.Or(call.ID, p.ID), cmp.Or(call.Name, p.Function.Name)
	call.Args = append(call.Args, p.Function.Arguments...)
}

func (a *assembly) add(c chunk, stream func(llm.Delta)) {
	a.PromptTokens, a.OutputTokens = max(a.PromptTokens, c.Usage.Prompt), max(a.OutputTokens, c.Usage.Output)
	a.ReasoningTokens = max(a.ReasoningTokens, c.Usage.Of.Reasoning)
	a.PromptTime = max(a.PromptTime, time.Duration(c.Timings.Prompt*float64(time.Millisecond)))
	a.OutputTime = max(a.OutputTime, time.Duration(c.Timings.Output*float64(time.Millisecond)))
	if len(c.Choices) == 0 {
		return
	}
	d := c.Choices[0].Delta
	a.finish = cmp.Or(c.Choices[0].Finish, a.finish)
	a.details, a.wantedBack = append(a.details, d.Details...), a.wantedBack || d.ReasoningContent != ""
	piece := llm.Delta{Text: d.Content, Reasoning: cmp.Or(d.Reasoning, d.ReasoningContent)}
	a.text.WriteString(piece.Text)
	a.reasoning.WriteString(piece.Reasoning)
	if stream != nil && piece != (llm.Delta{}) {
		stream(piece)
	}
	for _, call := range d.Calls {
		a.addCall(call)
	}
}

// read takes a stream of server-sent events.
func read(ctx context.Context, body io.Reader, maxTokens int, stream func(llm.Delta)) (llm.Reply, []echo, error) {
	a, budget := assembly{open: map[int]int{}}, wire.BudgetFor(maxTokens)
	lines := bufio.NewScanner(io.LimitReader(body, maxStreamBytes))
	lines.Buffer(nil, maxLineBytes)
	for lines.Scan() && ctx.Err() == nil {
		data, ok := bytes.CutPrefix(lines.Bytes(), []byte("data:"))
		if data = bytes.TrimSpace(data); !ok || len(data) == 0 {
			continue
		}
		if string(data) == "[DONE]" {
			break
		}
		var c chunk
		if json.Unmarshal(data, &c) != nil {
			return llm.Reply{}, nil, wire.ErrEarlyEnd
		}
		if c.Error != "" {
			return llm.Reply{}, nil, errors.New(c.Error.message())
		}
		if !budget.Spend(c.size()) {
			a.finish, a.Endless = "length", true
			break
		}
		a.add(c, stream)
	}
	if err := cmp.Or(ctx.Err(), lines.Err()); err != nil {
		return llm.Reply{}, nil, err
	}
	switch {
	case a.finish == "" || a.finish == "error" || a.finish == "abort":
		return llm.Reply{}, nil, wire.ErrEarlyEnd
	case a.finish == "content_filter":
		return llm.Reply{}, nil, phrase.Errorf("model.content_filter_stopped_reply", "its content filter stopped the reply")
	// Ollama says "tool_calls" even of a call that the limit cut.
	case a.finish == "length" || maxTokens > 0 && a.OutputTokens >= maxTokens:
		a.Cut, a.Calls = true, nil
	}
	for i, call := range a.Calls {
		if len(bytes.TrimSpace(call.Args)) == 0 {
			a.Calls[i].Args = json.RawMessage("{}")
		} else if !json.Valid(call.Args) {
			// As a JSON string it can be stored and logged, and is still no object.
			a.Calls[i].Args, _ = json.Marshal(string(call.Args))
		}
	}
	a.Text, a.Reasoning = a.text.String(), a.reasoning.String()
	if len(a.Calls) > 0 {
		if a.echoes[0].details = a.details; a.wantedBack {
			a.echoes[0].reasoning = a.Reasoning
		}
	}
	return a.Reply, a.echoes, nil
}
