package policy

import (
	"regexp"
	"slices"
	"strings"
)

// A run is one program about to start in one folder.
type run struct {
	*checker
	name, dir string
}

// options lists a program's harmless options, parted by spaces. "-abc" stands for
// three of them, and "-#" for one such as "-20". Each may end in a mark:
//
//	:  takes a value, attached or as the next word
//	;  takes the next word, even from within a cluster
//	@  as ":", and the value is a file that is read
//	?  may have a value, only attached
//	=  must have one, attached
//
// Abbreviations are not listed, so they ask. A letter is listed only if GNU and
// BSD agree on whether it takes a value, or one of them rejects it.
type options string

const (
	flag     = ' '
	unlisted = 0
)

func (o options) kind(option string) byte {
	for listed := range strings.FieldsSeq(string(o)) {
		kind := byte(flag)
		if last := listed[len(listed)-1]; strings.IndexByte(":;@?=", last) >= 0 {
			listed, kind = listed[:len(listed)-1], last
		}
		if listed == option || len(option) == 2 && listed[1] != '-' && strings.Contains(listed[1:], option[1:]) {
			return kind
		}
	}
	return unlisted
}

// A line is a command's arguments, sorted out.
type line struct {
	given    []option
	operands []arg
	// trailing is every word from the first operand on. BSD programs take them all
	// for operands, also those that GNU takes for options.
	trailing []arg
}

type option struct {
	name, value string
	late        bool // it came after an operand
}

func (l line) has(names ...string) bool {
	return slices.ContainsFunc(l.given, func(o option) bool { return slices.Contains(names, o.name) })
}

var number = regexp.MustCompile(`^-\d+$`)

func (r run) parse(known options, args []arg) (l line, d doubt) {
	defer func() { r.seen.line = l }()
	for len(args) > 0 {
		a := args[0]
		isOption := strings.HasPrefix(a.text, "-") && a.text != "-"
		if !isOption && l.trailing == nil {
			l.trailing = args
		}
		args = args[1:]
		switch {
		case !isOption:
			l.operands = append(l.operands, a)
		case a.text == "--":
			l.operands = append(l.operands, args...)
			if l.trailing == nil {
				l.trailing = args
			}
			return l, nil
		case number.MatchString(a.text) && known.kind("-#") == flag:
			l.given = append(l.given, option{name: "-#"})
		default:
			if args, d = r.option(known, a, args, &l); d != nil {
				return l, d
			}
		}
	}
	return l, nil
}

// option reads one word of options, and returns the words left after its value.
func (r run) option(known options, a arg, rest []arg, l *line) ([]arg, doubt) {
	name, value, attached := strings.Cut(a.text, "=")
	kind := known.kind(name)
	if !strings.HasPrefix(a.text, "--") {
		for i := 1; ; i++ {
			name, value, attached = "-"+a.text[i:i+1], a.text[i+1:], i+1 < len(a.text)
			if kind = known.kind(name); kind != flag || !attached || name == "-#" {
				break
			}
			l.given = append(l.given, option{name: name})
		}
	}
	switch {
	case kind == unlisted, name == "-#", attached && (kind == flag || kind == ';'), !attached && kind == '=':
		return nil, r.unknown(a.text)
	// Whatever "--include=*.go" matches is that option still.
	case a.glob && (kind != ':' || !attached || !strings.HasPrefix(name, "--") || strings.Contains(value, "/")):
		return nil, quoting(a.text)
	case kind != flag && kind != '?' && !attached:
		if len(rest) == 0 {
			return nil, r.unknown(a.text)
		}
		// A glob may give no word or several, which shifts all that follow.
		if value = rest[0].text; rest[0].glob {
			return nil, quoting(value)
		}
		// Some version of the program might take it for an option of its own.
		if strings.HasPrefix(value, "-") && len(value) > 1 && !number.MatchString(value) && name != "-e" {
			return nil, r.unknown(value)
		}
		rest = rest[1:]
	}
	l.given = append(l.given, option{name, value, l.trailing != nil})
	if kind == '@' {
		// rg, unlike grep, drops the "=" of "-f=name".
		return rest, each([]string{value, strings.TrimPrefix(value, "=")}, func(path string) doubt {
			return r.operand(r.dir, arg{text: path}, through)
		})
	}
	return rest, nil
}

func (r run) unknown(option string) doubt {
	return doubtf("policy.option_not_reading", "%s with %s is not known to only read.", r.name, option)
}

// files checks each word that a program may take for a file, and the folder
// itself if it may be left with none.
func (r run) files(words []arg, far reach, mayBeBare bool) doubt {
	if mayBeBare {
		words = append([]arg{{text: "."}}, words...)
	}
	return each(words, func(a arg) doubt {
		return r.operand(r.dir, a, far)
	})
}

// bare reports whether a program may get no operand, as when globs match nothing.
func bare(operands []arg) bool {
	return !slices.ContainsFunc(operands, func(a arg) bool { return !a.glob })
}
