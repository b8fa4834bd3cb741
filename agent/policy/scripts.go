package policy

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// scripted parts a line into its patterns or scripts and the words that may be
// files. The first operand is a script unless one of these options gives it.
func (l line) scripted(by ...string) (scripts []arg, files []arg, isBare bool) {
	var early, late bool
	for _, o := range l.given {
		if slices.Contains(by, o.name) {
			scripts = append(scripts, arg{text: o.value})
			early, late = early || !o.late, late || o.late
		}
	}
	if early || len(l.operands) == 0 {
		return scripts, l.trailing, bare(l.operands)
	}
	scripts = append(scripts, l.operands[0])
	if late {
		// A script to BSD, a file to GNU.
		return scripts, l.trailing, bare(l.operands[1:])
	}
	return scripts, l.trailing[1:], bare(l.operands[1:])
}

// withScript checks a program that takes a script, and then files.
func (r run) withScript(l line, by []string, harmless func(string) bool, far reach) doubt {
	scripts, files, isBare := l.scripted(by...)
	for _, script := range scripts {
		if script.glob {
			return quoting(script.text)
		}
		if harmless != nil && !harmless(script.text) {
			return r.unknown(script.text)
		}
	}
	return r.files(files, far, isBare && far != itself)
}

func grep(r run, args []arg) doubt {
	l, d := r.parse(`-# -abcEFGhHiIlLnoPqrRsvwxz -ABCem: -f@ --color? --colour? --count --extended-regexp --fixed-strings
		--perl-regexp --files-with-matches --files-without-match --ignore-case --invert-match --line-buffered --line-number
		--line-regexp --word-regexp --no-filename --with-filename --no-messages --null --only-matching --quiet --recursive --text
		--after-context: --before-context: --context= --binary-files: --exclude: --exclude-dir: --include: --max-count: --regexp:`, args)
	if d != nil {
		return d
	}
	far := itself
	if l.has("-R") {
		far = through
	} else if l.has("-r", "--recursive") {
		far = below
	}
	return r.withScript(l, []string{"-e", "-f", "--regexp"}, nil, far)
}

// ripgrepConfig checks that rg's file of options, which can name a program to run, is not the workspace's to write.
func (r run) ripgrepConfig() doubt {
	const name = "RIPGREP_CONFIG_PATH"
	return each(r.Env, func(variable string) doubt {
		key, path, told := strings.Cut(variable, "=")
		if key != name || told && path == "" {
			return nil
		}
		if resolved, ok := resolve(path); !ok || !filepath.IsAbs(path) || within(r.root, resolved) || within(r.root, followed(filepath.Dir(path))) {
			return doubtf("policy.set_shell_changes_what", "%s is set in this shell, and changes what the command does.", name)
		}
		return nil
	})
}

func ripgrep(r run, args []arg) doubt {
	if d := r.ripgrepConfig(); d != nil {
		return d
	}
	l, d := r.parse(`-acFHiIlLnNopPqsSuUvwx -ABCegmMrtT: -f@ --case-sensitive --column --count --count-matches --files
		--files-with-matches --files-without-match --fixed-strings --follow --heading --hidden --ignore-case --invert-match --json
		--line-number --multiline --no-filename --no-heading --no-ignore --no-line-number --only-matching --pcre2 --smart-case --stats
		--vimgrep --with-filename --word-regexp --after-context: --before-context: --color: --context: --glob: --iglob: --max-columns:
		--max-count: --max-depth: --regexp: --sort: --type: --type-not:`, args)
	if d != nil {
		return d
	}
	far := below
	if l.has("-L", "--follow") {
		far = through
	}
	return r.withScript(l, []string{"-e", "-f", "--regexp", "--files"}, nil, far)
}

// sed can write, read and run, so its script may only print, delete, quit and
// substitute. Brackets hold no slash, as GNU and BSD disagree on that one.
const (
	sedPattern = `/(?:[^/\\\[\n]|\\[^\n]|\[\^?[^/\\\[\]\n^][^/\\\[\]\n]*\])*/`
	sedAddress = `(?:\+?\d+|\$|` + sedPattern + `)`
	sedCommand = ` *(?:` + sedAddress + `(?:,` + sedAddress + `)?)? *!?(?:[pdq=]|s` + sedPattern + `(?:[^/\\\n]|\\[^\n])*/[gIip\d]*) *`
)

var sedScript = later(`^` + sedCommand + `(?:;` + sedCommand + `)*;?$`)

func sed(r run, args []arg) doubt {
	l, d := r.parse(`-nEr -e: --quiet --regexp-extended`, args)
	if d != nil {
		return d
	}
	return r.withScript(l, []string{"-e"}, sedScript().MatchString, itself)
}

// awk is a whole language, so only its commonest use passes: printing fields.
var awkScript = later(`^ *(?:NR *(?:[<>]=?|[=!]=) *\d+ *|END *)?(?:\{ *print(?:[ ,]+(?:\$?(?:\d+|NF|NR)))* *;? *\} *)?$`)

func awk(r run, args []arg) doubt {
	l, d := r.parse(`-F:`, args)
	if d != nil {
		return d
	}
	// Later operands may be assignments, or gawk's names for network connections.
	if slices.ContainsFunc(l.trailing[min(1, len(l.trailing)):], func(a arg) bool { return a.glob || strings.Contains(a.text, "=") }) {
		return computed
	}
	return r.withScript(l, nil, awkScript().MatchString, itself)
}

var jqEscapes = regexp.MustCompile(`import|include|modulemeta|get_|\benv\b|ENV`)

func jq(r run, args []arg) doubt {
	l, d := r.parse(`-cCejMnrRsS --compact-output --raw-output --slurp --sort-keys --tab`, args)
	if d != nil {
		return d
	}
	return r.withScript(l, nil, func(filter string) bool { return !jqEscapes.MatchString(filter) }, itself)
}
