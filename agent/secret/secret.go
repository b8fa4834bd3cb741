// Package secret masks keys, tokens and passwords of well-known shapes in text
// that is about to leave the user's hands: logs, exports and remote requests.
package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Masked stands where a secret was.
const Masked = "[masked]"

// A shape's pattern is tried only where one of its hints stands, since finding
// those is far faster. Its first group is the secret. No group takes
// a quote or splits an escape, so a line of JSON is still JSON afterwards.
type shape struct {
	hints     []string // how it begins, in lower case
	pattern   *regexp.Regexp
	wordStart bool
}

const (
	gap   = `(?:\s|\\[nr])`
	quote = `(?:\\*["'])?`
	pem   = `PRIVATE KEY(?: BLOCK)?-----`
	name  = `(?i)(?:password|passwd|passphrase|secret|token|(?:api|secret|access|private)[_-]?key)`
	names = "passw passphrase secret token api access private"
)

// shapes is compiled on first use, which spares short-lived commands the cost.
var shapes = sync.OnceValue(func() []shape {
	return []shape{
		anywhere("private", pem+gap+`*((?:[\w+/=:,.\s]|-\w|\\[nr])*?[\w+/=])`+gap+`*-----END `),
		// A key whose end was cut off.
		anywhere("private", pem+gap+`+((?:`+gap+`*[A-Za-z0-9+/=]{16,})+)`),
		token("sk- sk_ rk_", `sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}`),
		token("gh github_pat_ glpat-", `gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}`),
		token("akia asia aiza ya29.", `(?:AKIA|ASIA)[0-9A-Z]{16}\b|AIza[\w-]{35}|ya29\.[\w-]{20,}`),
		token("xox hf_ npm_ gsk_ pypi-", `xox[abeprs]-[\w-]{10,}|(?:hf|npm|gsk)_[A-Za-z0-9]{30,}|pypi-[\w-]{50,}`),
		token("eyj", `eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}`),
		anywhere("bearer", `(?i)bearer +([\w.~+/=-]{16,})`),
		anywhere("authorization", `(?i)authorization`+quote+` *[:=] *`+quote+`(?:basic|bearer|token) +([\w.~+/=-]{6,})`),
		anywhere("://", `://[^\s/:@"'\\]*:([^\s/@"'\\]+)@`),
		// NAME=value, and a name with a quoted value. "token = next()" is only code.
		anywhere(names, name+`=([^\s"'\\&;$=(\[<][^\s"'\\&;]{3,})`),
		anywhere(names, name+quote+` *[:=] *\\*["']([^\s"'\\$,:}\]\[][^"'\\\n]{3,})\\*["']`),
		// The same unquoted, as in YAML and INI files, if it has a digit and ends its line.
		anywhere(names, name+` *[:=] +([\w+/!@#%^*-]*\d[\w+/=!@#%^*-]{3,}|[\w+/!@#%^*-]{5,}\d[\w+/=!@#%^*-]*)(?:$|[\r\n"]|\\[nr])`),
	}
})

func anywhere(hints, pattern string) shape {
	return shape{hints: strings.Fields(hints), pattern: regexp.MustCompile(`^(?:` + pattern + `)`)}
}

func token(hints, pattern string) shape {
	s := anywhere(hints, `(`+pattern+`)`)
	s.wordStart = true
	return s
}

type span struct{ start, end int }

// Mask returns text with each secret that it recognises replaced by Masked.
func Mask(text string) string {
	// Folding only ASCII keeps the offsets.
	folded := []byte(text)
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] += 'a' - 'A'
		}
	}
	lower := string(folded)
	var secrets []span
	for _, s := range shapes() {
		for _, hint := range s.hints {
			secrets = append(secrets, s.find(text, lower, hint)...)
		}
	}
	if secrets == nil {
		return text
	}

	slices.SortFunc(secrets, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var b strings.Builder
	done := 0
	for i, s := range secrets {
		if i == 0 || s.start > done {
			b.WriteString(text[done:s.start])
			b.WriteString(Masked)
		}
		done = max(done, s.end)
	}
	b.WriteString(text[done:])
	return b.String()
}

func (s shape) find(text, lower, hint string) (found []span) {
	for at := 0; ; {
		n := strings.Index(lower[at:], hint)
		if n < 0 {
			return found
		}
		at += n
		next := at + len(hint)
		if !s.wordStart || startsWord(lower, at) {
			if m := s.pattern.FindStringSubmatchIndex(text[at:]); m != nil {
				found, next = append(found, span{at + m[2], at + m[3]}), at+m[3]
			}
		}
		at = next
	}
}

// startsWord also holds after an escape, such as JSON's for a newline.
func startsWord(lower string, at int) bool {
	if at == 0 || at > 1 && lower[at-2] == '\\' {
		return true
	}
	return strings.IndexByte("abcdefghijklmnopqrstuvwxyz0123456789_-", lower[at-1]) < 0
}
