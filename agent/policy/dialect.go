package policy

import (
	"regexp"
	"strings"
)

// A dialect is how a program reads a pattern.
type dialect int

const (
	basic dialect = iota
	extended
	perl
	literal
)

// token matches the next piece of a pattern: a class whose meaning no program disputes, a count, a group's flags, an escape or a character.
var token = later(`(?s)^(?:\[\^?(?:\[:[a-z]+:\]|-?[^\\\[\]&~^-])+-?\]|\\?\{\d+(?:,\d*)?\\?\}|\(\?(?::|i\))|\\.|.)`)

// translate gives a pattern in Go's syntax, if it holds nothing that would mean something else there.
func (d dialect) translate(pattern string) (expr string, known bool) {
	if strings.Contains(pattern, "\n") {
		return "", false
	} else if d == literal {
		return regexp.QuoteMeta(pattern), true
	}
	last := "("
	for rest := pattern; rest != ""; {
		t := token().FindString(rest)
		rest = rest[len(t):]
		if d == basic {
			t = unbasic(t)
		}
		opens, counts := last == "(" || last == "|", strings.ContainsAny(t[:1], "*+?{")
		switch {
		case t == "[", t == "{", t == `\`, t[0] == '{' && strings.Contains(t, `\`), t[0] == '\\' && len(t) > 2 && strings.Contains(t, "{"):
			return "", false
		case t[0] == '(' && len(t) > 1 && d != perl, strings.HasPrefix(t, "[:"):
			return "", false
		case t[0] == '\\' && !strings.ContainsAny(t[1:2], `bBwWsS.*+?|(){}[]^$/"=:-_ `) && t != `\\` && (t != `\d` || d != perl):
			return "", false
		case counts && (opens || last == "^" || last == "$" || last == `\b` || last == `\B` || d != perl && strings.ContainsAny(last[:1], "*+?{")):
			return "", false
		case d == basic && (t == "^" && !opens || t == "$" && rest != "" && !strings.HasPrefix(rest, `\|`) && !strings.HasPrefix(rest, `\)`)):
			return "", false
		}
		expr, last = expr+t, t
	}
	return expr, true
}

// unbasic respells a token of a basic pattern, whose operators are escaped and whose plain characters are not.
func unbasic(t string) string {
	const operators = "|(){}+?"
	switch {
	case len(t) == 1 && strings.Contains(operators, t):
		return `\` + t
	case len(t) == 2 && t[0] == '\\' && strings.Contains(operators, t[1:]):
		return t[1:]
	case strings.HasPrefix(t, `\{`) && strings.HasSuffix(t, `\}`):
		return strings.ReplaceAll(t, `\`, "")
	case t[0] == '{':
		return "{"
	}
	return t
}

// words are a pattern's alternatives, if each is plain text.
func (d dialect) words(pattern string) (words []string, plain bool) {
	if d == literal {
		return []string{pattern}, true
	}
	words = strings.Split(pattern, map[dialect]string{basic: `\|`, extended: "|", perl: "|"}[d])
	for i, word := range words {
		word = strings.TrimSuffix(strings.TrimPrefix(word, "^"), "$")
		if bare := strings.ReplaceAll(word, `\.`, ""); regexp.QuoteMeta(bare) != bare {
			return nil, false
		}
		words[i] = strings.ReplaceAll(word, `\.`, ".")
	}
	return words, true
}
