package secret

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"
)

// gitleaks' own detector compiles all its patterns at once and runs each over the
// whole text. Here a rule is compiled when its keyword first stands near a word
// that could be a key, and is run only there.

const (
	shortestKey = 10  // characters, with a digit among them
	longestName = 24  // characters without one, past which a word may be a key too
	lead        = 100 // bytes before a word in which its keyword may stand
	genericRule = "generic-api-key"
)

type rule struct {
	ID, Regex, Path string
	Entropy         float64
	SecretGroup     int
	Keywords        []string
	Allowlists      []*allowlist
	pattern         func() *regexp.Regexp
}

type allowlist struct {
	Condition, RegexTarget string
	Regexes, Stopwords     []string
	pattern                func() *regexp.Regexp
}

type keyword struct {
	text string
	rule *rule
}

// keywords holds the rules under the first two bytes of each of their keywords.
var keywords = sync.OnceValue(func() map[[2]byte][]keyword {
	var set struct {
		Allowlist *allowlist
		Rules     []*rule
	}
	if err := toml.Unmarshal([]byte(gitleaks.DefaultConfig), &set); err != nil {
		panic("gitleaks' built-in rules: " + err.Error())
	}
	index := map[[2]byte][]keyword{}
	set.Allowlist.prepare()
	for _, r := range set.Rules {
		// Output has no file name, so what depends on one does not apply.
		if r.Path != "" {
			continue
		}
		r.Allowlists = slices.DeleteFunc(r.Allowlists, func(a *allowlist) bool { return a.Condition == "AND" })
		for _, a := range r.Allowlists {
			a.prepare()
		}
		r.pattern, r.Allowlists = later(r.Regex), append(r.Allowlists, set.Allowlist)
		for _, word := range r.Keywords {
			pair := [2]byte([]byte(fold(word)))
			index[pair] = append(index[pair], keyword{fold(word), r})
		}
	}
	return index
})

func (a *allowlist) prepare() { a.pattern = later(`(?:` + strings.Join(a.Regexes, `)|(?:`) + `)`) }

func (a *allowlist) allows(secret, match, line string) bool {
	target := secret
	switch a.RegexTarget {
	case "match":
		target = match
	case "line":
		target = line
	}
	lower := fold(secret)
	return slices.ContainsFunc(a.Stopwords, func(word string) bool { return strings.Contains(lower, word) }) ||
		len(a.Regexes) > 0 && a.pattern().MatchString(target)
}

func ruled(text, lower string) (found []span) {
	for _, s := range suspects(text) {
		var tried []*rule
		index := keywords()
		for i := s.start; i+1 < s.end; i++ {
			for _, k := range index[[2]byte{lower[i], lower[i+1]}] {
				if strings.HasPrefix(lower[i:], k.text) && !slices.Contains(tried, k.rule) {
					tried = append(tried, k.rule)
					found = append(found, k.rule.find(text[s.start:s.end], s.start)...)
				}
			}
		}
	}
	return found
}

// suspects returns each word that could hold a key, with what leads up to it on its line.
func suspects(text string) (found []span) {
	run, digit := 0, false
	for i := 0; i < len(text); i++ {
		c := text[i]
		if !isWord(c) && c != '-' && c != '+' && c != '/' {
			run, digit = 0, false
			continue
		}
		run, digit = run+1, digit || isDigit(c)
		if run < shortestKey || !digit && run <= longestName {
			continue
		}
		start := max(0, i-run-lead)
		start += strings.LastIndexByte(text[start:i], '\n') + 1
		if n := strings.IndexAny(text[i:], " \t\r\n\"'"); n >= 0 {
			i += n
		} else {
			i = len(text) - 1
		}
		found, run, digit = append(found, span{start, i + 1}), 0, false
	}
	return found
}

// What the generic rule takes for a key in a project's files: a commit or a checksum, and a field of an object.
var notAKey = later(`(?:\bh1:|\bsha\d+[:-])[\w+/=]+\W?$|\b(?:[0-9a-f]{40}|[0-9a-f]{64})\W?$|[\s=][A-Za-z_]\w{0,20}(?:\.[A-Za-z_]\w{0,20})+[\s;]?$`)

func (r *rule) find(line string, offset int) (found []span) {
	for _, m := range r.pattern().FindAllStringSubmatchIndex(line, -1) {
		group := r.SecretGroup
		for g := 1; group == 0 && 2*g < len(m); g++ {
			if m[2*g] < m[2*g+1] {
				group = g
			}
		}
		start, end := m[2*group], m[2*group+1]
		if start < 0 || end-start < shortestKey {
			start, end = m[0], m[1] // the group is only a part of the key's prefix
		}
		// A few rules take in the character after the key.
		end = start + len(strings.TrimRight(line[start:end], " \t\r\n\"';`"))
		secret, match := line[start:end], line[m[0]:m[1]]
		breaksJSON := strings.ContainsAny(secret, `"\`) || start > 0 && line[start-1] == '\\' || strings.Trim(secret, "0123456789.-") == ""
		if breaksJSON || entropy(secret) <= r.Entropy || r.ID == genericRule && notAKey().MatchString(match) ||
			slices.ContainsFunc(r.Allowlists, func(a *allowlist) bool { return a.allows(secret, match, line) }) {
			continue
		}
		found = append(found, span{offset + start, offset + end})
	}
	return found
}

// entropy is Shannon's, in bits a byte.
func entropy(text string) (bits float64) {
	var counts [256]int
	for i := range len(text) {
		counts[text[i]]++
	}
	for _, n := range counts {
		if p := float64(n) / float64(len(text)); n > 0 {
			bits -= p * math.Log2(p)
		}
	}
	return bits
}
