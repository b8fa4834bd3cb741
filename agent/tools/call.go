package tools

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"agentzero/agent/llm"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
)

// Args are the arguments by which calls are ordered and their jobs followed, whichever tool has them.
type Args struct {
	Topic      string   `json:"topic,omitempty"`
	Tab        string   `json:"tab,omitempty"`
	Text       string   `json:"text,omitempty"`
	Tabs       []string `json:"tabs,omitempty"`
	Background bool     `json:"background,omitempty"`
}

// JSON writes a value as a model would: "&&" and "<" stay as they are.
func JSON[T any](value T) json.RawMessage {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(value) // arguments are strings and numbers, which cannot fail
	return bytes.TrimSpace(buf.Bytes())
}

// Call is a checked call. One with a Fault is refused, and the model told why.
type Call struct {
	ID    string
	Name  Name
	JSON  json.RawMessage // all its arguments, in their schema's order and types
	Args  Args
	Fault error
	Check bool // the runtime proposed it, as the project's test or build
}

// NewCall is a call that the runtime makes itself.
func NewCall[A any](name Name, args A) Call {
	return Offer{Peers: true, Work: true}.Parse(llm.Call{Name: string(name), Args: JSON(args)}, nil)
}

// Values are a call's arguments by name.
type Values map[string]json.RawMessage

// Values returns a copy.
func (c Call) Values() Values {
	values := Values{}
	_ = json.Unmarshal(c.JSON, &values) // we wrote it
	return values
}

// With returns the call with other arguments.
func (c Call) With(values Values) Call {
	var members []string
	for _, name := range c.Name.Tool().Params() {
		if value, given := values[name]; given {
			members = append(members, fmt.Sprintf("%q:%s", name, value))
		}
	}
	c.JSON, c.Args = json.RawMessage("{"+strings.Join(members, ",")+"}"), Args{}
	_ = json.Unmarshal(c.JSON, &c.Args) // no tool gives these names other types
	return c
}

// Identity is equal for the same tool with the same arguments, in any key order.
func (c Call) Identity() string {
	tab := `"tab":` + string(JSON(c.Args.Tab))
	return string(c.Name) + strings.Replace(string(c.JSON), tab, strings.ToLower(tab), 1)
}

// Parse checks a call against the tools on offer and coerces its arguments by
// their schema. It fills in the tab's real name if tabs decides it already.
func (o Offer) Parse(raw llm.Call, tabs []roster.Tab) Call {
	call := Call{ID: raw.ID, Name: Name(strings.ToLower(strings.TrimSpace(raw.Name))), JSON: json.RawMessage("{}")}
	t := call.Name.Tool()
	if t.prepare == nil || !o.has(t) {
		var names []string
		for _, t := range o.Tools() {
			names = append(names, string(t.Name))
		}
		call.Name = cmp.Or(call.Name, "unnamed")
		call.Fault = phrase.Errorf("tool.no_tool", "there is no tool %q: the tools are %s", raw.Name, strings.Join(names, ", "))
		return call
	}
	values, err := t.read(raw.Args)
	if call = call.With(values); err != nil {
		call.Fault = phrase.Errorf("tool.wrong_arguments", "%w: call %s", err, t.Signature())
	} else if slices.Contains(t.Params(), "tab") {
		if found, err := Find(call.Name, call.Args.Tab, tabs); err == nil {
			values["tab"] = JSON(found.Name)
			call = call.With(values)
		}
	}
	return call
}

// Signature is the tool with its parameters, as in "term_read(tab?, lines?)".
func (t *Tool) Signature() string {
	params := slices.Clone(t.Params())
	for i, name := range params {
		if !slices.Contains(t.Schema().Required, name) {
			params[i] += "?"
		}
	}
	return fmt.Sprintf("%s(%s)", t.Name, strings.Join(params, ", "))
}

// read leaves out what the schema does not know, and what says nothing.
func (t *Tool) read(raw json.RawMessage) (Values, error) {
	var quoted string // some servers give the object as a string
	if json.Unmarshal(raw, &quoted) == nil {
		raw = json.RawMessage(quoted)
	}
	given, values := Values{}, Values{}
	if len(bytes.TrimSpace(raw)) > 0 && json.Unmarshal(raw, &given) != nil {
		return nil, phrase.Errorf("tool.arguments_not_json_object", "the arguments are not a JSON object")
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		name := strings.ToLower(key)
		schema, known := t.Schema().Properties[name]
		if !known || string(given[key]) == "null" {
			continue
		}
		value, blank, err := coerce(given[key], schema.Type, slices.Contains(verbatim, name))
		if err != nil {
			return values, phrase.Errorf("tool.must_type", "%q must be of type %s", name, schema.Type)
		}
		if !blank || slices.Contains(t.Blank, name) {
			values[name] = value
		}
	}
	for _, name := range t.Schema().Required {
		if values[name] == nil {
			return values, phrase.Errorf("tool.missing", "%q is missing", name)
		}
	}
	return values, nil
}

// verbatim are the parameters in which a space at either end means something.
var verbatim = []string{"text", "old", "new", "with"}

func coerce(value json.RawMessage, kind string, verbatim bool) (coerced json.RawMessage, blank bool, err error) {
	var list []string
	if kind == "array" && json.Unmarshal(value, &list) == nil {
		return JSON(list), len(list) == 0, nil
	}
	text := string(value)
	switch value[0] {
	case '{', '[':
		return nil, false, errors.New("not a scalar")
	case '"':
		_ = json.Unmarshal(value, &text) // it was read as JSON
	}
	word := strings.TrimSpace(text)
	switch kind {
	case "boolean":
		on, err := strconv.ParseBool(cmp.Or(word, "false"))
		return JSON(on), !on, err
	case "integer":
		n, err := strconv.Atoi(strings.TrimSuffix(cmp.Or(word, "0"), ".0"))
		return JSON(n), n == 0, err
	case "array":
		for item := range strings.SplitSeq(strings.Trim(word, "[]"), ",") {
			if item = strings.Trim(item, `"' `); item != "" {
				list = append(list, item)
			}
		}
		return JSON(list), len(list) == 0, nil
	}
	if !verbatim {
		text = word
	}
	return JSON(text), word == "", nil
}
