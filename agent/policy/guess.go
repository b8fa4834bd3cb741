package policy

import (
	"regexp"
	"slices"
	"strings"

	"agentzero/agent/secret"
)

// Masking hides a secret's letters, but not whether a pattern matched them. So a search runs unasked
// only if its outcome is the one that the masked text would give: a guess that is right always asks.

func guessable(file string) doubt {
	return doubtf("policy.guesses_secret", "Its outcome could give away a part of the secrets of %s.", file)
}

// A query is the patterns by which a program picks lines.
type query struct {
	patterns   []string
	dialect    dialect
	word, line bool
	opaque     bool // it tells more than which lines match, or its patterns are not on the command line
}

func queryOf(name string, l line) query {
	q := query{
		word: l.has("-w", "--word-regexp"), line: l.has("-x", "--line-regexp"),
		opaque: l.has("-f", "-z", "-U", "--multiline", "-o", "--only-matching", "--count-matches", "--column", "--vimgrep", "--stats"),
	}
	scripts, _, _ := l.scripted("-e", "--regexp")
	for _, s := range scripts {
		q.patterns = append(q.patterns, s.text)
	}
	fixed, perlish, extends := l.has("-F", "--fixed-strings"), l.has("-P", "--perl-regexp"), l.has("-E", "--extended-regexp")
	switch {
	case name == "rg" && !fixed:
		q.dialect = perl
	case fixed && (perlish || extends || l.has("-G")), perlish && extends, (perlish || extends || name != "grep") && l.has("-G"):
		q.opaque = true // programs differ on which of two wins
	case fixed:
		q.dialect = literal
	case perlish:
		q.dialect = perl
	case extends, name == "egrep":
		q.dialect = extended
	case name == "fgrep":
		q.dialect = literal
	}
	return q
}

// on tries the query on lines as they are in their files.
func (q query) on(lines []secret.Line) (tells, selects bool) {
	for _, pattern := range q.patterns {
		expr, known := q.dialect.translate(pattern)
		if q.line {
			expr = `^(?:` + expr + `)$`
		} else if q.word {
			expr = `(?:^|\W)(?:` + expr + `)(?:\W|$)`
		}
		// The user's own settings may have a program ignore case.
		for _, flags := range []string{"", "(?i)"} {
			re, err := regexp.Compile(flags + expr)
			if !known || err != nil {
				return true, true
			}
			for _, l := range lines {
				matches := re.MatchString(l.Real)
				// What matches only the mask's own letters tells nothing.
				tells = tells || matches != re.MatchString(strings.ReplaceAll(l.Shown, secret.Masked, "\x00"))
				selects = selects || matches
			}
		}
	}
	return tells || q.opaque, selects || q.opaque
}

// onPiped is for lines to which another program may have added a name or a number in front. Only plain words can be judged then.
func (q query) onPiped(lines []secret.Line) (tells bool) {
	if tells, _ = q.on(lines); tells || q.line {
		return true
	}
	for _, pattern := range q.patterns {
		words, plain := q.dialect.words(strings.ToLower(pattern))
		if !plain {
			return true
		}
		for _, l := range lines {
			whole, shown := strings.ToLower(l.Real), strings.ToLower(l.Shown)
			if slices.ContainsFunc(words, func(word string) bool {
				for i := range len(word) {
					if strings.HasPrefix(whole, word[i:]) && !strings.HasPrefix(shown, word[i:]) {
						return true
					}
				}
				return false
			}) {
				return true
			}
		}
	}
	return false
}

// searches is the doubt about a search of its own files and of the pipeline's text.
// It marks the files as clean if no line with a secret will come out of them.
func (r run) searches(q query, l line, own []source) doubt {
	if piped := r.pipedSecrets(); piped != "" && (r.madeUp || q.onPiped(r.secrets().Lines())) {
		return guessable(piped)
	}
	file := r.secretIn(own)
	if file == "" {
		return nil
	}
	tells, selects := q.on(r.secrets().Lines())
	if tells {
		return guessable(file)
	}
	others := l.has("-v", "--invert-match", "-#", "-A", "-B", "-C", "--after-context", "--before-context", "--context")
	for i := range own {
		own[i].clean = !selects && !others
	}
	return nil
}

// pipedSecrets names a file whose lines with a secret may be in the pipeline.
func (c *checker) pipedSecrets() string {
	if c.stored != "" {
		return c.stored
	}
	return c.secretIn(slices.DeleteFunc(slices.Clone(c.flow), func(s source) bool { return s.clean }))
}

// compares is the doubt about the other programs that keep lines whole, yet test them: against an address or a line made for the purpose.
func (r run) compares(l line) doubt {
	scripts, _, _ := l.scripted("-e")
	addressed := r.name == "sed" && slices.ContainsFunc(scripts, func(s arg) bool { return strings.Contains(s.text, "/") })
	if addressed || r.madeUp && list("sort uniq comm diff").has(r.name) {
		if file := r.pipedSecrets(); file != "" {
			return guessable(file)
		}
	}
	return nil
}

// gitSearches is the doubt about the patterns of a git command, which are tried on every version of a file.
func (r run) gitSearches(command string, l line) doubt {
	var queries []query
	if command == "grep" {
		queries = append(queries, queryOf("grep", l))
	}
	for _, o := range l.given {
		switch {
		case o.name == "-S":
			queries = append(queries, query{patterns: []string{o.value}, dialect: literal})
		case o.name == "-G":
			queries = append(queries, query{patterns: []string{o.value}, dialect: extended})
		case o.name == "-L" && command != "grep" && strings.ContainsAny(o.value, "/:") &&
			(secret.File(o.value[strings.LastIndex(o.value, ":")+1:]) || slices.ContainsFunc(r.seen.paths, secret.File)):
			queries = append(queries, query{opaque: true})
		}
	}
	if queries == nil {
		return nil
	}
	file := r.committedSecrets()
	return each(queries, func(q query) doubt {
		if file == "" {
			return nil
		}
		if tells, _ := q.on(r.secrets().Lines()); tells {
			return guessable(file)
		}
		return nil
	})
}
