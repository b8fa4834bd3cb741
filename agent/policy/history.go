package policy

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"agentzero/agent/secret"
)

const historyTimeout = time.Second

// secretPaths are pathspecs that take in every name of secret.File's.
var secretPaths = strings.Fields(`*.env* *env.local* *secret* *credentials* *.flaskenv* *.dev.vars* *netrc* *.npmrc* *.pypirc* *.pgpass*
	*.my.cnf* *.s3cfg* *id_rsa* *id_dsa* *id_ecdsa* *id_ed25519* *.tfvars* *.pem* *.key*`)

// gitPrints follows the text that a reading git command prints, which may be
// that of a secret file as it once was.
func (r run) gitPrints(command string, l line) doubt {
	if d := r.gitSearches(command, l); d != nil {
		return d
	}
	r.madeUp = r.madeUp || l.has("--format", "--pretty")
	patch := l.has("-p", "-u", "-U", "-L", "--patch", "--unified", "--word-diff", "--color-words", "--function-context", "--check")
	summary := l.has("-s", "--no-patch", "--stat", "--shortstat", "--numstat", "--name-only", "--name-status", "--quiet")
	switch command {
	case "show", "cat-file", "blame", "grep":
	case "diff":
		if summary && !patch {
			return nil
		}
	case "log", "stash show":
		if !patch {
			return nil
		}
	case "status":
		if !l.has("-v", "--verbose") {
			return nil
		}
	default:
		return nil
	}
	for _, a := range l.operands {
		if _, path, ok := strings.Cut(a.text, ":"); ok && secret.File(path) {
			return unmaskable(a.text)
		}
	}
	for _, path := range r.seen.paths {
		r.opens(source{path: path})
	}
	if file := r.committedSecrets(); file != "" {
		r.stored = file
	}
	if l.has("--word-diff", "--color-words") {
		return r.reshapes()
	}
	return nil
}

// committedSecrets has the values of every committed or staged version of a secret file masked from now on,
// and names one such file. Of a long history it sees the latest part.
func (r run) committedSecrets() (found string) {
	git, _ := r.find("git", r.dir)
	ctx, cancel := context.WithTimeout(context.Background(), historyTimeout)
	defer cancel()
	in := inspection{checker: r.checker, ctx: ctx, git: git}
	patches := strings.Fields("-p -U0 --text --no-color --no-ext-diff --no-textconv --no-renames --no-prefix --")
	for _, path := range secretPaths {
		patches = append(patches, ":(top,icase)"+path)
	}
	for _, command := range []string{"diff-files", "diff --cached", "log --all --reflog -m --format= --no-show-signature"} {
		out, _ := in.ask(r.dir, "\x00", append(strings.Fields(command), patches...)...)
		for patch := range strings.SplitSeq("\n"+strings.Join(out, ""), "\ndiff --git ") {
			header, body, _ := strings.Cut(patch, "\n@@")
			header, _, _ = strings.Cut(header, "\n")
			name := strings.Trim(header[strings.LastIndexByte(header, ' ')+1:], `"`)
			if secret.File(name) && r.secrets().Learn([]byte(unmark.Replace(body))) {
				found = filepath.Clean(name)
			}
		}
	}
	return found
}

var unmark = strings.NewReplacer("\n+", "\n", "\n-", "\n")
