// Package phrase is what the engine says to a person: English for the model, scripts
// and the command line, and a code with its values for the window to translate.
//
// A code is stored in the journal, so it keeps its meaning and the order of its values.
// Pass it and its format as literals: a test finds each one, and fails if it has no Korean.
package phrase

import (
	"fmt"
	"regexp"
	"strings"
)

// Phrase is a sentence or a part of one. With no code it is text that is not ours to
// translate: its values one after another if it has any, and else Text.
type Phrase struct {
	Code   string   `json:"code,omitempty"`
	Text   string   `json:"text,omitempty"`
	Values []Phrase `json:"values,omitempty"`
}

// verb matches what a format does with an argument.
var verb = regexp.MustCompile(`%[-+#0-9.]*[a-z]`)

// New formats as fmt.Sprintf does. An argument that is a Phrase or an error is translated in turn.
func New(code, format string, args ...any) Phrase {
	return Phrase{code, fmt.Sprintf(format, args...), values(format, args)}
}

func values(format string, args []any) (values []Phrase) {
	for i, v := range verb.FindAllString(strings.ReplaceAll(format, "%%", ""), len(args)) {
		switch arg := args[i].(type) {
		case Phrase:
			values = append(values, arg)
		case error:
			values = append(values, Of(arg))
		default:
			values = append(values, Plain(fmt.Sprintf(v, arg)))
		}
	}
	return values
}

// Plain is text that stays as it is in every language.
func Plain(text string) Phrase { return Phrase{Text: text} }

// Join puts phrases one after another.
func Join(parts ...Phrase) (joined Phrase) {
	for _, part := range parts {
		joined.Text += part.Text
	}
	joined.Values = parts
	return joined
}

func (p Phrase) String() string { return p.Text }

// IsZero reports whether there is nothing to translate, so that JSON can leave it out.
func (p Phrase) IsZero() bool {
	for _, v := range p.Values {
		if !v.IsZero() {
			return false
		}
	}
	return p.Code == ""
}

// Masked applies a mask to the English. If that hides anything the values go, since one of them holds it.
func (p Phrase) Masked(mask func(string) string) Phrase {
	if text := mask(p.Text); text != p.Text {
		return Plain(text)
	}
	return p
}
