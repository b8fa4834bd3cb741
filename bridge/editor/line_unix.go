//go:build unix

package editor

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// CommandLine joins arguments so that a tab reads them back as they are. It reports false if they cannot be.
func CommandLine(argv []string) (string, bool) {
	var quoted []string
	for _, arg := range argv {
		word, err := syntax.Quote(arg, syntax.LangPOSIX)
		if err != nil {
			return "", false
		}
		quoted = append(quoted, word)
	}
	return strings.Join(quoted, " "), true
}
