package policy

import (
	"slices"
	"strings"
)

// A check judges a program's arguments.
type check func(r run, args []arg) doubt

// program returns the check for a program that can be harmless, or else nil.
func program(name string) check {
	if known, ok := readers[name]; ok {
		return reader(known)
	}
	if known, ok := printers[name]; ok {
		return printer(known)
	}
	switch name {
	case "echo":
		return echo
	case "test", "[":
		return test
	case "date":
		return date
	case "uniq":
		return uniq
	case "diff":
		return diff
	case "grep", "egrep", "fgrep":
		return grep
	case "rg":
		return ripgrep
	case "sed":
		return sed
	case "awk":
		return awk
	case "jq":
		return jq
	case "find":
		return find
	case "git":
		return git
	}
	return nil
}

// readers read their operands and nothing else. Some list the names below a
// folder; none of these options makes them follow a link there.
var readers = map[string]options{
	"ls": `-1aAbBcCdfFgGhiklmnopqQrRsStuUvxX --all --almost-all --color? --classify? --directory --full-time
		--group-directories-first --human-readable --inode --recursive --reverse --size --sort: --time: --time-style: --ignore: --hide:`,
	"cat":  `-AbeEnstTuv --number --number-nonblank --show-all --show-ends --show-tabs --squeeze-blank`,
	"head": `-# -qv -nc: --lines: --bytes: --quiet --verbose`,
	"tail": `-# -fFqrv -nc: --lines: --bytes: --follow? --quiet --verbose`,
	"wc":   `-clLmw --bytes --chars --lines --words --max-line-length`,
	"nl":   `-bnsvw:`,
	"tac":  ``,
	"rev":  ``,
	"sort": `-bcCdfghiMnrsuVz -kt: --check --general-numeric-sort --human-numeric-sort --ignore-case --numeric-sort
		--reverse --stable --unique --version-sort --key: --field-separator:`,
	"cut":       `-s -bcdf: --complement --characters: --delimiter: --fields: --output-delimiter:`,
	"paste":     `-s -d:`,
	"comm":      `-123`,
	"column":    `-t -s:`,
	"cmp":       `-ls --silent`,
	"od":        `-abcdovx -AjNt:`,
	"hexdump":   `-bcCdvx -ns:`,
	"stat":      `-L -c: --format: --printf: --terse`,
	"file":      `-bhiL --brief --mime --mime-type --mime-encoding`,
	"du":        `-abchkmsx -d: --all --apparent-size --human-readable --summarize --total --max-depth: --exclude:`,
	"tree":      `-adfFhiCnpst -LIP; --dirsfirst --noreport --prune`,
	"realpath":  `-em`,
	"readlink":  `-ef`,
	"cksum":     ``,
	"md5sum":    `-b`,
	"sha1sum":   `-b`,
	"sha256sum": `-b`,
	"sha512sum": `-b`,
}

// printers open no file, whatever their operands say.
var printers = map[string]options{
	"pwd": `-LP`, "true": ``, "false": ``, "sleep": ``, "whoami": ``, "uname": `-amnoprsv`,
	"basename": `-a -s:`, "dirname": ``, "seq": `-w -s:`, "tr": `-cCds`,
}

func reader(known options) check {
	return func(r run, args []arg) doubt {
		l, d := r.parse(known, args)
		if d != nil {
			return d
		}
		return r.files(l.trailing, itself, false)
	}
}

func printer(known options) check {
	return func(r run, args []arg) doubt {
		if _, d := r.parse(known, args); d != nil {
			return d
		}
		return echo(r, args)
	}
}

// echo prints the names that its globs match.
func echo(r run, args []arg) doubt {
	return r.files(slices.DeleteFunc(slices.Clone(args), func(a arg) bool { return !a.glob }), itself, false)
}

// test is allowed only for files, since its other operators can evaluate code.
func test(r run, args []arg) doubt {
	if r.name == "[" && len(args) > 0 && args[len(args)-1].text == "]" {
		args = args[:len(args)-1]
	}
	if len(args) > 0 && args[0].text == "!" {
		args = args[1:]
	}
	if len(args) != 2 || args[1].glob || !slices.Contains(strings.Fields("-d -e -f -L -r -s -w -x"), args[0].text) {
		return doubtf("policy.known_only_read_when", "%s is known to only read when it tests one file.", r.name)
	}
	return r.inside(r.dir, args[1].text)
}

// date sets the clock from an operand that is not a format.
func date(r run, args []arg) doubt {
	l, d := r.parse(`-uR -I? --utc`, args)
	if d != nil {
		return d
	}
	return each(l.trailing, func(a arg) doubt {
		if a.glob || !strings.HasPrefix(a.text, "+") {
			return r.unknown(a.text)
		}
		return nil
	})
}

// uniq writes to its second operand.
func uniq(r run, args []arg) doubt {
	l, d := r.parse(`-cdiu --count --repeated --unique --ignore-case`, args)
	switch {
	case d != nil:
		return d
	case len(l.trailing) > 1 || len(l.trailing) == 1 && l.trailing[0].glob:
		return doubtf("policy.writes", "It writes to %s.", l.trailing[len(l.trailing)-1].text)
	}
	return r.files(l.trailing, itself, false)
}

// diff follows the links in a folder that it is given, even without -r.
func diff(r run, args []arg) doubt {
	l, d := r.parse(`-abBciNpqrsuwy -CUWx: --brief --color? --context? --unified? --recursive --side-by-side
		--suppress-common-lines --ignore-all-space --ignore-blank-lines --strip-trailing-cr --exclude:`, args)
	if d != nil {
		return d
	}
	return r.files(l.trailing, through, false)
}

var (
	findFlags = strings.Fields(`! ( ) -a -and -o -or -not -depth -empty -executable -false -ls -print -print0 -prune -quit
		-readable -true -writable -xdev`)
	findTests = strings.Fields(`-amin -atime -cmin -ctime -group -iname -ipath -iregex -links -maxdepth -mindepth -mmin -mtime
		-name -path -perm -printf -regex -regextype -size -type -user -wholename`)
)

func find(r run, args []arg) doubt {
	far := itself
	if len(args) > 0 && args[0].text == "-L" {
		far, args = through, args[1:]
	}
	n := slices.IndexFunc(args, func(a arg) bool { return strings.HasPrefix(a.text, "-") || slices.Contains(findFlags, a.text) })
	if n < 0 {
		n = len(args)
	}
	for i := n; i < len(args); i++ {
		word := args[i].text
		if slices.Contains(findFlags, word) {
			continue
		}
		if i++; i == len(args) || word != "-newer" && !slices.Contains(findTests, word) {
			return r.unknown(word)
		}
		if args[i].glob {
			return quoting(args[i].text)
		}
		if word == "-newer" {
			if d := r.inside(r.dir, args[i].text); d != nil {
				return d
			}
		}
	}
	// A file named "!" or "(" would begin the expression early, but adds no action to it.
	return r.files(args[:n], far, bare(args[:n]))
}
