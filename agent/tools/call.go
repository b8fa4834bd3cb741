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
	"agentzero/bridge"
)

// Args holds the arguments of every tool; each uses a few.
type Args struct {
	Profile    string   `json:"profile,omitempty"`
	Name       string   `json:"name,omitempty"`
	Topic      string   `json:"topic,omitempty"`
	Tab        string   `json:"tab,omitempty"`
	Text       string   `json:"text,omitempty"`
	Key        string   `json:"key,omitempty"`
	Tabs       []string `json:"tabs,omitempty"`
	Lines      int      `json:"lines,omitempty"`
	Background bool     `json:"background,omitempty"`
}

// JSON writes the arguments as a model would: "&&" and "<" stay as they are.
func (a Args) JSON() json.RawMessage {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(a) // strings and numbers cannot fail
	return bytes.TrimSpace(buf.Bytes())
}

// Call is a checked call. One with a Fault is refused, and the model told why.
type Call struct {
	ID    string
	Name  Name
	Args  Args
	Fault string
}

// Identity is equal for the same tool with the same arguments, in any key order.
func (c Call) Identity() string {
	c.Args.Tab = strings.ToLower(c.Args.Tab)
	return string(c.Name) + string(c.Args.JSON())
}

// Parse checks a call against the tools on offer and coerces its arguments by
// their schema. It fills in the tab's real name if tabs decides it already.
func (o Offer) Parse(raw llm.Call, tabs []bridge.TabInfo) Call {
	call := Call{ID: raw.ID, Name: Name(strings.ToLower(strings.TrimSpace(raw.Name)))}
	offered := o.Specs()
	i := slices.IndexFunc(offered, func(s Spec) bool { return s.Name == call.Name })
	if i < 0 {
		var names []string
		for _, s := range offered {
			names = append(names, string(s.Name))
		}
		call.Name = cmp.Or(call.Name, "unnamed")
		call.Fault = fmt.Sprintf("there is no tool %q: the tools are %s", raw.Name, strings.Join(names, ", "))
		return call
	}
	if err := call.Args.fill(offered[i], raw.Args); err != nil {
		call.Fault = fmt.Sprintf("%v: call %s", err, offered[i].Signature())
	} else if slices.Contains(offered[i].Params, tab) {
		if found, err := Find(call.Name, call.Args.Tab, tabs); err == nil {
			call.Args.Tab = found.Name
		}
	}
	return call
}

// Signature is the tool with its parameters, as in "term_read(tab?, lines?)".
func (s Spec) Signature() string {
	var params []string
	for _, p := range s.Params {
		if !p.Required {
			p.Name += "?"
		}
		params = append(params, p.Name)
	}
	return fmt.Sprintf("%s(%s)", s.Name, strings.Join(params, ", "))
}

func (a *Args) fill(spec Spec, raw json.RawMessage) error {
	var quoted string // some servers give the object as a string
	if json.Unmarshal(raw, &quoted) == nil {
		raw = json.RawMessage(quoted)
	}
	var given map[string]json.RawMessage
	if len(bytes.TrimSpace(raw)) > 0 && json.Unmarshal(raw, &given) != nil {
		return errors.New("the arguments are not a JSON object")
	}
	set := map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		value := given[key]
		i := slices.IndexFunc(spec.Params, func(p Param) bool { return strings.EqualFold(p.Name, key) })
		if i < 0 || string(value) == "null" {
			continue
		}
		p := spec.Params[i]
		if err := a.set(p, value); err != nil {
			return fmt.Errorf("%q must be of type %s", p.Name, p.Kind)
		}
		text, _ := scalar(value)
		set[p.Name] = strings.TrimSpace(text) != "" || p.Kind == Array && len(a.Tabs) > 0
	}
	for _, p := range spec.Params {
		if p.Required && !set[p.Name] {
			return fmt.Errorf("%q is missing", p.Name)
		}
	}
	if spec.Name == TermSendKey && a.Key == "" && a.Text == "" {
		return errors.New(`"key" and "text" are both missing`)
	}
	return nil
}

func (a *Args) set(p Param, value json.RawMessage) error {
	if p.Kind == Array && json.Unmarshal(value, &a.Tabs) == nil {
		return nil
	}
	text, err := scalar(value)
	if err != nil {
		return err
	}
	word := strings.TrimSpace(text)
	switch p.Name {
	case "text":
		a.Text = text
	case "tab":
		a.Tab = word
	case "key":
		a.Key = word
	case "profile":
		a.Profile = word
	case "name":
		a.Name = word
	case "topic":
		a.Topic = word
	case "background":
		a.Background, err = strconv.ParseBool(cmp.Or(word, "false"))
	case "lines":
		a.Lines, err = strconv.Atoi(strings.TrimSuffix(cmp.Or(word, "0"), ".0"))
	case "tabs":
		a.Tabs = nil
		for name := range strings.SplitSeq(strings.Trim(word, "[]"), ",") {
			if name = strings.Trim(name, `"' `); name != "" {
				a.Tabs = append(a.Tabs, name)
			}
		}
	}
	return err
}

// scalar gives a string, number or boolean as text.
func scalar(value json.RawMessage) (text string, err error) {
	switch value[0] {
	case '"':
		err = json.Unmarshal(value, &text)
		return text, err
	case '{', '[':
		return "", errors.New("not a scalar")
	}
	return string(value), nil
}
