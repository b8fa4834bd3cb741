package tools

import (
	"regexp"
	"slices"
	"strings"

	"agentzero/agent/folder"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
	"agentzero/bridge/shell"
)

// Line is a recipe's command. Each of its words stays one word, whatever it holds.
type Line []word

type word struct {
	text     string
	operator bool
}

// Words starts a line.
func Words(words ...string) Line { return Line{}.Words(words...) }

// Words adds words.
func (l Line) Words(words ...string) Line {
	for _, text := range words {
		l = append(slices.Clip(l), word{text: text})
	}
	return l
}

// Raw adds syntax of the shell's, which must be a constant.
func (l Line) Raw(syntax string) Line { return append(slices.Clip(l), word{syntax, true}) }

// Pipe gives the line's output to another.
func (l Line) Pipe(next Line) Line { return append(l.Raw("|"), next...) }

// ErrNoShell is returned by Run.
var ErrNoShell = phrase.Errorf("tool.every_shell_busy", "every shell is busy: open another with stage_open")

// Run is the intent of a recipe that is made of commands, each of which runs if the one before it
// worked. They run in Root, in the shell that the user is looking at or else in one that is free.
func (w *World) Run(lines ...Line) (Intent, error) { return w.run(lines, false) }

// Start is Run for a command that keeps running.
func (w *World) Start(line Line) (Intent, error) { return w.run([]Line{line}, true) }

func (w *World) run(lines []Line, background bool) (Intent, error) {
	free := folder.Ranked(w.Workspace().Tabs, func(t roster.Tab) int {
		switch {
		case !Legal(TermSend, t) || t.Spec.Root != "" || !t.OwnPrompt && t.State != roster.Starting && t.Running != "":
			return 0
		case t.ID == w.Focus:
			return 2
		}
		return 1
	})
	if len(free) == 0 {
		return Intent{}, ErrNoShell
	}
	tab, err := w.tab(TermSend, free[0].Name)
	if err != nil {
		return Intent{}, err
	}
	facts := tab.Facts()
	if w.Root.Locate(facts.Dir).Real != w.Root.Locate("").Real {
		lines = slices.Insert(lines, 0, Words("cd", w.Root.Dir))
	}
	return w.command(tab, spell(facts.Shell, lines), background), nil
}

// bare needs no quotes in any shell.
var bare = regexp.MustCompile(`^[\w./-][\w./:=+-]*$`)

func spell(name string, lines []Line) string {
	var words []string
	for _, w := range lines[0] {
		if !w.operator && !bare.MatchString(w.text) {
			w.text = shell.Quote(name, w.text)
		}
		words = append(words, w.text)
	}
	switch first := strings.Join(words, " "); {
	case len(lines) == 1:
		return first
	case shell.IsPowerShell(name): // Windows PowerShell has no &&
		return first + "; if ($?) { " + spell(name, lines[1:]) + " }"
	default:
		return first + " && " + spell(name, lines[1:])
	}
}
