package prompt

import (
	"slices"

	"agentzero/agent/tools"
	"agentzero/bridge"
)

// A weak model never ends a string by itself. Servers refuse bounds much above this.
const longestText = 1500

var keys = []string{"enter", "ctrl+c", "ctrl+d", "esc", "tab", "up", "down"}

// grammar is the schema of this round's reply. Only real tabs, and calls that are of use now, can be written in it.
func (s Scene) grammar(history []Turn, memory Memory) schema {
	answer := closed(property{name: "answer", schema: text(1)})
	var calls, sends []schema
	for _, spec := range s.Offer.Specs() {
		if !s.useful(spec.Name, memory) {
			continue
		}
		call, legal := s.call(spec)
		if legal {
			calls = append(calls, call)
		}
		if legal && spec.Name == tools.TermSend {
			server := slices.Clone(call.Properties)
			server[0].name = backgroundVerb
			calls = append(calls, closed(server...))
		}
		if legal && (spec.Name == tools.TermSend || spec.Name == tools.StageSend) && len(s.tabsFor(spec.Name)) > 1 {
			sends = append(sends, call)
		}
	}
	// A list is only for work in several tabs at once. Otherwise a small model fills it with guesses.
	if sends != nil && s.PromptCalls > 1 {
		calls = append(calls, schema{Type: "array", Items: &schema{AnyOf: sends}, MinItems: 2, MaxItems: s.PromptCalls})
	}
	if calls != nil && s.answerIsEarly(history, memory) {
		return schema{AnyOf: calls}
	}
	return schema{AnyOf: append(calls, answer)}
}

// answerIsEarly reports whether an answer now could only be invented, or would leave the work half done.
func (s Scene) answerIsEarly(history []Turn, memory Memory) bool {
	switch memory.Last {
	case Asked, Misfired:
		return true
	case Nudged: // the claim may be true of an earlier goal
		return !slices.ContainsFunc(history, func(turn Turn) bool { return len(turn.Calls) > 0 })
	default:
		return memory.Round == 1 && len(s.namedFiles(memory.Goal)) > 0
	}
}

func text(least int) schema { return schema{Type: "string", MinLength: least, MaxLength: longestText} }

func (s Scene) useful(tool tools.Name, memory Memory) bool {
	switch {
	case memory.Round == memory.MaxRounds && memory.Worked, memory.Last == Repeated:
		return false
	case memory.Last == Asked:
		return tool == tools.TermSendKey
	}
	switch tool {
	case tools.Wait:
		return len(memory.Open) > 0
	case tools.MeetingSay:
		return len(memory.Meeting) > 0
	case tools.StageStatus:
		return s.NoMemory // the memory lists the tabs
	}
	return true
}

func (s Scene) call(spec tools.Spec) (call schema, legal bool) {
	ps := []property{{name: verb(spec.Name), schema: schema{Type: "boolean"}}}
	for _, p := range spec.Params {
		value := property{name: p.Name, schema: text(1)}
		switch {
		case p.Name == "tab":
			names := s.tabsFor(spec.Name)
			if len(names) == 0 && spec.Name == tools.TermSend {
				continue // Read opens a tab for it
			} else if len(names) == 0 {
				return call, false
			}
			value.schema, value.optional = schema{Enum: names}, len(names) == 1
		case p.Name == "tabs" && p.Required:
			names := s.tabsFor(tools.StageSend)
			if len(names) < 2 {
				return call, false
			}
			value.schema = schema{Type: "array", Items: &schema{Enum: names}, MinItems: 2, MaxItems: len(names)}
		case p.Name == "profile":
			value.schema = schema{Enum: append([]string{"shell"}, s.Profiles...)}
		case p.Name == "key":
			value.schema = schema{Enum: keys}
		case spec.Name == tools.TermSendKey:
			value.schema = text(0)
		case p.Name != spec.Main && !p.Required:
			continue // its default serves
		}
		if p.Name == spec.Main {
			ps[0].schema = value.schema
		} else {
			ps = append(ps, value)
		}
	}
	return closed(ps...), true
}

func (s Scene) tabsFor(tool tools.Name) []string {
	return tools.Names(slices.DeleteFunc(slices.Clone(s.Tabs), func(t bridge.TabInfo) bool { return !tools.Legal(tool, t) }))
}
