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

var everyTool = tools.Offer{Peers: true}.Specs()

// verb is the key that names a tool. Small models know "command" and not "term_send".
func verb(tool tools.Name) string {
	if tool == tools.TermSend {
		return "command"
	}
	return string(tool)
}

// backgroundVerb is term_send with background set. As an argument that follows the command, a small model never sets it.
const backgroundVerb = "background"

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
	first := verb(c.Name)
	if c.Args.Background {
		first, c.Args.Background = backgroundVerb, false
	}
	var args jsonObject
	_ = json.Unmarshal(c.Args.JSON(), &args) // we wrote it
	main, rest := "true", ""
	for _, spec := range everyTool {
		for _, p := range spec.Params {
			switch value, given := args[p.Name]; {
			case spec.Name != c.Name:
			case p.Name == spec.Main && given:
				main = string(value)
			case p.Name == spec.Main:
				main = `""`
			case given:
				rest += fmt.Sprintf(", %q: %s", p.Name, value)
			}
		}
	}
	return fmt.Sprintf("{%s: %s%s}", quote(first), main, rest)
}

// expand reads a call in that form.
func expand(object jsonObject) (llm.Call, bool) {
	if command := object[backgroundVerb]; bytes.HasPrefix(command, []byte(`"`)) && object[verb(tools.TermSend)] == nil {
		object[verb(tools.TermSend)], object[backgroundVerb] = command, json.RawMessage("true")
	}
	for _, spec := range everyTool {
		main, found := object[verb(spec.Name)]
		if !found {
			main, found = object[string(spec.Name)]
		}
		if found {
			object[spec.Main] = main
			args, _ := json.Marshal(object) // each value was read as JSON
			return llm.Call{Name: string(spec.Name), Args: args}, true
		}
	}
	return llm.Call{}, false
}

func quote(text string) string {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(text) // a string cannot fail
	return strings.TrimSpace(buf.String())
}
