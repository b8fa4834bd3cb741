package secret

import "strings"

// A hint is how strongly a name says that its value is a secret.
type hint int

const (
	none   hint = iota
	weak        // "token" is also a word of parsers and of language models
	strong      // "password", "api_key"
)

const (
	keyKinds list = `api secret access private app auth encryption encrypt signing master license licence session client
		account admin service jwt hmac crypto cipher deploy consumer subscription`
	tokenKinds list = `api secret access private app auth refresh bearer session bot oauth personal admin service deploy`
	// These may follow the telling word, as in SECRET_KEY_BASE.
	trailers list = `base b64 base64 hex value prod production dev live old new`
)

// words parts a name such as "db.adminPassword2" into its words, in lower case.
func words(name string) (parts []string) {
	start := 0
	for i := 0; i <= len(name); i++ {
		ends := i == len(name) || !isLetter(name[i]) && !isDigit(name[i])
		if ends || i > 0 && isUpper(name[i]) && isLower(name[i-1]) {
			if word := strings.TrimRight(fold(name[start:i]), "0123456789"); word != "" {
				parts = append(parts, word)
			}
			if start = i; ends {
				start++
			}
		}
	}
	return parts
}

func hintOf(name string) hint {
	parts := words(name)
	for len(parts) > 1 && trailers.has(parts[len(parts)-1]) {
		parts = parts[:len(parts)-1]
	}
	if len(parts) == 0 {
		return none
	}
	last, before := parts[len(parts)-1], ""
	if len(parts) > 1 {
		before = parts[len(parts)-2]
	}
	shouted := name == strings.ToUpper(name)
	for _, ending := range []string{"password", "passwd", "passphrase", "secret"} {
		if strings.HasSuffix(last, ending) {
			return strong
		}
	}
	if kind, ok := strings.CutSuffix(last, "key"); ok && (keyKinds.has(kind) || kind == "" && keyKinds.has(before)) {
		return strong
	}
	if kind, ok := strings.CutSuffix(last, "token"); ok {
		if shouted || tokenKinds.has(kind) || tokenKinds.has(before) {
			return strong
		}
		return weak
	}
	// Alone, these are a test's result and the working directory.
	if (last == "pass" || last == "pwd") && before != "" {
		if shouted || list("db database mysql smtp mail redis admin user root auth").has(before) {
			return strong
		}
		return weak
	}
	return none
}
