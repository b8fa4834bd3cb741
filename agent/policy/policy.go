// Package policy decides whether a command may run without the user's word. It
// may only if every part of it provably just reads inside the workspace. All of
// it is an allow-list: what is not understood here asks, unless a rule covers it.
//
// It trusts what is the user's own: the programs on PATH outside the workspace,
// and their configuration there. It never runs the command or any part of it.
package policy

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"agentzero/agent/secret"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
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
	Facts     roster.ShellFacts
	Rules     []Rule
}

// Verdict is the policy's word on a command or a file.
type Verdict struct {
	Ask          bool
	Reason       phrase.Phrase // a sentence for the approval card
	Destructive  bool
	Rememberable bool     // an Exact rule may be offered for it
	Programs     []string // the Program rules that would let it run, if any may be offered
	Reads        bool     // it provably only reads, whatever the rules say
	Guarded      bool     // it is a write that the leave for a run's edits does not cover
}

// Check judges a command line.
func Check(command string, context Context) Verdict {
	command = strings.Trim(command, " \t\n")
	facts := context.Facts
	c := &checker{ShellFacts: facts, rules: context.Rules, budget: maxEntries, repos: map[repoKey]doubt{}}
	reason := c.judge(command, context.Workspace)
	if reason == nil && !c.acts {
		return Verdict{Reads: true}
	}
	// Without our prompt the tab may be on another machine, where Dir means nothing.
	ours := facts.Shell != "" && filepath.IsAbs(facts.Dir)
	if ours && exactly(context.Rules, command, facts.Dir) {
		return Verdict{}
	}
	danger := destruction(command, facts.Dir)
	if reason = cmp.Or(danger, reason); reason == nil && len(c.needs) == 0 {
		return Verdict{}
	}
	v := Verdict{Ask: true, Destructive: danger != nil || c.destroys}
	// A rule is kept in the settings file, where no secret belongs.
	keepable := func(text string) bool {
		return text != "" && len(text) <= maxRule && Visible(text) == text && c.secrets().Mask(text) == text
	}
	v.Rememberable = ours && !v.Destructive && keepable(command)
	if reason == nil {
		reason = c.needs[0].why
		for _, n := range c.needs {
			if !slices.Contains(v.Programs, n.program) {
				v.Programs = append(v.Programs, n.program)
			}
		}
		if !keepable(strings.Join(v.Programs, " ")) {
			v.Programs = nil
		}
	}
	v.Reason = *reason
	return v
}

// A doubt is why a command asks. Nil is none.
type doubt = *phrase.Phrase

// doubtf words a doubt about pieces of the command, which it keeps short.
func doubtf(code, format string, pieces ...string) doubt {
	const longest = 60
	args := make([]any, len(pieces))
	for i, piece := range pieces {
		if runes := []rune(piece); len(runes) > longest {
			piece = string(runes[:longest]) + "…"
		}
		args[i] = strings.ReplaceAll(Visible(piece), "\n", " ")
	}
	return new(phrase.New(code, format, args...))
}

// later compiles a large pattern on first use, so that a launch does not wait for it.
func later(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// each returns the first doubt that check has about the items.
func each[T any](items []T, check func(T) doubt) doubt {
	for _, item := range items {
		if d := check(item); d != nil {
			return d
		}
	}
	return nil
}

// A checker holds what one command's parts share.
type checker struct {
	roster.ShellFacts
	root   string   // the workspace, with links resolved
	vaults []string // folders of keys that lie within it
	budget int      // files that may still be looked at
	repos  map[repoKey]doubt

	rules    []Rule
	acts     bool   // some command is not plain reading
	destroys bool   // one would overwrite a file that is there
	needs    []need // those that no rule covers yet

	set    *secret.Set
	depth  int      // of the statement in hand, within its pipeline
	flow   []source // what that pipeline has opened
	stored string   // a secret file that it may get from git
	madeUp bool     // it has text that the command itself has chosen
	seen   reading  // by the program in hand
}

// A reading is what one program's check has found.
type reading struct {
	line  line
	paths []string   // its operands, with links followed
	links []string   // where the links below them lead
	deep  []deepGlob // its patterns with "**"
}

func (c *checker) judge(command, workspace string) doubt {
	facts := c.ShellFacts
	switch {
	case len(command) > maxCommand:
		return doubtf("policy.too_long_check", "It is too long to check.")
	case facts.Shell == "":
		return doubtf("policy.tab_not_shell_prompt", "This tab is not at a shell prompt that AgentZero knows.")
	case !slices.Contains([]string{"bash", "zsh", "fish"}, facts.Shell) || filepath.Separator != '/':
		return doubtf("policy.commands_cannot_checked", "Commands for %s cannot be checked here.", facts.Shell)
	case Visible(command) != strings.ReplaceAll(command, "\t", Visible("\t")):
		return doubtf("policy.characters_not_show", "It has characters that do not show.")
	}
	root, err := filepath.EvalSymlinks(workspace)
	if err != nil || !filepath.IsAbs(root) || !filepath.IsAbs(facts.Dir) || !isDir(facts.Dir) {
		return doubtf("policy.tab_folder_workspace_cannot", "The tab's folder or the workspace cannot be found.")
	}
	c.root, c.vaults = root, vaults(root)
	return c.script(command)
}
