package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"github.com/alecthomas/kong"
)

type helpCmd struct {
	Command []string `arg:"" optional:"" help:"Such as run, or model pull."`
}

func (cmd *helpCmd) Run(k *kong.Context) error {
	p := locate(k.Model.Node, cmd.Command)
	if p.operands != nil {
		return usage(noCommand(p.command, p.operands[0]))
	}
	about, err := kong.Trace(k.Kong, append(cmd.Command, "--help"))
	if err != nil {
		return usage(err)
	}
	return about.PrintUsage(false)
}

// mistyped returns an error if a line has a word where only a command, or the window's folder, can stand.
func mistyped(root *kong.Node, args []string) error {
	p := locate(root, args)
	if len(p.command.Children) == 0 || p.operands == nil || p.flagged || p.literal {
		return nil
	}
	word := p.operands[0]
	if _, err := os.Stat(word); p.command == root && (err == nil || strings.ContainsAny(word, `/\.~`)) {
		return nil
	}
	return noCommand(p.command, word)
}

func noCommand(parent *kong.Node, word string) error {
	what := "command"
	if parent.Parent == nil {
		what = "command or folder"
	}
	if near := nearest(word, commandsOf(parent)); near != nil {
		return fmt.Errorf("there is no %s %q: did you mean %s?", what, word, strings.Join(near, " or "))
	} else if parent.Parent == nil && strings.Contains(word, " ") {
		return fmt.Errorf(`there is no %s %q: for a goal, put "run" before it`, what, word)
	}
	return fmt.Errorf(`there is no %s %q: see "%s"`, what, word, helpFor(parent))
}

// nearest gives the commands that are the fewest slips away, and one that the word begins.
func nearest(word string, commands []candidate) (near []string) {
	word = strings.ToLower(word)
	letters := func(s string) string { return string(slices.Sorted(slices.Values([]rune(s)))) }
	least := min(2, len(word)/2)
	for _, c := range commands {
		slips := levenshtein.Distance(word, c.word, nil)
		if slips > 0 && (letters(word) == letters(c.word) || len(word) > 1 && strings.HasPrefix(c.word, word)) {
			slips = 1
		}
		if slips < least {
			least, near = slips, nil
		}
		if slips == least {
			near = append(near, `"`+c.word+`"`)
		}
	}
	return near
}

// helpFor is the command line that explains a command.
func helpFor(n *kong.Node) string {
	line := "--help"
	for ; n.Parent != nil; n = n.Parent {
		line = n.Name + " " + line
	}
	return "agentzero " + line
}
