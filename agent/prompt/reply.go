package prompt

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"agentzero/agent/llm"
	"agentzero/agent/tools"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
)

// Read returns these for a reply that is neither calls nor an answer.
var (
	ErrEmpty  = phrase.Errorf("model.model_reply_empty", "the model's reply was empty")
	ErrCut    = phrase.Errorf("model.model_reply_cut_off", "the model's reply was cut off by the token limit")
	ErrBroken = phrase.Errorf("model.model_reply_call_cannot", "the model's reply was a call that cannot be read")
	ErrLoop   = phrase.Errorf("model.model_reply_repeated_itself", "the model's reply repeated itself")
)

// Said is a reply that could be read. With Calls, Text is the thought that came with them; without, it is the answer.
type Said struct {
	Text   string
	Calls  []tools.Call
	Own    bool // the runtime wrote it, from the facts, with no model call
	Cannot bool // the answer is why the goal could not be reached
}

// Read classes a reply, whichever server it came from: it is an answer, calls, or unreadable.
func (s Scene) Read(reply llm.Reply) (Said, error) {
	if reply.Cut {
		return Said{}, ErrCut
	}
	said, raw := Said{Text: strings.TrimSpace(withoutReasoning(reply.Text))}, reply.Calls
	if s.Dialect != Native && loops(said.Text) || s.Looping(said.Text) {
		return Said{}, ErrLoop
	}
	if len(raw) == 0 {
		var err error
		if said, raw, err = s.readText(said.Text); err != nil {
			return Said{}, err
		}
	}
	if len(raw) == 0 && strings.TrimSpace(said.Text) == "" {
		return Said{}, ErrEmpty
	}
	for _, c := range raw {
		call := s.Offer.Parse(c, s.Tabs)
		command := call.Args.Text
		// The grammar closes a string at its longest, wherever the model had got to.
		if s.Dialect == Grammar && utf8.RuneCountInString(command) == longestText ||
			call.Name == tools.TermSend && !strings.Contains(command, "\n") && loops(command) && strings.Count(command, " ") > 4*leastRepeats {
			return Said{}, ErrLoop
		}
		said.Calls = append(said.Calls, call)
	}
	said.Calls = s.WithShell(said.Calls)
	return said, nil
}

// WithShell opens a tab for a lone command that names none, if every shell is busy.
func (s Scene) WithShell(calls []tools.Call) []tools.Call {
	free := tools.Facts{Tabs: s.Tabs}.TabsFor(tools.TermSend)
	if s.Dialect != Grammar || len(calls) != 1 || calls[0].Name != tools.TermSend || calls[0].Fault != nil || len(free) > 0 {
		return calls
	}
	values := calls[0].Values()
	delete(values, "tab")
	return []tools.Call{tools.NewCall(tools.StageOpen, tools.OpenArgs{Profile: roster.ShellProfile}), calls[0].With(values)}
}

var (
	reasoning = regexp.MustCompile(`(?s)^\s*<think>.*?(</think>|$)`)
	quotation = regexp.MustCompile("`[^`\n]+`")
	// wrapping is what models put around a call that they write as text.
	wrapping = regexp.MustCompile("^(?:\\s|```(?:json|tool_call|tool_code)?|</?tool_call>)*")
	// attempt is the start of a call that names its tool in a field.
	attempt = regexp.MustCompile(`^\[?\s*\{\s*"(?:tool_calls"|name"\s*:\s*"[^"]*"\s*,\s*"(?:arguments|parameters)")`)
	// markup is a call as some family of models writes it, which its server should have read.
	markup = sync.OnceValue(func() *regexp.Regexp {
		var names []string
		for _, t := range tools.All() {
			names = append(names, string(t.Name))
		}
		tool := "(?:" + strings.Join(names, "|") + ")"
		return regexp.MustCompile(`(?m)<function[= ]|</?(?:\w+:)?tool_calls?>|<[|｜](?:tool|python_tag|channel)|<invoke name=|<arg_key>|\[TOOL_(?:CALLS|REQUEST)\]|\bto=functions\.|\bcall:\s*\w+\s*\{|` + "```tool_" +
			`|<` + tool + `[ >]|^\W{0,3}(?:print\(|functions\.|default_api\.|Action: ?)?` + tool + `\s*(?:\(\s*(?:\w+\s*=|["'{]|\)\W*$)|:?\s*\{)|^Action: ?` + tool +
			`|^\s*\[?\{\s*"(?:name|tool|tool_name|function|action)"\s*:\s*"` + tool + `"`)
	})
)

// withoutReasoning drops a thought. Where the template opened it, the reply has only its closing tag.
func withoutReasoning(text string) string {
	text = reasoning.ReplaceAllString(text, "")
	thought, rest, closed := strings.Cut(text, "</think>")
	if closed && !strings.Contains(thought, "<think>") && !strings.HasSuffix(thought, "`") && !json.Valid([]byte(text)) {
		return rest
	}
	return text
}

type jsonObject = tools.Values

// readText finds calls only if the whole text is calls. One that a sentence quotes is part of the answer.
func (s Scene) readText(text string) (said Said, calls []llm.Call, err error) {
	rest := text[len(wrapping.FindString(text)):]
	// What looks like a call and is none must not pass for an answer.
	tried := attempt.MatchString(rest) || s.Dialect != Native && strings.HasPrefix(strings.TrimLeft(rest, "[ \n"), `{"`)
	prose := func(broken bool) (Said, []llm.Call, error) {
		if broken || markup().MatchString(quotation.ReplaceAllString(text, "")) {
			return Said{}, nil, ErrBroken
		}
		return Said{Text: text}, nil, nil
	}
	var objects []jsonObject
	for rest != "" {
		var value json.RawMessage
		dec := json.NewDecoder(strings.NewReader(rest))
		if dec.Decode(&value) != nil {
			return prose(tried)
		}
		objects = append(objects, listed(value)...)
		rest = rest[dec.InputOffset():]
		rest = rest[len(wrapping.FindString(rest)):]
	}
	if len(objects) == 1 && objects[0]["name"] == nil {
		said.Cannot = s.Dialect != Native && json.Unmarshal(objects[0][cannotVerb], &said.Text) == nil
		if said.Cannot || json.Unmarshal(objects[0][answerVerb], &said.Text) == nil {
			return said, nil, nil
		}
	}
	for _, object := range objects {
		call, ok := s.asCall(object)
		if !ok {
			return prose(tried)
		}
		calls = append(calls, call)
	}
	if calls == nil {
		return prose(false)
	}
	return Said{}, calls, nil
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
	return call, call.Args != nil || s.Offer.Parse(call, nil).Fault == nil
}

var spoken = regexp.MustCompile(`"(?:answer|cannot)"\s*:\s*"((?:[^"\\]|\\[^u]|\\u[0-9a-fA-F]{4})*)`)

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
