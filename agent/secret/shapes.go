package secret

import (
	"regexp"
	"strings"
	"sync"
)

// A shape is one that gitleaks' rules miss, since they are made for whole files
// of source: a key that is cut off or of a newer length, a header, an address.
// Its pattern is tried only where a hint stands, and its first group is the secret.
type shape struct {
	hints     []string // how it begins, in lower case
	pattern   func() *regexp.Regexp
	wordStart bool
}

const (
	gap   = `(?:\s|\\[nr])`
	quote = `(?:\\*["'])?`
	pem   = `PRIVATE KEY(?: BLOCK)?-----`
)

var shapes = []shape{
	anywhere("private", pem+gap+`*((?:[\w+/=:,.\s]|-\w|\\[nr])*?[\w+/=])`+gap+`*-----END `),
	anywhere("private", pem+gap+`+((?:`+gap+`*[A-Za-z0-9+/=]{16,})+)`),
	token("sk- sk_ rk_", `sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}`),
	token("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat-", `gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}`),
	token("akia asia aiza ya29.", `(?:AKIA|ASIA)[0-9A-Z]{16}\b|AIza[\w-]{35}|ya29\.[\w-]{20,}`),
	token("xox hf_ npm_ gsk_ pypi-", `xox[abeprs]-[\w-]{10,}|(?:hf|npm|gsk)_[A-Za-z0-9]{30,}|pypi-[\w-]{50,}`),
	token("eyj", `eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}`),
	anywhere("bearer", `(?i)bearer +([\w.~+/=-]{16,})`),
	anywhere("authorization", `(?i)authorization`+quote+` *[:=] *`+quote+`(?:basic|bearer|token) +([\w.~+/=-]{6,})`),
	anywhere("://", `://[^\s/:@"'\\]*:([^\s/@"'\\${%<][^\s/"'\\]*)@`),
	anywhere("curl", `curl [^\n"]{0,200}?(?:-u|--user) '?[\w.@-]+:([^\s"'\\$<]{3,})`),
}

// later compiles a pattern on first use, which spares a launch the cost.
func later(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func anywhere(hints, pattern string) shape {
	return shape{hints: strings.Fields(hints), pattern: later(`^(?:` + pattern + `)`)}
}

func token(hints, pattern string) shape {
	s := anywhere(hints, `(`+pattern+`)`)
	s.wordStart = true
	return s
}

func shaped(text, lower string) []span {
	found := keyTails(text)
	for _, s := range shapes {
		for _, hint := range s.hints {
			places(lower, hint, func(at int) int {
				if s.wordStart && !startsWord(lower, at) {
					return at
				}
				m := s.pattern().FindStringSubmatchIndex(text[at:])
				if m == nil {
					return at
				}
				found = append(found, span{at + m[2], at + m[3]})
				return at + m[3]
			})
		}
	}
	return found
}

// startsWord also holds after an escape, such as JSON's for a newline.
func startsWord(text string, at int) bool {
	return at == 0 || at > 1 && text[at-2] == '\\' || !isWord(text[at-1]) && text[at-1] != '-'
}

var (
	keyEnd  = later(`^-----END [A-Z ]*` + pem)
	keyLine = later(`^[A-Za-z0-9+/=]+\r?$`)
)

// keyTails finds private keys whose beginning was cut off, as by `tail`.
func keyTails(text string) (found []span) {
	places(text, "\n-----END ", func(end int) int {
		if !keyEnd().MatchString(text[end+1:]) {
			return end
		}
		start := end
		for start > 0 {
			above := strings.LastIndexByte(text[:start], '\n')
			if !keyLine().MatchString(text[above+1 : start]) {
				break
			}
			start = above
		}
		if start < end {
			found = append(found, span{start + 1, end})
		}
		return end
	})
	return found
}
