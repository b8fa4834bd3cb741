package table

import (
	"regexp"
	"strings"
)

// What logs commonly hold. The named groups are columns, and the first to fill one wins.
var fields = []*regexp.Regexp{
	regexp.MustCompile(`\b(?P<level>TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|CRITICAL|FATAL|PANIC)\b[\]:| -]*(?P<message>.*)`),
	regexp.MustCompile(`\[(?P<level>debug|info|notice|warn(?:ing)?|error|crit|fatal)\][: ]*(?P<message>.*)`),
	regexp.MustCompile(`\b(?P<date>\d{4}[-/]\d\d[-/]\d\d|\d\d/[A-Z][a-z]{2}/\d{4})`),
	regexp.MustCompile(`(?:^|[ T\[]|/\d{4}:)(?P<time>(?P<hour>\d\d):\d\d(?::\d\d)?)`),
	regexp.MustCompile(`\b(?P<ip>\d{1,3}(?:\.\d{1,3}){3})\b`),
	regexp.MustCompile(`\b(?P<method>GET|POST|PUT|PATCH|DELETE|HEAD) (?P<path>/[^\s"]*)(?: HTTP/[\d.]+")?(?: (?P<status>[1-5]\d\d)\b(?: (?P<bytes>\d+)(?: |$))?)?`),
	regexp.MustCompile(`(?:^|\s)(?P<ms>\d+(?:\.\d+)?) ?ms\b`),
	regexp.MustCompile(`(?:password|publickey) for (?:invalid user )?(?P<user>\S+)|\buser '?(?P<user>[\w.@-]+)`),
	regexp.MustCompile(`(?:[A-Z]{4,5}\]?|\d\d:\d\d\S*) +\[?(?P<component>[a-z][\w.-]*)(?:\]|:|\[\d+\]:) `),
	regexp.MustCompile(`^\s*(?P<value>-?\d+(?:\.\d+)?)\s*$`),
}

var (
	assignment = regexp.MustCompile(`\b([A-Za-z_][\w.]*)=("[^"]*"|[^\s,;]+)`)
	varying    = regexp.MustCompile(`\b[0-9a-f]*\d[0-9a-f.:]*`)
)

func logged(text string) *Table {
	t := &Table{Log: true}
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		pairs := members(line)
		if pairs == nil {
			pairs = fieldsOf(line)
		}
		t.add(line, pairs)
	}
	return t
}

func fieldsOf(line string) (pairs [][2]string) {
	for _, m := range assignment.FindAllStringSubmatch(line, maxColumns) {
		pairs = append(pairs, [2]string{m[1], strings.Trim(m[2], `"`)})
	}
	for _, field := range fields {
		for i, value := range field.FindStringSubmatch(line) {
			name := field.SubexpNames()[i]
			if name == "message" {
				value = Shape(value)
			}
			if name != "" && value != "" {
				pairs = append(pairs, [2]string{name, value})
			}
		}
	}
	return pairs
}

// Shape is a line without what varies between lines of one kind: its numbers, ids and assigned values.
func Shape(line string) string {
	return varying.ReplaceAllString(assignment.ReplaceAllString(line, "$1=…"), "#")
}
