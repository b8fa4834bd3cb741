package recipe

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"agentzero/agent/folder"
)

var importing = regexp.MustCompile(`^(?:#include |import [^(]|from \S+ import |const .*require\()`)

// merged puts a model's code into a file. Each whole definition takes the place of its namesake, or is added.
// Each other line takes the place of the one that it is most like, and a new import goes to the top.
// What is left, such as a call to try the code out, is dropped.
func merged(text, code string) string {
	lines, given := strings.Split(strings.TrimRight(text, "\n"), "\n"), strings.Split(code, "\n")
	blocks, loose := folder.Blocks(given)[1:], slices.Clone(given)
	done := 0
	for i, b := range blocks {
		own := folder.Blocks(lines)
		at := slices.IndexFunc(own, func(o folder.Block) bool { return o.Name == b.Name })
		body := strings.Join(given[b.Start:b.End], "\n")
		switch holder := i+1 < len(blocks) && blocks[i+1].Start < b.End; {
		case b.Start < done, at >= 0 && holder && strings.Contains(given[b.Start], "class "): // its methods are taken one by one
			continue
		case strings.Count(body, "{") != strings.Count(body, "}"), b.End-b.Start == 1 && (at < 0 && importing.MatchString(body) || at >= 0 && own[at].End-own[at].Start > 1 && strings.HasSuffix(body, ":")), elided.MatchString(body):
			continue // it is only some lines of one
		case at >= 0:
			lines = slices.Replace(lines, own[at].Start, own[at].End, reindent(body, folder.Margin(lines[own[at].Start]))...)
		default:
			lines = added(lines, own, body)
		}
		done = b.End
		clear(loose[b.Start:b.End])
	}
	for _, line := range loose {
		lines = withLine(lines, line, given)
	}
	return asFile(lines)
}

var exported = regexp.MustCompile(`^module\.exports = \{(.*\w.*)\};?$`)

var elided = regexp.MustCompile(`(?m)^\s*(?://|#|/\*)? ?(?:\.\.\.|` + folder.Gap + `)`)

func withLine(lines []string, line string, given []string) []string {
	text := strings.TrimSpace(line)
	if len(text) < 3 || among(lines, text) || elided.MatchString(text) || strings.HasPrefix(text, "//") || strings.HasPrefix(text, "# ") {
		return lines
	}
	// What a file exports is added to, and never replaced.
	if at := slices.IndexFunc(lines, exported.MatchString); at >= 0 && exported.MatchString(text) {
		names := func(line string) []string {
			return folder.Keep(strings.Split(strings.ReplaceAll(exported.FindStringSubmatch(line)[1], " ", ""), ","), func(name string) bool { return !strings.Contains(name, ".") })
		}
		if more := without(folder.Unique(names(text)), names(lines[at])); len(more) > 0 {
			end := len(strings.TrimRight(lines[at][:strings.LastIndexByte(lines[at], '}')], " ,"))
			lines[at] = lines[at][:end] + ", " + strings.Join(more, ", ") + lines[at][end:]
		}
		return lines
	}
	likeness := 0.5
	if importing.MatchString(line) {
		likeness = 0.8 // any two imports are much alike
	}
	switch best := likest(lines, line, given, likeness); {
	case best >= 0:
		lines[best] = folder.Margin(lines[best]) + text
	case importing.MatchString(line) && !among(lines, strings.TrimPrefix(text, "import ")):
		lines = slices.Insert(lines, slices.IndexFunc(lines, preamble.MatchString)+1, line)
	case strings.HasPrefix(text, "module.exports"):
		lines = append(lines, line)
	}
	return lines
}

func among(lines []string, line string) bool {
	return slices.ContainsFunc(lines, func(other string) bool { return strings.TrimSpace(other) == strings.TrimSpace(line) })
}

// likest finds the line that a new one is most like, among those that the model did not give as they are, or else -1.
func likest(lines []string, line string, given []string, least float64) int {
	best := -1
	for i, own := range lines {
		if l := levenshtein.Similarity(strings.TrimSpace(own), strings.TrimSpace(line), nil); l > least && !among(given, own) {
			best, least = i, l
		}
	}
	return best
}

// added puts a method at the end of the file's last class, and a function at the end of the file, but before what runs or exports it.
func added(lines []string, own []folder.Block, body string) []string {
	at, margin := own[len(own)-1].End, ""
	for _, b := range own[1:] {
		if at = max(at, b.End); strings.Contains(lines[b.Start], "class ") && (strings.Contains(body, "(self") || strings.Contains(body, "this.")) {
			at, margin = b.End, folder.Margin(append(folder.Unique(lines[b.Start+1:b.End]), "    ")[0])
			if strings.TrimSpace(lines[at-1]) == "}" {
				at--
			}
			break
		}
	}
	return slices.Insert(lines, at, append([]string{""}, reindent(body, margin)...)...)
}

func reindent(body, margin string) []string {
	lines := strings.Split(body, "\n")
	return shifted(lines, folder.Margin(lines[0]), margin)
}

// shifted puts a margin in place of the lines' own.
func shifted(lines []string, own, margin string) []string {
	for i, line := range lines {
		if line != "" {
			lines[i] = margin + strings.TrimPrefix(line, own)
		}
	}
	return lines
}
