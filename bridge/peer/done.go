package peer

import (
	"regexp"
	"strings"
	"unicode"
)

// Report is a DONE.
type Report struct {
	Name    string // the tab that it names, if any
	Summary string
}

const (
	quotes = "\"'`“”‘’"
	// trim is what Markdown and sentences leave around a DONE.
	trim = quotes + "*_.!;。 \t\r\n"
)

var (
	doneFirst = regexp.MustCompile(`(?i)^[^\pL\pN]*(?:bot[-_]chat[^\pL\pN]+)?(done)[*_]*`)
	doneLater = regexp.MustCompile(`(?:\n|[.!:。]\s)[^\pL\pN\n]*(DONE) ?[(（]`)
	nameField = regexp.MustCompile(`(?is)^(?:(?:name|tab|from)\s*[=:])?([^,，、;:\n]{1,80})(?:[,，、;:\n]|\z)(.*)`)
	summaryIs = regexp.MustCompile(`(?i)^(?:summary|message)\s*=\s*`)
	brackets  = [][2]string{{"(", ")"}, {"（", "）"}, {"[", "]"}, {"{", "}"}}
)

// ParseDone reads text as a DONE, in any of the ways in which models write one.
// Its first field is a name only if isTab says so. No other word is dropped.
func ParseDone(text string, isTab func(name string) bool) (Report, bool) {
	var before, word, rest string
	if m := doneFirst.FindStringSubmatchIndex(text); m != nil && isDone(text[m[2]:m[3]], text[m[1]:]) {
		word, rest = text[m[2]:m[3]], text[m[1]:]
	} else if m := doneLater.FindStringSubmatchIndex(text); m != nil {
		before, word, rest = strings.TrimRight(text[:m[2]], quotes+"*_ \t\r\n"), "DONE", text[m[3]:]
	} else {
		return Report{}, false
	}
	inside, after := unbracket(strings.TrimLeftFunc(rest, unicode.IsSpace))
	if word != "DONE" && after != "" && strings.HasPrefix(rest, " ") {
		return Report{}, false // "Done (mostly) with step 1"
	}
	var report Report
	if m := nameField.FindStringSubmatch(inside); m != nil {
		if name := strings.Trim(m[1], quotes+"<>[]@* \t\r"); isTab(name) {
			report.Name, inside = name, m[2]
		}
	}
	inside = unquote(summaryIs.ReplaceAllString(strings.TrimSpace(inside), ""))
	report.Summary = strings.TrimSpace(strings.Join([]string{before, inside, after}, "\n"))
	return report, true
}

// isDone tells the keyword from the word, as in "done with step 1" or "Donegal".
func isDone(word, rest string) bool {
	if strings.IndexFunc(rest, isWord) == 0 {
		return false
	}
	next := strings.TrimLeft(rest, " ")
	return !strings.HasPrefix(next, "?") && (word == "DONE" || strings.IndexFunc(next, isWord) != 0)
}

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// unbracket splits what follows DONE into what its brackets hold and what comes
// after them. The closing bracket may be missing, and so may both.
func unbracket(text string) (inside, after string) {
	for _, pair := range brackets {
		body, ok := strings.CutPrefix(text, pair[0])
		if !ok {
			continue
		}
		if whole, ok := strings.CutSuffix(strings.TrimRight(body, trim), pair[1]); ok && !strings.HasSuffix(whole, pair[0]) {
			return whole, ""
		}
		depth := 1
		for i := range body {
			if strings.HasPrefix(body[i:], pair[0]) {
				depth++
			} else if strings.HasPrefix(body[i:], pair[1]) {
				if depth--; depth == 0 {
					return body[:i], strings.TrimLeft(body[i+len(pair[1]):], trim+":,")
				}
			}
		}
		return body, ""
	}
	if strings.Trim(text, trim) == "" {
		return "", ""
	}
	for _, mark := range []string{":", "：", ",", ". ", "! ", "- ", "– ", "— "} {
		if body, ok := strings.CutPrefix(text, mark); ok {
			return strings.TrimSpace(strings.TrimPrefix(body, "**")), ""
		}
	}
	return text, ""
}

// unquote removes quotes only where one pair holds the whole text.
func unquote(text string) string {
	for _, pair := range [][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}} {
		body, opens := strings.CutPrefix(text, pair[0])
		body, closes := strings.CutSuffix(body, pair[1])
		if opens && closes && !strings.Contains(body, pair[1]) {
			return body
		}
	}
	return text
}
