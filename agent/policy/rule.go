package policy

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Kind is what a Rule's Command means. The values are those of the settings file.
type Kind string

// The kinds of Rule.
const (
	Exact   Kind = "exact"   // that whole line, in a tab whose folder is Dir
	Program Kind = "program" // a program with its subcommand, in Dir and below; with no Dir, anywhere in the workspace
	Prompt  Kind = "prompt"  // every prompt to the AI CLI of that profile, in the workspace Dir
)

// Rule lets something run unasked.
type Rule struct {
	Dir     string
	Kind    Kind
	Command string
}

// ParseAllow makes a Program rule of a value of --allow, such as "python3 -m unittest".
func ParseAllow(text string) (Rule, error) {
	words := strings.Fields(text)
	// People write what may follow as the card shows it.
	if n := len(words); n > 1 && slices.Contains([]string{"…", "...", "*"}, words[n-1]) {
		words = words[:n-1]
	}
	command := strings.Join(words, " ")
	switch {
	case command == "" || len(command) > maxRule || slices.ContainsFunc(words, func(w string) bool { return !plainWord.MatchString(w) }):
		return Rule{}, fmt.Errorf(`cannot allow %.60q: name one program and its subcommand in plain words, such as "go test"`, text)
	case effectOf(command) != nil:
		return Rule{}, fmt.Errorf("cannot allow %q: a command that deletes, overwrites or kills is always asked about", command)
	case programOf(words) == nil:
		return Rule{}, fmt.Errorf(`cannot allow %q, which could run or change anything: name a script or a subcommand, such as "python3 -m unittest" or "git add"`, command)
	}
	return Rule{Kind: Program, Command: command}, nil
}

func exactly(rules []Rule, command, dir string) bool {
	return slices.ContainsFunc(rules, func(r Rule) bool {
		return r.Kind == Exact && r.Command == command && filepath.Clean(r.Dir) == filepath.Clean(dir)
	})
}

// A need is a command of the line that runs unasked only under a Program rule.
type need struct {
	program string // the rule that would cover it
	why     doubt
}

// covered reports whether the words begin with a rule that names at least the program's own words.
func (c *checker) covered(words, program []string, dir string) bool {
	dir, _ = resolve(dir)
	return slices.ContainsFunc(c.rules, func(r Rule) bool {
		if r.Kind != Program {
			return false
		}
		ruled := strings.Fields(r.Command)
		if !slices.Equal(ruled, program) && (len(ruled) < len(program) || len(ruled) > len(words) ||
			!slices.Equal(ruled, words[:len(ruled)]) || !slices.Equal(program, words[:len(program)])) {
			return false
		}
		folder, _ := resolve(r.Dir)
		return r.Dir == "" || within(folder, dir)
	})
}

// byRule checks a command that is not plain reading for what no rule covers, and notes the rule that it needs.
func (r run) byRule(args []arg, why doubt) doubt {
	words := []string{r.name}
	for _, a := range args {
		words = append(words, a.text)
	}
	program := programOf(words)
	if effect := effectOf(strings.Join(words, " ")); effect != nil {
		return effect
	}
	if effect := r.overwrites(words); effect != nil {
		r.destroys = true
		return effect
	}
	why = cmp.Or(firstOf(ordinary, strings.Join(words, " ")), why)
	if program == nil {
		return why
	}
	if strings.Contains(r.name, "/") {
		args = append([]arg{{text: r.name}}, args...)
	}
	if d := each(args, r.ruledOperand); d != nil {
		return d
	}
	for _, glob := range r.seen.deep {
		r.opens(source{path: glob.folder, takes: glob.takes})
	}
	// Nothing is known of how it prints what it is given.
	if d := r.reshapes(); d != nil {
		return d
	}
	if r.acts = true; !r.covered(words, program, r.dir) {
		r.needs = append(r.needs, need{strings.Join(program, " "), why})
	}
	return nil
}

// ruledOperand checks each piece of an argument that an unknown program might take for a path.
func (r run) ruledOperand(a arg) doubt {
	if strings.Contains(a.text, "://") {
		return doubtf("policy.outside_workspace", "%s is outside the workspace.", a.text)
	}
	pieces := []arg{a}
	for piece := range strings.FieldsFuncSeq(a.text, func(c rune) bool { return strings.ContainsRune("=,:@ ", c) }) {
		if strings.HasPrefix(piece, "-") { // as in -I../x
			piece = piece[min(2, len(piece)):]
			pieces = append(pieces, arg{text: strings.TrimLeft(piece, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")})
		}
		if strings.HasPrefix(piece, "~/") {
			return doubtf("policy.maybe_outside", "%s may be outside the workspace.", piece)
		}
		pieces = append(pieces, arg{text: piece})
	}
	return each(pieces, func(piece arg) doubt {
		if piece.text == "" {
			return nil
		}
		return r.eachPath(r.dir, piece, func(path string) doubt {
			resolved, _ := resolve(under(r.dir, path))
			if d := r.inside(r.dir, path); d != nil {
				return d
			}
			if d := guard(resolved, r.short(resolved)); d != nil {
				return d
			}
			r.opens(source{path: resolved})
			return r.tree(resolved, below, map[string]bool{})
		})
	})
}
