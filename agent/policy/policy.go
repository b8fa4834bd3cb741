// Package policy decides whether a command may run without the user's word.
package policy

import (
	"slices"

	"agentzero/bridge"
)

// Context is where a command would run.
type Context struct {
	Workspace string
	Facts     bridge.ShellFacts
	Rules     []Rule
}

// Rule lets exactly this text run unasked in a tab whose folder is Dir.
type Rule struct {
	Dir     string
	Command string
}

// Verdict is the policy's word on a command.
type Verdict struct {
	Ask          bool
	Reason       string // a sentence for the approval card
	Destructive  bool
	Rememberable bool // a Rule would cover it from now on
}

// Check judges a command line.
func Check(command string, c Context) Verdict {
	if slices.Contains(c.Rules, Rule{c.Facts.Dir, command}) {
		return Verdict{}
	}
	return Verdict{Ask: true, Reason: "It is not known to only read.", Rememberable: true}
}
