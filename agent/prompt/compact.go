package prompt

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"agentzero/agent/llm"
	"agentzero/agent/tools"
)

// A model without native tools writes a call as one flat object, whose first
// key names the tool and holds its main argument:
//
//	{"command": "make test", "tab": "build"}
//	{"stage_open": "shell"}
//
// That is a third of the tokens of a nested call, and the first word that the
// model chooses is the decision itself.

// verb is the key that names a tool. Small models know "command" and not "term_send".
func verb(tool tools.Name) string {
	if tool == tools.TermSend {
		return "command"
	}
	return string(tool)
}

// backgroundVerb is term_send with background set. As an argument that follows the command, a small model never sets it.
const backgroundVerb = "background"

// These two end a run: with its result, or with why there is none.
const answerVerb, cannotVerb = "answer", "cannot"

// written is a past reply in that form, since a small model copies what it sees.
func written(t Turn) string {
	var calls []string
	for _, c := range t.Calls {
		calls = append(calls, compact(c))
	}
	switch len(calls) {
	case 0:
		return `{"answer": ` + quote(t.Text) + `}`
	case 1:
		return calls[0]
	}
	return "[" + strings.Join(calls, ", ") + "]"
}

func compact(c tools.Call) string {
	t, values, first := c.Name.Tool(), c.Values(), verb(c.Name)
	if c.Args.Background {
		first = backgroundVerb
		delete(values, backgroundVerb)
	}
	main, rest := "true", ""
	for _, name := range t.Params() {
		switch value, given := values[name]; {
		case name == t.First() && given:
			main = string(value)
		case name == t.First():
			main = `""`
		case given:
			rest += fmt.Sprintf(", %q: %s", name, value)
		}
	}
	return fmt.Sprintf("{%s: %s%s}", quote(first), main, rest)
}

// expand reads a call in that form.
func expand(object tools.Values) (llm.Call, bool) {
	if command := object[backgroundVerb]; bytes.HasPrefix(command, []byte(`"`)) && object[verb(tools.TermSend)] == nil {
		object[verb(tools.TermSend)], object[backgroundVerb] = command, json.RawMessage("true")
	}
	for _, t := range tools.All() {
		main, found := object[verb(t.Name)]
		if !found {
			main, found = object[string(t.Name)]
		}
		if found {
			object[t.First()] = main
			return llm.Call{Name: string(t.Name), Args: tools.JSON(object)}, true
		}
	}
	return llm.Call{}, false
}

func quote(text string) string { return string(tools.JSON(text)) }
