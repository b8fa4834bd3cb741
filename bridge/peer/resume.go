package peer

import (
	"regexp"
	"slices"
	"strings"
)

// Resumption is how a CLI is started in a conversation of our choice. "{session}" in an argument stands for its id.
type Resumption struct {
	Args []string `toml:"args"`
	// New names a new conversation, for a CLI that has no way to tell us its id.
	New []string `toml:"new"`
	// Options are those by which the user chooses a conversation.
	Options []string `toml:"options"`
	// File matches the path of the transcript that the CLI holds open. Its group is the id.
	File *regexp.Regexp `toml:"file,omitempty"`
	// Refused matches the CLI saying, as it exits, that it cannot take Args or New.
	Refused *regexp.Regexp `toml:"refused,omitempty"`
}

var sessionID = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*$`)

// ValidSession reports whether an id is safe as an argument.
func ValidSession(id string) bool { return len(id) <= 128 && sessionID.MatchString(id) }

// WithSession fills an id into arguments.
func WithSession(args []string, id string) (filled []string) {
	for _, arg := range args {
		filled = append(filled, strings.ReplaceAll(arg, "{session}", id))
	}
	return filled
}

// Chosen reports whether a command line chooses a conversation itself.
func (r Resumption) Chosen(line string) bool {
	return slices.ContainsFunc(strings.Fields(line), func(word string) bool {
		name, _, _ := strings.Cut(strings.Trim(word, `"'`), "=")
		return slices.Contains(r.Options, name)
	})
}

// SessionOf returns the id in the first of these paths that is a transcript, or "".
func (r Resumption) SessionOf(paths []string) string {
	for _, path := range paths {
		if m := r.File.FindStringSubmatch(path); len(m) > 1 && ValidSession(m[1]) {
			return m[1]
		}
	}
	return ""
}
