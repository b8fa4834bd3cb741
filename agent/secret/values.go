package secret

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A value is a secret from a file. One that is also an everyday word is masked
// only on a line with its name, or no program that uses the word could be read.
type value struct{ text, beside string }

const (
	secretWords list = `pass password passwd passphrase pwd pw secret secrets token key apikey credential credentials creds salt pepper
		pin auth private seed mnemonic cookie signature`
	// A name that ends so holds a setting, even as part of AUTH_HOST or TOKEN_TTL.
	settingWords list = `host hostname port env environment mode level name user username region zone timezone tz locale lang language
		dir directory folder path file driver connection adapter backend provider engine model version bucket domain database db schema
		table queue prefix title ttl timeout expiry expires expiration length size algorithm type enabled debug email from format
		url uri endpoint origin origins hosts image tag branch module header method scope scopes options opts flags registry`
	everyday list = `password passwd pass secret postgres postgresql mysql redis mongo root admin user guest test testing example
		changeme default development local localhost docker token dummy demo`
)

var (
	// One pattern reads dotenv, shell, INI, TOML, YAML and JSON, and their lines that are commented out.
	setting = later(`([A-Za-z_][\w.-]*)["']?[ \t]*(?:=|:[ \t]|":)[ \t]*(?:"((?:[^"\\]|\\(?s:.))*)"|'([^']*)'|` + "`([^`]*)`" + `|([^\r\n{\[][^\r\n]*))`)
	// The forms without a sign: .netrc, .pgpass, and a line that is all key.
	unsigned = later(`(?m)(?:^|login \S+)[ \t]*password[ \t]+([^\s=:]\S*)|^[^:\s]+:[\d*]+:[^:\s]+:[^:\s]+:(\S+)|^[ \t]*([\w+/-]{16,}={0,2})\r?$`)
	address  = later(`\w://(?:([^\s/:@]*)(?::(\S+))?@)?[^\s/]*(\S*)`)
	longWord = later(`[\w-]{16,}`)
	comment  = later(`[ \t]+#.*`)
	harmless = later(`^(?:[\d.,:_ -]+[a-zA-Z]{0,3}|(?:[~.]{0,2}|\$\{?\w+\}?)/[\w./:${}-]*|[\w.+-]+@[\w.-]+\.[a-z]+|[a-z\d-]+(?:\.[a-z\d-]+)+(?::\d+)?|.*[ ,].*)$`)
	referral = later(`^\$(?:\{[^}]*\}|\(.*\)|[A-Z_][A-Z_\d]*)$`)
)

// valuesIn returns the secrets in a file, in each form in which they may be printed.
func valuesIn(data []byte) (found []value) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil {
		text = string(data)
	}
	if strings.Contains(text, "-----BEGIN ") && !strings.Contains(text, "PRIVATE KEY") && strings.HasPrefix(strings.TrimSpace(text), "-----") {
		return nil // certificates and public keys
	}
	for _, m := range setting().FindAllStringSubmatch(text, -1) {
		name, given := m[1], m[2]+m[3]+m[4]+strings.TrimSpace(comment().ReplaceAllString(m[5], ""))
		if isSecret(name, given) {
			found = append(found, forms(name, given)...)
		}
	}
	for _, m := range unsigned().FindAllStringSubmatch(text, -1) {
		found = append(found, forms("password", m[1]+m[2]+m[3])...)
	}
	for _, m := range address().FindAllStringSubmatch(text, -1) {
		found = append(found, forms("://", m[2])...)
		if plain, err := url.PathUnescape(m[2]); err == nil {
			found = append(found, forms("://", plain)...)
		}
		// A webhook's address is its key.
		for _, word := range longWord().FindAllString(m[1]+" "+m[3], -1) {
			if hasDigit(word) && strings.Count(word, "-")+strings.Count(word, "_") < len(word)/8+1 {
				found = append(found, forms("://", word)...)
			}
		}
	}
	return found
}

func isSecret(name, given string) bool {
	parts := words(name)
	switch {
	case len(parts) == 0, strings.Trim(given, "=|>") == "", given == "0", given == "1", plainValues.has(fold(given)), referral().MatchString(given):
		return false
	case hintOf(name) != none:
		return true
	case settingWords.has(parts[len(parts)-1]), address().MatchString(given):
		return false
	case slices.ContainsFunc(parts, secretWords.has):
		return secretWords.has(parts[len(parts)-1]) || !harmless().MatchString(given)
	case strings.Contains(given, "PRIVATE KEY"):
		return true
	}
	// Under a name that says nothing, a short word is a choice and a long or mixed one is a key.
	return !harmless().MatchString(given) && (len(given) >= 12 || len(given) >= 8 && hasDigit(given))
}

var unescape = strings.NewReplacer(`\n`, "\n", `\"`, `"`, `\\`, `\`, `\$`, `$`)

func forms(name, given string) (found []value) {
	// A terminal shows bytes that are not UTF-8 as U+FFFD, and tabs as spaces.
	all := given + "\n" + unescape.Replace(given) + "\n" + string([]rune(given))
	for _, line := range strings.FieldsFunc(all, func(r rune) bool { return r == '\n' || r == '\r' || r == '\t' }) {
		if line = strings.TrimSpace(line); line == "" || strings.HasPrefix(line, "-----") && strings.HasSuffix(line, "-----") && strings.Count(line, "-----") == 2 {
			continue
		}
		v := value{text: line}
		if len(line) <= shortestValue || everyday.has(fold(line)) {
			v.beside = name
		}
		quoted, _ := json.Marshal(line)
		found = append(found, v, value{string(quoted[1 : len(quoted)-1]), v.beside})
	}
	return slices.Compact(found)
}
