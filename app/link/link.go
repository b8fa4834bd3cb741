// Package link carries typed calls between a window and its engine over one stream of bytes, which is a
// socket or ssh's standard input and output. It is HTTP/2 with JSON, so calls do not wait for each
// other, a reader that stops holds up only its own writer, and a field that one side lacks is skipped.
package link

import (
	"encoding/json"
	"errors"
	"slices"

	"agentzero/bridge/phrase"
)

// Prefix starts the path of every call.
const Prefix = "/window/"

const (
	viewerHeader = "Viewer"
	notesCall    = "notes"
	maxRequest   = 64 << 20
)

// Call names what a window may ask. A name keeps its meaning in every later release.
type Call[In, Out any] string

// Stream is a call with any number of answers.
type Stream[In, Out any] string

// Note is a call with no answer. Notes are carried out in order and once, even across a break.
type Note[In any] string

// None is no argument, or no result.
type None struct{}

// answer is one line of a response.
type answer[Out any] struct {
	Value Out
	Fault *Fault `json:",omitempty"`
}

type note struct {
	Number uint64
	Name   string
	Args   json.RawMessage
}

// Fault is an error from the other side.
type Fault struct {
	Words phrase.Phrase
	Codes []string // of it, and of all that it wraps
}

// FaultOf returns nil for no error.
func FaultOf(err error) *Fault {
	if err == nil {
		return nil
	}
	return &Fault{phrase.Of(err), codes(err)}
}

func codes(err error) (all []string) {
	switch layer := err.(type) { //nolint:errorlint // it visits each layer
	case nil:
		return nil
	case interface{ Unwrap() error }:
		all = codes(layer.Unwrap())
	case interface{ Unwrap() []error }:
		for _, cause := range layer.Unwrap() {
			all = append(all, codes(cause)...)
		}
	}
	if code := phrase.Of(err).Code; code != "" {
		all = append(all, code)
	}
	return all
}

// Err returns the error again. To errors.Is it is each phrase's error that it was.
func (f *Fault) Err() error {
	if f == nil {
		return nil
	}
	return phrase.Reword(refusal(f.Codes), f.Words)
}

type refusal []string

func (refusal) Error() string          { return "refused" }
func (r refusal) Is(target error) bool { return slices.Contains(r, phrase.Of(target).Code) }

// Refused reports whether an error is the other side's answer, as opposed to a failure to reach it.
func Refused(err error) bool { return errors.As(err, new(refusal)) }
