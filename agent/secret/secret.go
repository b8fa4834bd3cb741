// Package secret masks keys, tokens and passwords of well-known shapes in text
// that is about to leave the user's hands: logs, exports and remote requests.
package secret

import (
	"regexp"
	"slices"
	"strings"
)

// Masked stands where a secret was.
const Masked = "[masked]"

// A shape's first group is the secret. No group takes a quote or splits an
// escape, so a line of JSON is still JSON afterwards.
type shape struct {
	hints   []string // lower case; looking for them is far cheaper than the pattern
	pattern *regexp.Regexp
}

const (
	start = `(?:\b|\\[nrt])` // a word's start, also after an escaped newline
	gap   = `(?:\s|\\[nr])`
	quote = `(?:\\*["'])?`
	names = `password|passwd|passphrase|secret|token|api[_-]?key|(?:secret|access|private)[_-]?key`
)

var (
	nameHints = []string{"passw", "passphrase", "secret", "token", "key"}
	shapes    = []shape{
		{[]string{"private key"}, regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----` + gap +
			`*((?:(?:[\w+/=:,.\s-]|\\[nr])*?[\w+/=])` + `)` + gap + `*-----END `)},
		// A key whose end was cut off.
		{[]string{"private key"}, regexp.MustCompile(`PRIVATE KEY(?: BLOCK)?-----` + gap + `+((?:` + gap + `*[A-Za-z0-9+/=]{16,})+)`)},
		token(`sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}`, "sk-", "k_live_", "k_test_"),
		token(`gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}`, "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-"),
		token(`(?:AKIA|ASIA)[0-9A-Z]{16}\b|AIza[\w-]{35}|ya29\.[\w-]{20,}`, "akia", "asia", "aiza", "ya29."),
		token(`xox[abeprs]-[\w-]{10,}|(?:hf|npm|gsk)_[A-Za-z0-9]{30,}|pypi-[\w-]{50,}`, "xox", "hf_", "npm_", "gsk_", "pypi-"),
		token(`eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}`, "eyj"),
		{[]string{"bearer"}, regexp.MustCompile(`(?i)\bbearer +([\w.~+/=-]{16,})`)},
		{[]string{"authorization"}, regexp.MustCompile(`(?i)authorization` + quote + ` *[:=] *` + quote + `(?:basic|bearer|token) +([\w.~+/=-]{6,})`)},
		{[]string{"://"}, regexp.MustCompile(`://[^\s/:@"'\\]*:([^\s/@"'\\]+)@`)},
		// NAME=value, and a name with a quoted value. "token: next()" is only code.
		{nameHints, regexp.MustCompile(`(?i)(?:` + names + `)=([^\s"'\\&;$=(\[<][^\s"'\\&;]{3,})`)},
		{nameHints, regexp.MustCompile(`(?i)(?:` + names + `)` + quote + ` *[:=] *\\*["']([^\s"'\\$,:}\[][^"'\\\n]{3,})\\*["']`)},
		// The same unquoted, as in YAML and INI files, if it is alone on its line.
		{nameHints, regexp.MustCompile(`(?im)(?:` + names + `) *[:=] +([\w+/!@#%^*-]*\d[\w+/=!@#%^*-]{3,}|[\w+/!@#%^*-]{5,}\d[\w+/=!@#%^*-]*)(?:\r?$|\\[nr]|")`)},
	}
)

func token(pattern string, hints ...string) shape {
	return shape{hints, regexp.MustCompile(start + `(` + pattern + `)`)}
}

// Mask returns text with each secret that it recognises replaced by Masked.
func Mask(text string) string {
	lower := strings.ToLower(text)
	for _, s := range shapes {
		if slices.ContainsFunc(s.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
			text = s.mask(text)
		}
	}
	return text
}

func (s shape) mask(text string) string {
	matches := s.pattern.FindAllStringSubmatchIndex(text, -1)
	if matches == nil {
		return text
	}
	var b strings.Builder
	done := 0
	for _, m := range matches {
		b.WriteString(text[done:m[2]])
		b.WriteString(Masked)
		done = m[3]
	}
	b.WriteString(text[done:])
	return b.String()
}
