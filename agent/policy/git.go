package policy

import (
	"regexp"
	"slices"
	"strings"
)

const (
	gitDiff options = ` -pubwsz -MCU? -SG: --patch --no-patch --stat? --shortstat --numstat --summary --compact-summary --raw
		--name-only --name-status --color? --no-color --word-diff? --color-words? --unified? --diff-filter: --find-renames?
		--no-renames --ignore-all-space --ignore-space-change --ignore-blank-lines --check --exit-code --quiet --no-ext-diff
		--no-textconv --relative? --minimal --patience --histogram --function-context`
	gitWalk options = ` -# -i -n: --max-count: --skip: --all --branches? --tags? --remotes? --no-merges --merges --first-parent
		--reverse --since: --after: --until: --before: --author: --committer: --grep: --oneline --graph --decorate? --no-decorate
		--abbrev-commit --abbrev? --date: --date-order --topo-order --left-right --pretty? --format?`
	gitRefs options = ` -l --list --sort: --format: --contains: --points-at: --merged? --no-merged? --color? --no-color`
)

// gitCommands have operands that are revisions or paths, unless gitLists has them.
var gitCommands = map[string]options{
	"status":     `-bsvz -u? --short --branch --long --verbose --porcelain? --untracked-files? --ignored? --show-stash`,
	"diff":       gitDiff + ` --cached --staged --merge-base`,
	"log":        gitDiff + gitWalk + ` --follow -L:`,
	"show":       gitDiff + gitWalk,
	"shortlog":   `-ens --summary --numbered --email --all --no-merges --since:`,
	"rev-list":   gitWalk + ` --count`,
	"blame":      `-elsw -L: --date: --porcelain --line-porcelain`,
	"describe":   `--tags --all --always --long --abbrev?`,
	"rev-parse":  `-q --abbrev-ref --short? --verify --show-toplevel --show-prefix --git-dir --is-inside-work-tree`,
	"merge-base": `--is-ancestor`,
	"ls-files":   `-cdimosz --cached --deleted --modified --others --ignored --stage --exclude-standard`,
	"ls-tree":    `-dlrt --name-only --long`,
	"cat-file":   `-pst`,
	"show-ref":   `--heads --tags`,
	"grep":       `-cEFhHiIlLnPvw -ABCe: --cached --count --ignore-case --line-number --name-only --heading`,
	"branch":     gitRefs + ` -arv --all --remotes --verbose --show-current`,
	"tag":        gitRefs + ` -n?`,
	"remote":     `-v --verbose`,
	"reflog":     `-# --oneline --date=`,
	"stash list": `-# --oneline --date=`,
	"stash show": gitDiff,
}

// gitLists only list when they have no operand. With one they create or change.
var gitLists = []string{"branch", "tag", "remote", "reflog", "stash list"}

// gitLooks reports whether the arguments are a listing form of a subcommand that can also change things.
func gitLooks(args []arg) bool {
	switch rest := args[1:]; args[0].text {
	case "stash":
		return len(rest) > 0 && (rest[0].text == "list" || rest[0].text == "show")
	case "branch", "tag":
		return bare(slices.DeleteFunc(slices.Clone(rest), func(a arg) bool { return strings.HasPrefix(a.text, "-") }))
	}
	return false
}

// These placeholders start gpg.
var gitSignature = regexp.MustCompile(`%[-+ ]?G|signature`)

func git(r run, args []arg) doubt {
	for ; len(args) > 0 && strings.HasPrefix(args[0].text, "-"); args = args[1:] {
		switch option := args[0].text; {
		case option == "--version" && len(args) == 1:
			return nil
		case option == "--no-pager", option == "-P", option == "--no-optional-locks":
		case option == "-C" && len(args) > 1 && !args[1].glob:
			args = args[1:]
			if d := r.inside(r.dir, args[0].text); d != nil {
				return d
			}
			r.dir, _ = resolve(under(r.dir, args[0].text))
		default:
			return r.unknown(option)
		}
	}
	var command string
	if len(args) > 0 {
		command, args = args[0].text, args[1:]
	}
	if command == "stash" && len(args) > 0 {
		command, args = command+" "+args[0].text, args[1:]
	} else if strings.Contains(command, " ") {
		return r.unknown(command)
	}
	r.name = strings.TrimSpace("git " + command)
	known, ok := gitCommands[command]
	if !ok {
		return doubtf("policy.not_reading", "%s is not known to only read.", r.name)
	}
	l, d := r.parse(known, args)
	if d != nil {
		return d
	}
	if len(l.operands) > 0 && slices.Contains(gitLists, command) && !l.has("-l", "--list") {
		return r.unknown(l.operands[0].text)
	}
	for _, o := range l.given {
		if (o.name == "--format" || o.name == "--pretty" || o.name == "--sort") && gitSignature.MatchString(o.value) {
			return r.unknown(o.value)
		}
	}
	// Given a path outside the repository, git diff compares plain files.
	if d := r.files(l.operands, below, false); d != nil {
		return d
	}
	if d := r.repository(command == "grep"); d != nil {
		return d
	}
	return r.gitPrints(command, l)
}
