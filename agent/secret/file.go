package secret

import (
	"path/filepath"
	"strings"
)

const (
	secretNames list = `.envrc .flaskenv .dev.vars env.local .netrc _netrc .npmrc .pypirc .pgpass .git-credentials .my.cnf .s3cfg .secrets
		credentials credentials.json credentials.toml credentials.yml credentials.yaml secrets.json secrets.toml secrets.yml secrets.yaml
		id_rsa id_dsa id_ecdsa id_ed25519`
	secretEndings list = `.env .tfvars .pem .key .secret`
	// A file with one of these in its name is there to be read: a model for the real one, or a program about it.
	publicWords list = `example examples sample template tmpl tpl dist schema md js mjs cjs ts py go rb rs`
	copyEndings list = `.bak .backup .old .orig .save .txt .local`
)

// File reports whether a path's name is that of a file of secrets: .env and its
// kin, a store of credentials or a private key, or an editor's copy of one.
func File(path string) bool {
	name := strings.TrimRight(fold(filepath.Base(path)), "~ ")
	parts := words(name)
	for i, word := range parts {
		if i > 0 && publicWords.has(word) || word == "example" || word == "sample" {
			return false
		}
	}
	if rest, ok := strings.CutPrefix(name, ".env"); ok && (rest == "" || !isLetter(rest[0])) {
		return true
	}
	for {
		ending := filepath.Ext(name)
		if secretNames.has(name) || secretEndings.has(ending) || strings.Contains(name, ".env.") {
			return true
		}
		if !copyEndings.has(ending) {
			return false
		}
		name = strings.TrimSuffix(name, ending)
	}
}
