package secret

import "strings"

// A value is masked for its name only where it is data. The same names stand in
// source code, which a model must be able to read and edit.

const (
	longestIdentifier = 80
	shortestValue     = 4

	escape = `\\u[0-9a-f]{4}|\\\\|\\[^\s"'\\/bfnrtu]`

	plainValues list = `true false none null nil undefined yes no on off required optional empty unset missing invalid incorrect
		expired enabled disabled redacted hidden masked`
	types list = `string str text bytes bool boolean int integer number float any unknown object char varchar secretstr secretstring
		option optional token password secret`
)

var (
	assigned = later(`^` + quote + `\]?([ \t]*(?::=|=>|[:=])[ \t]*)(?:` +
		`\\*"((?:[^\s"\\,:}\]]|` + escape + `)(?:[^"\\\n]|` + escape + `)*)\\*"|` +
		`'((?:[^"'\\\n]|` + escape + `)+)'|` +
		`((?:[^\s"'\\=>:` + "`" + `]|` + escape + `)(?:[^\s"'\\` + "`" + `]|` + escape + `)*))`)
	// A variable, a template's slot, a format's verb, or dots and stars for what was left out.
	standIn = later(`^(?:\$[{(]|\$[A-Z_][A-Z_\d]*\b|\$[a-z_]+\W*$|\$\d$|[{<\[(]|\\u003c|%[\w(]+[%)]|%\w\W*$|[*.xX•…]+$)`)
	// A call, an index, a type's parameter, an argument among others, or a field.
	code      = later(`^[&*!]?[A-Za-z_][\w.:]*(?:[(\[<](?:$|.*[)\]>,(])|[,)]+[:;]?$)|^[A-Za-z_]+(?:\.[A-Za-z_]+)+[;,)]*$`)
	variable  = later(`^(?:[a-z]+(?:[A-Z][a-z]+)+|[A-Z]+(?:_[A-Z]+)+);?$`)
	snakeCase = later(`^\w*[_.][\w.]*$`)
	endsLine  = later(`^(?:[ \t]*(?:$|[\r\n"]|\\[nr])|[ \t]+#)`)
	section   = later(`(?m)^\[[\w .-]+\]\r?$`)
)

func named(text, lower string) (found []span) {
	for _, word := range []string{"pass", "pwd", "secret", "token", "key"} {
		places(lower, word, func(at int) int {
			name := identifier(text, at)
			if name.end == len(text) || strings.IndexByte(" \t:=\"'\\", text[name.end]) < 0 {
				return name.end
			}
			if h := hintOf(text[name.start:name.end]); h != none {
				if s, ok := valueAfter(text, name, h); ok {
					found = append(found, s)
					return s.end
				}
			}
			return name.end
		})
	}
	return found
}

// identifier returns the name that holds an offset.
func identifier(text string, at int) span {
	part := func(c byte) bool { return isWord(c) || c == '-' || c == '.' }
	s := span{at, at}
	for s.start > 0 && at-s.start < longestIdentifier && part(text[s.start-1]) {
		s.start--
	}
	if s.start > 0 && s.start < at && text[s.start-1] == '\\' {
		s.start++ // past the letter of an escape
	}
	for s.end < len(text) && part(text[s.end]) {
		s.end++
	}
	return s
}

func valueAfter(text string, name span, h hint) (span, bool) {
	m := assigned().FindStringSubmatchIndex(text[name.end:])
	if m == nil {
		return span{}, false
	}
	group := func(n int) span { return span{name.end + m[2*n], name.end + m[2*n+1]} }
	var s span
	switch {
	case m[4] >= 0:
		s = group(2)
	case m[6] >= 0:
		s = group(3)
	case m[2] > 0: // after a quoted name, what has no quotes is a number or code
		return s, false
	default:
		var ok bool
		if s, ok = unquoted(text, name, text[group(1).start:group(1).end], group(4)); !ok {
			return s, false
		}
	}
	value := text[s.start:s.end]
	label := strings.Contains(value, " ") && strings.Contains(fold(value), "password") || strings.Contains(value, "%s")
	return s, len(value) >= shortestValue && !label && !plainValues.has(fold(value)) && !standIn().MatchString(value) &&
		(h == strong || len(value) >= 8 && hasDigit(value))
}

// unquoted trims a bare value to its end, and tells it from an expression.
func unquoted(text string, at span, sign string, s span) (span, bool) {
	name, before := text[at.start:at.end], text[max(0, at.start-len(`\u0026`)):at.start]
	// In a query or a connection string, the next setting follows without a space.
	for _, form := range [][2]string{{"?", "&"}, {"&", "&"}, {"?", `\u0026`}, {`\`, `\u0026`}, {`\u`, `\u0026`}, {";", ";"}} {
		if n := strings.Index(text[s.start:s.end], form[1]); n >= 0 && strings.HasSuffix(before, form[0]) {
			s.end = s.start + n
		}
	}
	value := text[s.start:s.end]
	setting := name == strings.ToUpper(name) || strings.HasPrefix(name, "--")
	if sign == "=" && setting {
		return s, !strings.ContainsAny(value, "([") || !code().MatchString(value)
	}
	if code().MatchString(value) || variable().MatchString(value) {
		return s, false
	}
	if sign == "=" {
		return s, !strings.HasSuffix(name, strings.TrimSuffix(value, ";"))
	}
	if !endsLine().MatchString(text[s.end:]) || strings.HasSuffix(value, ";") || strings.HasSuffix(value, ",") {
		return s, false
	}
	switch strings.TrimSpace(sign) {
	case ":":
		isType := types.has(fold(strings.Trim(value, "&*?"))) && value != "secret" && value != "password"
		return s, sign != ":" && !isType
	case "=":
		// A plain word is a variable in a program, and a value under a section of an INI file.
		return s, hasDigit(value) && !snakeCase().MatchString(value) || section().MatchString(text[max(0, at.start-1000):at.start])
	}
	return s, false
}
