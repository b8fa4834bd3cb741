package prompt

import (
	"regexp"
	"strings"

	"agentzero/agent/llm"
	"agentzero/agent/tools"
)

func (s Scene) composing(menu Menu, nudge string) llm.Request {
	req := llm.Request{MaxTokens: s.replyTokens(), Messages: []llm.Message{
		{Role: llm.System, Text: "You are an expert programmer."},
		{Role: llm.User, Text: tools.Defuse(strings.TrimSpace(Clip(menu.Compose.Text, s.Context/2) + "\n" + nudge))},
	}}
	if menu.Vary {
		req.Temperature = varied
	}
	return req
}

var codeBlock = regexp.MustCompile("(?s)^(.*?)```[\\w+]*\\n(.*?)\\n *```")

// Complete reports whether a reply has its code, so that what follows need not be waited for.
func (*Composition) Complete(text string) bool { return codeBlock.MatchString(text) }

// Read takes the first block of code in a reply, and the words before it as the thought.
func (c *Composition) Read(reply llm.Reply) (Said, error) {
	m := codeBlock.FindStringSubmatch(withoutReasoning(reply.Text))
	if m == nil && reply.Cut {
		return Said{}, ErrCut
	} else if m == nil {
		return Said{}, ErrBroken
	}
	return Said{Text: strings.TrimSpace(m[1]), Calls: []tools.Call{c.Call(m[2])}}, nil
}
