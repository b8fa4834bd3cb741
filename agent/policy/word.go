package policy

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var computed = doubtf("policy.uses_variable_value_known", "It uses a variable or a value that is known only when it runs.")

const null = "/dev/null"

// An arg is a word as the program will get it.
type arg struct {
	text    string
	glob    bool // the shell puts any number of file names in its place
	unknown bool // its text comes from a substitution
}

var (
	braces = regexp.MustCompile(`^([^{}\\]*)\{([^{},\\]+(?:,[^{},\\]+)+)\}([^{}\\]*)$`)
	// These mean the same after a backslash in every shell. Letters do not, in fish.
	escapable = regexp.MustCompile(`\\([ !"#$&'()*;<>?\[\\\]^{|}~])`)
	// A home folder or zsh's =program, also after "=" or ":"; fish's %job.
	expands = regexp.MustCompile(`^[~=%]|[=:][~=]`)
	// Within double quotes, fish keeps the backslash before a backquote.
	quotedEscape = regexp.MustCompile(`\\(["$\\])`)
)

// word returns the arguments that a word gives: more than one for {a,b}.
func (c *checker) word(w *syntax.Word, dir string) ([]arg, doubt) {
	lit := w.Lit()
	if slices.Contains(c.Globals, lit) {
		return nil, doubtf("policy.alias_shell", "%s is an alias in this shell.", lit)
	}
	// Alone, these are neither history nor a glob.
	if lit == "!" || lit == "]" {
		return []arg{{text: lit}}, nil
	}
	if m := braces.FindStringSubmatch(lit); m != nil {
		var args []arg
		for choice := range strings.SplitSeq(m[2], ",") {
			a, d := c.parts([]syntax.WordPart{&syntax.Lit{Value: m[1] + choice + m[3]}}, dir)
			if d != nil {
				return nil, d
			}
			args = append(args, a)
		}
		return args, nil
	}
	if sub, ok := w.Parts[0].(*syntax.ProcSubst); ok && len(w.Parts) == 1 && sub.Op == syntax.CmdIn && c.Shell != "fish" {
		_, d := c.list(sub.Stmts, folders{dir})
		return []arg{{text: null}}, d
	}
	a, d := c.parts(w.Parts, dir)
	return []arg{a}, d
}

func (c *checker) parts(parts []syntax.WordPart, dir string) (a arg, d doubt) {
	var bare string // what is not quoted, with a stand-in for what is
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			a.text += escapable.ReplaceAllString(part.Value, "$1")
			bare += escapable.ReplaceAllString(part.Value, "_")
		case *syntax.SglQuoted:
			// fish has two escapes here, and zsh can be set to read '' as a quote.
			_, again := parts[max(0, i-1)].(*syntax.SglQuoted)
			if part.Dollar || i > 0 && again || c.Shell == "fish" && strings.Contains(part.Value+`\`, `\\`) {
				return a, quoting(part.Value)
			}
			a.text += part.Value
			bare += quotedStandIn(part.Value)
		case *syntax.DblQuoted:
			before := len(a.text)
			if d := c.quoted(part, dir, &a); d != nil {
				return a, d
			}
			bare += quotedStandIn(a.text[before:])
		case *syntax.ParamExp:
			if !isStatus(part) || i < len(parts)-1 {
				return a, computed
			}
			a.unknown = true
		default:
			// An unquoted substitution is expanded again, as a glob.
			return a, computed
		}
	}
	a.glob = strings.ContainsAny(bare, "*?[")
	special := "\\!#${}()`"
	if c.Shell != "bash" {
		special += "^"
		if a.glob {
			special += "~"
		}
	}
	switch {
	case strings.HasPrefix(bare, "~"):
		return a, doubtf("policy.maybe_outside", "%s may be outside the workspace.", a.text)
	case strings.ContainsAny(bare, special) || expands.MatchString(bare) && bare != "=" || strings.Contains(a.text, "\n"):
		return a, quoting(a.text)
	case a.glob && a.unknown:
		return a, computed
	}
	return a, nil
}

// quotedStandIn is empty for empty quotes, since zsh expands the ~ in ""~.
func quotedStandIn(text string) string { return strings.Repeat("_", min(1, len(text))) }

func (c *checker) quoted(q *syntax.DblQuoted, dir string, a *arg) doubt {
	if q.Dollar {
		return computed
	}
	var text string
	for i, part := range q.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text += part.Value
		case *syntax.CmdSubst:
			// fish runs it in the shell itself, where a cd would last.
			if part.Backquotes || part.TempFile || part.ReplyVar || c.Shell == "fish" {
				return computed
			}
			if _, d := c.list(part.Stmts, folders{dir}); d != nil {
				return d
			}
			text += "_"
			a.unknown = true
		case *syntax.ParamExp:
			// zsh would evaluate a subscript after it.
			if !isStatus(part) || i < len(q.Parts)-1 {
				return computed
			}
			a.unknown = true
		default:
			return computed
		}
	}
	// History expands "!" within double quotes, and zsh has more forms of "$".
	if strings.ContainsAny(strings.TrimSuffix(quotedEscape.ReplaceAllString(text, "_"), "$"), "!$`") {
		return quoting(text)
	}
	a.text += quotedEscape.ReplaceAllString(text, "$1")
	return nil
}

func isStatus(p *syntax.ParamExp) bool { return p.Short && p.Param != nil && p.Param.Value == "?" }

func quoting(text string) doubt {
	return doubtf("policy.shell_expand_into_something", "The shell may expand %s into something else.", text)
}
