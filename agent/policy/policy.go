// Package policy decides whether a command may run without the user's word. It
// may only if every part of it provably just reads inside the workspace. All of
// it is an allow-list: what is not understood here asks.
//
// It trusts what is the user's own: the programs on PATH outside the workspace,
// and their configuration there. It never runs the command or any part of it.
package policy

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"agentzero/agent/secret"
	"agentzero/bridge"
)

// Past these limits a command asks, with no further work spent on it.
const (
	maxCommand = 16 << 10 // bytes
	maxEntries = 100_000  // files looked at for globs and links
	maxRule    = 1000     // bytes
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

// AnyPrompt and then a profile's name is the Command of a Rule that covers
// all prompts to that AI CLI in the workspace Dir.
const AnyPrompt = "# any prompt to "

// Verdict is the policy's word on a command.
type Verdict struct {
	Ask          bool
	Reason       string // a sentence for the approval card
	Destructive  bool
	Rememberable bool // a Rule may be offered for it
}

// Check judges a command line.
func Check(command string, c Context) Verdict {
	command = strings.Trim(command, " \t\n")
	// Without our prompt the tab may be on another machine, where Dir means nothing.
	ours := c.Facts.Shell != "" && filepath.IsAbs(c.Facts.Dir)
	if ours && slices.ContainsFunc(c.Rules, func(r Rule) bool {
		return r.Command == command && filepath.Clean(r.Dir) == filepath.Clean(c.Facts.Dir)
	}) {
		return Verdict{}
	}
	reason := judge(command, c)
	if reason == "" {
		return Verdict{}
	}
	danger := destructive(command, c.Facts.Dir)
	return Verdict{
		Ask: true, Reason: string(reason), Destructive: danger,
		// A rule is kept in the settings file, where no secret belongs.
		Rememberable: ours && !danger && command != "" && len(command) <= maxRule &&
			Visible(command) == command && secret.Mask(command) == command,
	}
}

// A doubt is why a command asks. The empty one is none.
type doubt string

// doubtf words a doubt about pieces of the command, which it keeps short.
func doubtf(format string, pieces ...string) doubt {
	const longest = 60
	args := make([]any, len(pieces))
	for i, piece := range pieces {
		if runes := []rune(piece); len(runes) > longest {
			piece = string(runes[:longest]) + "…"
		}
		args[i] = strings.ReplaceAll(Visible(piece), "\n", " ")
	}
	return doubt(fmt.Sprintf(format, args...))
}

// later compiles a large pattern on first use, so that a launch does not wait for it.
func later(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// each returns the first doubt that check has about the items.
func each[T any](items []T, check func(T) doubt) doubt {
	for _, item := range items {
		if d := check(item); d != "" {
			return d
		}
	}
	return ""
}

// A checker holds what one command's parts share.
type checker struct {
	bridge.ShellFacts
	root   string   // the workspace, with links resolved
	vaults []string // folders of keys that lie within it
	budget int      // files that may still be looked at
	repos  map[repoKey]doubt
}

func judge(command string, context Context) doubt {
	facts := context.Facts
	switch {
	case len(command) > maxCommand:
		return "It is too long to check."
	case facts.Shell == "":
		return "This tab is not at a shell prompt that AgentZero knows."
	case !slices.Contains([]string{"bash", "zsh", "fish"}, facts.Shell) || filepath.Separator != '/':
		return doubtf("Commands for %s cannot be checked here.", facts.Shell)
	case Visible(command) != strings.ReplaceAll(command, "\t", Visible("\t")):
		return "It has characters that do not show."
	}
	root, err := filepath.EvalSymlinks(context.Workspace)
	if err != nil || !filepath.IsAbs(root) || !filepath.IsAbs(facts.Dir) || !isDir(facts.Dir) {
		return "The tab's folder or the workspace cannot be found."
	}
	c := &checker{ShellFacts: facts, root: root, vaults: vaults(root), budget: maxEntries, repos: map[repoKey]doubt{}}
	return c.script(command)
}
