package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agentzero/agent/folder"
	"agentzero/agent/tools"
)

// Menu is what a reply may be in one round. The grammar holds the model to it.
type Menu struct {
	Choices   []Choice
	Serve     bool // a command may be started in the background
	OnlyServe bool // and only there, since it would never end
	Several   bool // sends to several tabs may be listed
	// Answer lets the model end the run, and Cannot lets it end the run only by saying that it failed.
	Answer, Cannot bool
	Vary           bool // the model's best guess has been tried
	// Proposal is the one call that fits, if the model need not be asked.
	Proposal []tools.Call
	// Report is the answer, where code can say all there is to say. With Cannot it tells of a failure.
	Report string
	// Compose takes the place of the choices where code is to be written.
	Compose *Composition
	Pick    *Pick // or where one value is all that is asked
	// Task is what to do now. Without one, the session memory says it.
	Task string
}

// Composition asks for code in plain prose, apart from the conversation. Inside a JSON string,
// a small model writes code far worse.
type Composition struct {
	Text string
	Call func(code string) tools.Call
}

// Choice is a tool with its legal calls.
type Choice struct {
	*tools.Tool
	Forms []tools.Form
}

// Everything is the menu that leaves out only what is of no use now.
func Everything(m Memory, offer tools.Offer, f tools.Facts) Menu {
	menu := Menu{Serve: true, Several: true, Answer: true}
	for _, t := range offer.Tools() {
		over := m.Round == m.MaxRounds && m.Worked || m.Last == Repeated
		if forms := t.Forms(f); len(forms) > 0 && !over && (m.Last != Asked || t.Name == tools.TermSendKey) {
			menu.Choices = append(menu.Choices, Choice{t, forms})
		}
	}
	menu.Answer = menu.Choices == nil || m.Last != Asked
	return menu
}

// A weak model never ends a string by itself. Servers refuse bounds much above this.
const longestText = 1500

func text(least, most int) schema { return schema{Type: "string", MinLength: least, MaxLength: most} }

// grammar is the schema of a reply.
func (m Menu) grammar(most int) schema {
	var replies, sends []schema
	for _, c := range m.Choices {
		for _, form := range c.Forms {
			call := c.call(form)
			if c.Name != tools.TermSend || !m.OnlyServe {
				replies = append(replies, call)
			}
			if c.Name == tools.TermSend && m.Serve {
				server := slices.Clone(call.Properties)
				server[0].name = backgroundVerb
				replies = append(replies, closed(server...))
			}
			if i := slices.IndexFunc(form, func(s tools.Slot) bool { return s.Name == "tab" }); c.Sends && i >= 0 && len(form[i].Values) > 1 {
				sends = append(sends, call)
			}
		}
	}
	// A list is only for work in several tabs at once. Otherwise a small model fills it with guesses.
	if sends != nil && most > 1 && m.Several {
		replies = append(replies, schema{Type: "array", Items: &schema{AnyOf: sends}, MinItems: 2, MaxItems: most})
	}
	if m.Answer {
		replies = append(replies, closed(property{name: answerVerb, schema: text(1, longestText)}))
	}
	if m.Cannot {
		replies = append(replies, closed(property{name: cannotVerb, schema: text(1, longestText)}))
	}
	return schema{AnyOf: replies}
}

func (c Choice) call(form tools.Form) schema {
	ps := []property{{name: verb(c.Name), schema: schema{Type: "boolean"}}}
	for _, slot := range form {
		value := schema{Enum: slot.Values}
		if slot.Free {
			value = text(1, longestText)
			if slices.Contains(c.Blank, slot.Name) {
				value.MinLength = 0
			}
			if slot.Most > 0 {
				value.MaxLength = slot.Most
			}
		}
		if c.IsList(slot) && slot.All {
			value = schema{Const: slot.Values}
		} else if c.IsList(slot) {
			value = schema{Type: "array", Items: new(value), MinItems: 1, MaxItems: max(len(slot.Values), 1)}
		}
		if slot.Name == c.First() {
			ps[0].schema = value
		} else {
			ps = append(ps, property{slot.Name, value, slot.Optional})
		}
	}
	return closed(ps...)
}

// IsList reports whether a slot takes several values.
func (c Choice) IsList(slot tools.Slot) bool { return c.Schema().Properties[slot.Name].Type == "array" }

// words tell the model its choices, since a server does not show it the grammar.
func (m Menu) words(offer tools.Offer) string {
	var lines []string
	for _, c := range m.Choices {
		about, _, _ := strings.Cut(offer.About(c.Tool), ". Waits")
		if c.Name != tools.TermSend || !m.OnlyServe {
			lines = append(lines, c.template()+" "+strings.TrimSuffix(about, "."))
		}
		if c.Name == tools.TermSend && m.Serve {
			lines = append(lines, `{"`+backgroundVerb+`": COMMAND} Start a command that keeps running, such as a server`)
		}
	}
	if m.Several && slices.ContainsFunc(m.Choices, func(c Choice) bool { return c.Sends && strings.Contains(c.template(), " or ") }) {
		lines = append(lines, "A JSON list of these works in several tabs at once")
	}
	if m.Answer {
		lines = append(lines, `{"`+answerVerb+`": TEXT} Answer the user, if the facts above are enough`)
	}
	if m.Cannot {
		lines = append(lines, `{"`+cannotVerb+`": REASON} Say why, if it is impossible`)
	}
	return strings.Join(lines, "\n")
}

var blanks = map[string]string{"term_send text": "command", "set_value to": "value"}

// template is a call with the values of each slot that has few, and a blank for each other.
func (c Choice) template() string {
	const few, short = 4, 120
	main, rest := "true", ""
	for _, slot := range c.Forms[0] {
		for _, form := range c.Forms[1:] {
			if i := slices.IndexFunc(form, func(s tools.Slot) bool { return s.Name == slot.Name }); i >= 0 {
				slot.Values = folder.Unique(slot.Values, form[i].Values)
			}
		}
		quoted := make([]string, len(slot.Values))
		for i, v := range slot.Values {
			quoted[i] = quote(v)
		}
		value := strings.Join(quoted, " or ")
		if c.IsList(slot) {
			value = strings.Join(quoted, ", ")
		}
		if len(quoted) == 0 || len(quoted) > few || len(value) > short {
			value = strings.ToUpper(cmp.Or(blanks[string(c.Name)+" "+slot.Name], slot.Name)) // in quotes, a blank would be copied
		}
		if c.IsList(slot) {
			value = "[" + value + "]"
		}
		if slot.Name == c.First() {
			main = value
		} else if !slot.Optional || slot.Name != "tab" {
			rest += fmt.Sprintf(", %q: %s", slot.Name, value)
		}
	}
	return fmt.Sprintf("{%q: %s%s}", verb(c.Name), main, rest)
}
