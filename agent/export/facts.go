package export

import (
	"fmt"
	"strings"

	"agentzero/agent/event"
	"agentzero/agent/policy"
)

// namedFiles is how many of the changed files a line of facts names.
const namedFiles = 5

// Facts is the line that stands beside an answer: the files that its run
// changed, and the last check. It is empty where neither is known.
func Facts(answer event.Event) string {
	var facts []string
	switch n := len(answer.Files); {
	case n == 1:
		facts = append(facts, "1 file changed: "+OneLine(answer.Files[0]))
	case n > 1:
		names := OneLine(strings.Join(answer.Files[:min(n, namedFiles)], ", "))
		if n > namedFiles {
			names += fmt.Sprintf(" and %d more", n-namedFiles)
		}
		facts = append(facts, fmt.Sprintf("%d files changed: %s", n, names))
	case answer.Watched:
		facts = append(facts, "no file changed")
	}
	if answer.Check != "" {
		status := "has no status"
		if code := answer.ExitCode; code != nil && *code == 0 {
			status = "passed"
		} else if code != nil {
			status = fmt.Sprintf("failed with exit status %d", *code)
		}
		facts = append(facts, fmt.Sprintf("last check `%s` %s", OneLine(answer.Check), status))
	}
	return strings.Join(facts, "; ")
}

// OneLine spells out all that hides in a name or a command, its line breaks too.
func OneLine(text string) string { return strings.ReplaceAll(policy.Visible(text), "\n", "¶") }
