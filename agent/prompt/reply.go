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
	// With every shell busy the grammar lets a command name no tab, and it gets a new one.
	if s.Dialect == Grammar && len(calls) == 1 && calls[0].Name == tools.TermSend && calls[0].Fault == "" &&
		len(s.tabsFor(tools.TermSend)) == 0 && s.Offer.Parse(raw[0], nil).Args.Tab == "" {
		calls[0].Args.Tab = ""
		calls = append([]tools.Call{{Name: tools.StageOpen, Args: tools.Args{Profile: "shell"}}}, calls...)
	}
	return text, calls, nil
}

var (
	reasoning = regexp.MustCompile(`(?s)^\s*<think>.*?(</think>|$)`)
	// wrapping is what models put around a call that they write as text.
	wrapping = regexp.MustCompile("^(?:\\s|```(?:json|tool_call|tool_code)?|</?tool_call>)*")
	// attempt is the start of a call that names its tool in a field.
	attempt = regexp.MustCompile(`^\[?\s*\{\s*"(?:tool_calls"|name"\s*:\s*"[^"]*"\s*,\s*"(?:arguments|parameters)")`)
)

type jsonObject = map[string]json.RawMessage

// readText finds calls only if the whole text is calls. One that is quoted in prose is part of the answer.
func (s Scene) readText(text string) (answer string, calls []llm.Call, err error) {
	rest := text[len(wrapping.FindString(text)):]
	// What looks like a call and is none must not pass for an answer.
	tried := attempt.MatchString(rest) || s.Dialect != Native && strings.HasPrefix(strings.TrimLeft(rest, "[ \n"), `{"`)
	var objects []jsonObject
	for rest != "" {
		var value json.RawMessage
		dec := json.NewDecoder(strings.NewReader(rest))
		if dec.Decode(&value) != nil {
			if tried && objects == nil {
				return "", nil, ErrBroken
			}
			return text, nil, nil
		}
		objects = append(objects, listed(value)...)
		rest = rest[dec.InputOffset():]
		rest = rest[len(wrapping.FindString(rest)):]
	}
	if len(objects) == 1 && objects[0]["name"] == nil && json.Unmarshal(objects[0]["answer"], &answer) == nil {
		return answer, nil, nil
	}
	for _, object := range objects {
		call, ok := s.asCall(object)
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
	return "", calls, nil
}

// listed opens a list of calls, bare or under "tool_calls". Any other value is one item.
func listed(value json.RawMessage) (objects []jsonObject) {
	var object jsonObject
	if json.Unmarshal(value, &object) == nil && object["tool_calls"] != nil {
		value = object["tool_calls"]
	}
	if json.Unmarshal(value, &objects) != nil {
		return []jsonObject{object}
	}
	return objects
}

// asCall tells a call from other JSON, which may well be an answer.
func (s Scene) asCall(object jsonObject) (call llm.Call, ok bool) {
	if s.Dialect != Native {
		if call, ok = expand(object); ok {
			return call, true
		}
	}
	if inner := object["function"]; inner != nil {
		object = listed(json.RawMessage("[" + string(inner) + "]"))[0]
	}
	if json.Unmarshal(object["name"], &call.Name) != nil {
		return call, false
	}
	if call.Args = object["arguments"]; call.Args == nil {
		call.Args = object["parameters"]
	}
	return call, call.Args != nil || s.Offer.Parse(call, nil).Fault == ""
}

var spoken = regexp.MustCompile(`"answer"\s*:\s*"((?:[^"\\]|\\[^u]|\\u[0-9a-fA-F]{4})*)`)

// Preview is what a person should see of a reply that is still streaming.
func Preview(partial string) string {
	if !strings.HasPrefix(strings.TrimLeft(partial, "[ \n"), "{") {
		return partial
	}
	var text string
	if found := spoken.FindStringSubmatch(partial); found != nil {
		_ = json.Unmarshal([]byte(`"`+found[1]+`"`), &text) // what cannot be read is not shown
	}
	return text
}
