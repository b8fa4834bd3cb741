package prompt

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"agentzero/agent/llm"
	"agentzero/agent/tools"
)

// Read returns these for a reply that is neither calls nor an answer.
var (
	ErrEmpty  = errors.New("the model's reply was empty")
	ErrCut    = errors.New("the model's reply was cut off by the token limit")
	ErrBroken = errors.New("the model's reply was a call that cannot be read")
)

// Read takes a reply as models really write it. With calls, text is the thought
// that came with them; without, it is the answer.
func (s Scene) Read(reply llm.Reply) (text string, calls []tools.Call, err error) {
	if reply.Cut {
		return "", nil, ErrCut
	}
	text, raw := strings.TrimSpace(reasoning.ReplaceAllString(reply.Text, "")), reply.Calls
	if len(raw) == 0 {
		if text, raw, err = s.readText(text); err != nil {
			return "", nil, err
		}
	}
	if len(raw) == 0 && strings.TrimSpace(text) == "" {
		return "", nil, ErrEmpty
	}
	for _, c := range raw {
		calls = append(calls, s.Offer.Parse(c, s.Tabs))
	}
	return text, calls, nil
}

var (
	reasoning = regexp.MustCompile(`(?s)^\s*<think>.*?(</think>|$)`)
	// wrapping is what models put around a call that they write as text.
	wrapping = regexp.MustCompile("^(?:\\s|```(?:json|tool_call|tool_code)?|</?tool_call>)*")
	// attempt is the start of a call or of the grammar's object.
	attempt = regexp.MustCompile(`^\[?\s*\{\s*"(?:(?:calls|tool_calls|thought|answer)"|name"\s*:\s*"[^"]*"\s*,\s*"(?:arguments|parameters)")`)
)

// inText is a call, a list of calls or an answer, written as JSON.
type inText struct {
	Name       string          `json:"name"`
	Arguments  json.RawMessage `json:"arguments"`
	Parameters json.RawMessage `json:"parameters"`
	Function   *inText         `json:"function"`
	Calls      []inText        `json:"calls"`
	ToolCalls  []inText        `json:"tool_calls"`
	Thought    string          `json:"thought"`
	Answer     *string         `json:"answer"`
}

// readText finds calls only if the whole text is calls. One that is quoted in prose is part of the answer.
func (s Scene) readText(text string) (words string, calls []llm.Call, err error) {
	rest := text[len(wrapping.FindString(text)):]
	tried := attempt.MatchString(rest)
	var items []inText
	for rest != "" {
		var value json.RawMessage
		dec := json.NewDecoder(strings.NewReader(rest))
		if dec.Decode(&value) != nil {
			if tried && items == nil {
				return "", nil, ErrBroken
			}
			return text, nil, nil
		}
		if value[0] != '[' {
			value = json.RawMessage("[" + string(value) + "]")
		}
		var more []inText
		if json.Unmarshal(value, &more) != nil {
			return text, nil, nil
		}
		items = append(items, more...)
		rest = rest[dec.InputOffset():]
		rest = rest[len(wrapping.FindString(rest)):]
	}
	if len(items) == 1 {
		one := items[0]
		switch listed := append(one.Calls, one.ToolCalls...); {
		case len(listed) > 0:
			items = listed
		case one.Answer != nil && one.Name == "":
			return *one.Answer, nil, nil
		}
		words = one.Thought
	}
	for _, item := range items {
		call, ok := s.asCall(item)
		if !ok && tried {
			return "", nil, ErrBroken
		} else if !ok {
			return text, nil, nil
		}
		calls = append(calls, call)
	}
	if calls == nil {
		return text, nil, nil
	}
	return words, calls, nil
}

// asCall tells a call from other JSON that has a "name", which may well be an answer.
func (s Scene) asCall(item inText) (llm.Call, bool) {
	if item.Function != nil {
		item = *item.Function
	}
	call := llm.Call{Name: item.Name, Args: item.Arguments}
	if call.Args == nil {
		call.Args = item.Parameters
	}
	return call, call.Name != "" && (call.Args != nil || s.Offer.Parse(call, nil).Fault == "")
}

var spoken = regexp.MustCompile(`"(?:thought|answer)"\s*:\s*"((?:[^"\\]|\\[^u]|\\u[0-9a-fA-F]{4})*)`)

// Preview is what a person should see of a reply that is still streaming.
func Preview(partial string) string {
	if !strings.HasPrefix(strings.TrimSpace(partial), "{") {
		return partial
	}
	var text string
	if all := spoken.FindAllStringSubmatch(partial, -1); all != nil {
		_ = json.Unmarshal([]byte(`"`+all[len(all)-1][1]+`"`), &text) // what cannot be read is not shown
	}
	return text
}
