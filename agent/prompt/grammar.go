package prompt

import (
	"slices"

	"agentzero/agent/tools"
	"agentzero/bridge"
)

// A weak model never ends a string by itself. Servers refuse bounds much above these.
const (
	longestText = 1500
	longestName = 24
)

// grammar is the schema of this round's reply. Only real tabs, and calls that are legal now, can be written in it.
func (s Scene) grammar(memory Memory) schema {
	answer := closed(property{name: "answer", schema: text(longestText)})
	var calls []schema
	for _, spec := range s.Offer.Specs() {
		if args, legal := s.arguments(spec, memory); legal {
			calls = append(calls, closed(
				property{name: "name", schema: schema{Const: string(spec.Name)}},
				property{name: "arguments", schema: args}))
		}
	}
	if memory.Round == memory.MaxRounds && memory.Worked {
		return answer
	}
	list := schema{Type: "array", Items: &schema{AnyOf: calls}, MinItems: 1, MaxItems: s.PromptCalls}
	return schema{AnyOf: []schema{closed(property{name: "calls", schema: list}), answer}}
}

func text(most int) schema { return schema{Type: "string", MinLength: 1, MaxLength: most} }

func (s Scene) arguments(spec tools.Spec, memory Memory) (args schema, legal bool) {
	if spec.Name == tools.Wait && len(memory.Open) == 0 || spec.Name == tools.MeetingSay && len(memory.Meeting) == 0 {
		return args, false
	}
	var ps []property
	for _, p := range spec.Params {
		value := property{p.Name, schema{Type: string(p.Kind)}, !p.Required}
		switch p.Name {
		case "tab":
			value = property{name: p.Name, schema: schema{Enum: s.tabsFor(spec.Name)}}
			if len(value.schema.Enum) == 0 {
				return args, false
			}
		case "tabs":
			names := memory.Meeting
			if spec.Name == tools.MeetingCreate {
				names = s.tabsFor(tools.StageSend)
			}
			if len(names) == 0 {
				return args, false
			}
			value.schema.Items, value.schema.MinItems, value.schema.MaxItems = &schema{Enum: names}, 1, len(names)
		case "profile":
			value.schema = schema{Enum: append([]string{"shell"}, s.Profiles...)}
		case "name", "key":
			value.schema = text(longestName)
		case "text", "topic":
			value.schema = text(longestText)
		}
		ps = append(ps, value)
	}
	return closed(ps...), true
}

func (s Scene) tabsFor(tool tools.Name) []string {
	return tools.Names(slices.DeleteFunc(slices.Clone(s.Tabs), func(t bridge.TabInfo) bool { return !tools.Legal(tool, t) }))
}
