package phrase

import (
	"fmt"
	"strings"
)

// Errorf is fmt.Errorf for an error that the window may show.
func Errorf(code, format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	return &coded{err, Phrase{code, err.Error(), values(format, args)}}
}

// Reword is an error with these words. To errors.Is and errors.As it is still err, which may be nil.
func Reword(err error, words Phrase) error { return &coded{err, words} }

type coded struct {
	cause error
	words Phrase
}

func (c *coded) Error() string { return c.words.Text }
func (c *coded) Unwrap() error { return c.cause }

// Of is what an error says. Where it only adds text around the errors that it wraps, theirs keep their codes.
func Of(err error) Phrase {
	var causes []error
	switch err := err.(type) { //nolint:errorlint // each layer has its own words
	case *coded:
		return err.words
	case interface{ Unwrap() error }:
		causes = []error{err.Unwrap()}
	case interface{ Unwrap() []error }:
		causes = err.Unwrap()
	}
	var parts []Phrase
	rest := err.Error()
	for _, cause := range causes {
		if cause == nil {
			continue
		}
		inner := Of(cause)
		if before, after, found := strings.Cut(rest, inner.Text); found && !inner.IsZero() {
			parts, rest = append(parts, Plain(before), inner), after
		}
	}
	if parts == nil {
		return Plain(rest)
	}
	return Join(append(parts, Plain(rest))...)
}
