package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/alecthomas/kong"

	"agentzero/app/home"
	"agentzero/app/journal"
	"agentzero/assets/completion"
)

const (
	// completeWord is the hidden command that the scripts call, with the words up to the cursor.
	completeWord = "__complete"
	// These two ask the shell for its own completion.
	completeDirs, completeFiles = ":dirs", ":files"

	completePatience = time.Second
	completeRuns     = 30
)

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (*completionCmd) Help() string {
	return `In ~/.bashrc:

    eval "$(agentzero completion bash)"

In ~/.zshrc, after compinit:

    eval "$(agentzero completion zsh)"

In fish's config.fish:

    agentzero completion fish | source`
}

func (cmd *completionCmd) Run(c *console) error {
	script, err := completion.Scripts.ReadFile("agentzero." + cmd.Shell)
	if err == nil {
		_, err = c.out.Write(script)
	}
	return err
}

type candidate struct{ word, help string }

// place is where some words leave off in the command table.
type place struct {
	command  *kong.Node
	flag     *kong.Flag // that still needs its value
	operands []string
	flagged  bool // a flag has come since the command's name
	literal  bool // after "--" or -e, nothing is a flag
}

func locate(root *kong.Node, words []string) place {
	p := place{command: root}
	for _, word := range words {
		switch next := subcommand(p.command, word); {
		case p.flag != nil:
			p.flag = nil
		case p.literal:
			p.operands = append(p.operands, word)
		case word == "--":
			p.literal = true
		case strings.HasPrefix(word, "-"):
			if f := p.flagNamed(word); f != nil && f.Name == executeFlag {
				p.literal, p.operands = true, append(p.operands, word)
			} else if f != nil && !f.IsBool() {
				p.flag = f
			}
			p.flagged = true
		case next != nil && p.operands == nil:
			p = place{command: next}
		default:
			p.operands = append(p.operands, word)
		}
	}
	return p
}

func subcommand(parent *kong.Node, name string) *kong.Node {
	if i := slices.IndexFunc(parent.Children, func(n *kong.Node) bool { return n.Name == name }); i >= 0 {
		return parent.Children[i]
	}
	return nil
}

// runs is the command that would run.
func (p place) runs() *kong.Node {
	if p.command.DefaultCmd != nil {
		return p.command.DefaultCmd
	}
	return p.command
}

func (p place) flagNamed(word string) *kong.Flag {
	for _, f := range slices.Concat(p.runs().AllFlags(false)...) {
		if word == "--"+f.Name || f.Short != 0 && word == "-"+string(f.Short) {
			return f
		}
	}
	return nil
}

func commandsOf(parent *kong.Node) (all []candidate) {
	for _, n := range parent.Children {
		if !n.Hidden {
			all = append(all, candidate{n.Name, n.Help})
		}
	}
	return all
}

// complete prints what the last word may become, each with a tab and a description.
func complete(ctx context.Context, out io.Writer, root *kong.Node, words []string) {
	if len(words) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, completePatience)
	defer cancel()
	before, word := words[:len(words)-1], words[len(words)-1]
	p := locate(root, before)
	if name, value, has := strings.Cut(word, "="); has && p.flag == nil && p.flagNamed(name) != nil {
		p.flag, word = p.flagNamed(name), value
	}
	var all []candidate
	switch operands := p.runs().Positional; {
	case p.flag != nil:
		all = valuesOf(ctx, p.flag.Value, p.flag.PlaceHolder)
	case p.command.Name == "help" && p.command.Parent == root:
		all = commandsOf(locate(root, p.operands).command)
	case strings.HasPrefix(word, "-") && !p.literal:
		for _, f := range slices.Concat(p.runs().AllFlags(true)...) {
			all = append(all, candidate{"--" + f.Name, f.Help})
		}
	default:
		if p.operands == nil && !p.flagged {
			all = commandsOf(p.command)
		}
		// Where a command fits, no folder is offered beside it.
		fits := slices.ContainsFunc(all, func(c candidate) bool { return strings.HasPrefix(c.word, word) })
		if n := len(operands); !fits && n > 0 && (len(p.operands) < n || operands[n-1].IsCumulative()) {
			all = valuesOf(ctx, operands[min(len(p.operands), n-1)], "")
		}
	}
	for _, c := range all {
		if c.word == completeDirs || c.word == completeFiles {
			_, _ = fmt.Fprintln(out, c.word)
		} else if strings.HasPrefix(c.word, word) && !strings.ContainsFunc(c.word, unicode.IsControl) {
			_, _ = fmt.Fprintf(out, "%s\t%.80s\n", c.word, oneLine(strings.Join(strings.Fields(c.help), " ")))
		}
	}
}

// valuesOf goes by what a flag or an argument is called, so a new command needs nothing here.
func valuesOf(ctx context.Context, v *kong.Value, placeholder string) (all []candidate) {
	switch {
	case v.Enum != "" || strings.Contains(placeholder, "|"):
		for word := range strings.FieldsFuncSeq(v.Enum+","+placeholder, func(r rune) bool { return r == ',' || r == '|' }) {
			if word == strings.ToLower(word) {
				all = append(all, candidate{word: word})
			}
		}
	case v.Name == "dir" || placeholder == "DIR":
		all = []candidate{{word: completeDirs}}
	case v.Name == "file" || v.Name == "files" || v.Name == "source" || placeholder == "FILE":
		all = []candidate{{word: completeFiles}}
	case v.Name == "run":
		all = pastRuns()
	case v.Name == "workspace" || v.Name == "tab" && v.Flag == nil:
		tabs, _ := scripted{}.window().Tabs(ctx) // with no engine there are none
		for _, t := range tabs {
			if v.Name == "tab" {
				all = append(all, candidate{t.Name, t.Kind + ", " + t.State})
			} else {
				all = append(all, candidate{word: t.Workspace})
			}
		}
	}
	return slices.Compact(all)
}

func pastRuns() []candidate {
	dirs, _ := home.Find()
	j, _ := journal.Open(dirs.Journal) // one that cannot be read is empty
	defer j.Close()
	runs, _ := j.Runs("", completeRuns)
	all := []candidate{{"last", "The newest run."}}
	for _, r := range runs {
		all = append(all, candidate{r.ID, r.Goal})
	}
	return all
}
