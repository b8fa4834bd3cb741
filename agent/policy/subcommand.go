package policy

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// A list is words parted by spaces.
type list string

func (l list) has(word string) bool { return slices.Contains(strings.Fields(string(l)), word) }

const (
	// These run whatever they are told, on this machine or another, or change the shell itself.
	wrappers list = `env xargs sudo doas su pkexec runuser command builtin exec eval source . nohup nice ionice time timeout watch setsid
		stdbuf unbuffer chroot unshare nsenter flock script strace ltrace gdb lldb valgrind perf taskset chrt parallel busybox toybox
		npx pnpx bunx uvx pipx tmux screen at batch crontab systemd-run open xdg-open direnv entr hyperfine caffeinate arch xcrun
		ssh scp sftp rsync curl wget nc ncat socat telnet ftp gawk mawk nawk gsed gfind fd fdfind ed ex vi vim nvim emacs less more man
		sqlite3 psql mysql redis-cli mongosh expect osascript tar zip printenv agentzero
		alias unalias set unset setopt shopt export trap bind bindkey enable hash read printf function pushd popd fc history exit
		and or not begin noglob nocorrect repeat coproc emulate autoload zmodload abbr`
	interpreters list = `sh bash zsh dash ksh fish csh tcsh ash nu pwsh powershell python pypy py ipython node nodejs tsx ts-node ruby perl php lua luajit
		rscript r julia tclsh java groovy scala elixir`
	// Python's modules that run the code that they are given.
	pythonWrappers list = `timeit pdb code runpy cProfile profile trace asyncio idlelib IPython`
	// With these the first word says what is done, so a rule must name it.
	toolboxes list = `git go cargo npm pnpm yarn bun deno pip uv poetry pdm hatch pipenv conda bundle gem composer mix dotnet swift zig
		docker podman kubectl helm terraform gh aws gcloud az apt apt-get dnf brew systemctl coverage`
	// After these subcommands, another word says what is done.
	groups list = `run run-script mod tool work compose stash pr issue repo workspace`
	// Subcommands that run what they are told, or set what will be run.
	openEnded   list = `exec x dlx eval repl shell sh config env explore set alias api`
	gitChanges  list = `add commit checkout switch stash branch tag merge pull fetch push init cherry-pick revert apply reset mv`
	taskRunners list = `make gmake just task rake ninja gradle gradlew mvn mvnw`
	// The first word after these is a file or a pattern, though it may look like a subcommand.
	simple list = `mkdir touch cp ln chmod tee pytest jest mocha mypy black flake8 pylint eslint prettier tsc gofmt rustc javac
		cc gcc g++ c++ clang clang++ gzip gunzip unzip which type ps pgrep df`
)

var (
	plainWord  = regexp.MustCompile(`^[\pL\pN_./:@+-]+$`)
	subcommand = regexp.MustCompile(`^[A-Za-z][\w:-]*$`)
	// Options by which build tools and git are handed a command.
	handsOver = regexp.MustCompile(`^--?(?:exec|toolexec|vettool|eval|config|upload-pack|receive-pack|script-shell|node-options|template)(?:=|$)|-extld`)
	jobs      = regexp.MustCompile(`^(?:-[jksB]\d*|\d+|--quiet|-q)$`)
)

// family is a program's name without its folder or version: "python" for .venv/bin/python3.12.
func family(name string) string {
	name = strings.ToLower(path.Base(name))
	if bare := strings.TrimRight(name, "0123456789."); interpreters.has(bare) || bare == "pip" {
		return bare
	}
	return name
}

// programOf returns the words of a command that a Program rule names, or nil if no rule may cover it.
func programOf(words []string) []string {
	if len(words) == 0 || slices.ContainsFunc(words, handsOver.MatchString) {
		return nil
	}
	name, rest := family(words[0]), words[1:]
	var named []string
	switch {
	case wrappers.has(name), name != "git" && (program(name) != nil || name == "cd"):
		return nil
	case interpreters.has(name):
		named = script(name, words)
	case toolboxes.has(name):
		named = tool(name, words)
	case taskRunners.has(name):
		// Each target is a program of its own, and a variable or another makefile changes what it is.
		named = slices.DeleteFunc(slices.Clone(words), jobs.MatchString)
		if len(named) == 0 || slices.ContainsFunc(named, func(w string) bool { return strings.HasPrefix(w, "-") }) {
			return nil
		}
	// A wrapper that is not listed shows itself by what it is given.
	case !simple.has(name) && slices.ContainsFunc(rest, func(w string) bool { return interpreters.has(family(w)) || w == "rm" }):
		return nil
	case simple.has(name), strings.Contains(words[0], "/"), len(rest) == 0, !subcommand.MatchString(rest[0]):
		named = words[:1]
	default:
		named = words[:2]
	}
	if slices.ContainsFunc(named, func(w string) bool { return !plainWord.MatchString(w) }) {
		return nil
	}
	return named
}

// script names an interpreter with the file or the module that it runs.
func script(name string, words []string) []string {
	n := 1
	python := name == "python" || name == "pypy" || name == "py"
	for python && n < len(words) && list("-u -B").has(words[n]) {
		n++
	}
	switch rest := words[n:]; {
	case len(rest) == 0:
		return nil
	case python && rest[0] == "-m" && len(rest) > 1 && toolboxes.has(rest[1]):
		return after(words[:n+1], tool(rest[1], rest[1:]))
	case python && rest[0] == "-m" && len(rest) > 1 && !pythonWrappers.has(rest[1]) && !strings.HasPrefix(rest[1], "-"):
		return words[:n+2]
	case name == "node" && rest[0] == "--test", !strings.HasPrefix(rest[0], "-") && !strings.HasPrefix(rest[0], "/dev/"):
		return words[:n+1]
	}
	return nil
}

// tool names a program with its subcommand.
func tool(name string, words []string) []string {
	if len(words) < 2 || !subcommand.MatchString(words[1]) || name == "git" && !gitChanges.has(words[1]) {
		return nil
	}
	sub := words[1]
	switch {
	case sub == "run" && list("uv poetry pdm hatch pipenv conda").has(name), sub == "exec" && name == "bundle":
		if len(words) > 2 && strings.HasPrefix(words[2], "-") {
			return nil
		}
		return after(words[:2], programOf(words[2:]))
	case openEnded.has(sub), list("docker podman kubectl").has(name) && slices.ContainsFunc(words, list("run exec").has):
		return nil
	case !groups.has(sub), name == "cargo", name == "git" && (len(words) == 2 || strings.HasPrefix(words[2], "-")):
		return words[:2]
	case len(words) > 2 && !strings.HasPrefix(words[2], "-"):
		return words[:3]
	}
	return nil
}

func after(lead, named []string) []string {
	if named == nil {
		return nil
	}
	return slices.Concat(lead, named)
}
