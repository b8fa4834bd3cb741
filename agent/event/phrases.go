package event

import "agentzero/bridge/phrase"

// Phrases has the code and values of each field of an event that is in our own words.
// The field keeps the English.
type Phrases struct {
	Text       phrase.Phrase `json:"text,omitzero"`
	Refused    phrase.Phrase `json:"refused,omitzero"`
	Reason     phrase.Phrase `json:"reason,omitzero"`
	NoUndo     phrase.Phrase `json:"no_undo,omitzero"`
	Unverified phrase.Phrase `json:"unverified,omitzero"`
	Summary    phrase.Phrase `json:"summary,omitzero"`
}

// IsZero reports whether there is nothing to translate.
func (p Phrases) IsZero() bool {
	return p.Text.IsZero() && p.Refused.IsZero() && p.Reason.IsZero() && p.NoUndo.IsZero() && p.Unverified.IsZero() && p.Summary.IsZero()
}

// Codes leaves out the English and the values.
func (p Phrases) Codes() Phrases {
	e := Event{Phrases: p}
	for _, f := range e.fields() {
		*f.phrase = phrase.Phrase{Code: f.phrase.Code}
	}
	return e.Phrases
}

// field is one of an event's texts, with its phrase.
type field struct {
	english *string
	phrase  *phrase.Phrase
}

func (e *Event) fields() []field {
	p := &e.Phrases
	return []field{{&e.Text, &p.Text}, {&e.Refused, &p.Refused}, {&e.Reason, &p.Reason}, {&e.NoUndo, &p.NoUndo}, {&e.Unverified, &p.Unverified}, {&e.Summary, &p.Summary}}
}

// With sets the fields for which there is a phrase.
func (e Event) With(phrases Phrases) Event {
	e.Phrases = phrases
	for _, f := range e.fields() {
		if f.phrase.Text != "" {
			*f.english = f.phrase.Text
		}
		if f.phrase.IsZero() {
			*f.phrase = phrase.Phrase{}
		}
	}
	return e
}

// Says is an event whose Text is our own.
func Says(t Type, name string, text phrase.Phrase) Event {
	return Event{Type: t, Name: name}.With(Phrases{Text: text})
}

// In returns the event with each of our own texts in another language.
func (e Event) In(translate func(phrase.Phrase) string) Event {
	for _, f := range e.fields() {
		if !f.phrase.IsZero() {
			*f.english = translate(*f.phrase)
		}
	}
	return e
}
