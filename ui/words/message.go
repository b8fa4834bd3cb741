package words

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Longer text is a program's output or a model's, not one of our sentences.
const longestMessage = 2000

var verb = regexp.MustCompile(`%(?:\[(\d+)\])?[-+#0-9.]*([a-z%])`)

// pattern recognises what one of the catalogue's formats prints.
type pattern struct {
	match  *regexp.Regexp
	verbs  []string
	fixed  int // bytes that are not arguments
	korean string
}

// patterns has the most specific first.
var patterns = sync.OnceValue(func() []pattern {
	var all []pattern
	for english, ko := range korean() {
		// A format that is nearly all arguments would match sentences that it did not print.
		if p := compile(english, ko); len(p.verbs) > 0 && p.fixed >= 8 {
			all = append(all, p)
		}
	}
	slices.SortFunc(all, func(a, b pattern) int {
		return cmp.Or(b.fixed-a.fixed, strings.Compare(a.korean, b.korean))
	})
	return all
})

func compile(english, ko string) pattern {
	p := pattern{korean: ko, fixed: len(verb.ReplaceAllString(english, ""))}
	expr, last := "", 0
	for _, at := range verb.FindAllStringSubmatchIndex(english, -1) {
		expr += regexp.QuoteMeta(english[last:at[0]])
		last = at[1]
		letter := english[at[4]:at[5]]
		switch letter {
		case "%":
			expr += "%"
			continue
		case "d":
			expr += `(-?\d+)`
		case "q":
			expr += `(".*?")`
		default:
			expr += `(.*?)`
		}
		p.verbs = append(p.verbs, letter)
	}
	p.match = regexp.MustCompile(`(?s)^` + expr + regexp.QuoteMeta(english[last:]) + `$`)
	return p
}

// Message translates a finished message of the engine, by finding the format in
// the catalogue that printed it. Wrapped errors are translated in turn, and what
// the catalogue lacks stays in English.
func Message(s string) string {
	if !inKorean.Load() || len(s) > longestMessage {
		return s
	}
	if ko, ok := korean()[s]; ok {
		return ko
	}
	for _, p := range patterns() {
		if found := p.match.FindStringSubmatch(s); found != nil {
			return p.fill(found[1:])
		}
	}
	if context, cause, ok := strings.Cut(s, ": "); ok {
		return context + ": " + Message(cause)
	}
	return s
}

func (p pattern) fill(args []string) string {
	next := 0
	return verb.ReplaceAllStringFunc(p.korean, func(v string) string {
		parts := verb.FindStringSubmatch(v)
		if parts[2] == "%" {
			return "%"
		}
		if n, err := strconv.Atoi(parts[1]); err == nil {
			next = n - 1
		}
		i := next
		next++
		switch {
		case i >= len(args):
			return v
		case p.verbs[i] == "w" || p.verbs[i] == "v":
			return Message(args[i])
		}
		return args[i]
	})
}
