package folder

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"agentzero/agent/goal"
)

const (
	maxSuspects  = 2
	wholeLines   = 30 // a longer file is shown by the functions that a failure points at
	suspectLines = 45
)

// Excerpt is some lines of a file.
type Excerpt struct {
	File  string
	Lines []string // a gap is one line, Gap
}

// Gap stands for lines that an excerpt leaves out.
const Gap = "⋮"

func (e Excerpt) String() string { return e.File + ":\n" + strings.Join(e.Lines, "\n") }

var (
	identifier = regexp.MustCompile(`[A-Za-z_]\w{2,}`)
	definition = regexp.MustCompile(`^\s*(?:export +)?(?:async +)?(?:def|func|function|class|fn|pub fn) +(?:\([^)]*\) *)?(\w+)` +
		`|^(?:export +)?(?:const|let|var) +(\w+) *=|^(?:module\.)?exports\.(\w+) *=|^[A-Za-z_][\w *]*[ *](\w+)\([^;]*$|^([A-Z_]+) *=`)
)

// pointedAt gives the numbers of the lines of a file that a program's output names.
func pointedAt(output, name string) (lines []int) {
	place := regexp.MustCompile(`(?:^|[^\w.-])` + regexp.QuoteMeta(path.Base(name)) + `(?::|", line |: line |\()(\d+)`)
	for _, m := range place.FindAllStringSubmatch(output, 20) {
		n, _ := strconv.Atoi(m[1])
		lines = append(lines, n)
	}
	return lines
}

// Suspects are the code that a failure points at, the likeliest first: by the places that
// it names, and by the names in it, in the failed test and in the step. Tests are left out,
// since a model that may edit a test makes it pass the easy way. Failed has their lines.
func (v *View) Suspects(s goal.Step, output string) (suspects []Excerpt, failed []string) {
	code := First(Keep(v.Files(), func(name string) bool { return IsCode(name) || path.Base(name) == "Makefile" || IsSettings(name) }), maxScanned)
	clues := output + " " + s.Text
	for _, name := range Keep(code, IsTest) {
		lines := strings.Split(v.Text(name), "\n")
		for _, n := range pointedAt(output, name) {
			if n < 1 || n > len(lines) {
				continue
			}
			// An assertion often follows the call that it is about.
			for _, line := range lines[max(n-3, 0):n] {
				clues += " " + line
			}
			failed = append(failed, strings.TrimSpace(lines[n-1]))
		}
	}
	names := identifier.FindAllString(strings.NewReplacer("test_", "test_ ", "Test", "Test ").Replace(clues)+" "+clues, -1)
	clued := func(name string) bool {
		return name != "main" && slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
	}
	named := v.NamedFiles(s)
	code = Keep(code, func(name string) bool {
		return !slices.Contains(s.Spared, path.Base(name)) && (!IsTest(name) || s.Has("test is wrong, update the test, outdated, test expects the old"))
	})
	score := func(name string) (n int) {
		text := v.Text(name)
		if pointedAt(output, name) != nil && (IsCode(name) || strings.Contains(output, "No rule to make") || strings.Contains(output, "missing separator")) {
			n += 4
		}
		if slices.Contains(named, name) || strings.Contains(output, "undefined reference") && path.Base(name) == "Makefile" {
			n += 3
		}
		if IsCode(name) && slices.ContainsFunc(blocks(strings.Split(text, "\n")), func(b block) bool { return clued(b.name) }) {
			n += 3
		}
		if base := path.Base(name); strings.Contains(output, base) && base != "Makefile" || IsCode(name) && clued(strings.TrimSuffix(base, path.Ext(base))) {
			n++
		}
		return n
	}
	likely := Ranked(code, score)
	if len(likely) > 1 && score(likely[1]) < 3 && score(likely[0]) >= 3 {
		likely = likely[:1]
	} else if len(likely) == 0 {
		likely = Keep(code, IsCode)
	}
	for _, name := range First(likely, maxSuspects) {
		suspects = append(suspects, excerpt(name, v.Text(name), pointedAt(output, name), clued))
	}
	return suspects, First(Unique(failed), 2)
}

// block is a definition, up to the next.
type block struct {
	name       string
	start, end int
}

func blocks(lines []string) []block {
	found := []block{{}}
	for i, line := range lines {
		if m := definition.FindStringSubmatch(line); m != nil {
			found[len(found)-1].end = i
			found = append(found, block{name: strings.Join(m[1:], ""), start: i})
		}
	}
	found[len(found)-1].end = len(lines)
	return found
}

// excerpt keeps a short file whole. Of a long one it keeps the definitions that are
// pointed at, those that they use, and the top.
func excerpt(name, text string, at []int, clued func(string) bool) Excerpt {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	all := blocks(lines)
	direct := func(b block) bool {
		return clued(b.name) || slices.ContainsFunc(at, func(n int) bool { return b.start < n && n <= b.end })
	}
	var used string
	for _, b := range Keep(all, direct) {
		used += strings.Join(lines[b.start:b.end], " ")
	}
	keep, room := make([]bool, len(lines)), suspectLines
	for _, b := range slices.Concat(Keep(all, direct), Keep(all, func(b block) bool { return len(lines) <= wholeLines || strings.Contains(used, b.name) || used == "" })) {
		for _, n := range at { // in a long function, the place itself comes first
			if b.start+suspectLines < n && n <= b.end {
				b.start = n - suspectLines/2
			}
		}
		for i := b.start; i < b.end && room > 0; i++ {
			if !keep[i] {
				keep[i], room = true, room-1
			}
		}
	}
	e := Excerpt{File: name}
	for i, line := range lines {
		if keep[i] && strings.TrimSpace(line) != "" {
			e.Lines = append(e.Lines, line)
		} else if !keep[i] && (i == 0 || keep[i-1]) {
			e.Lines = append(e.Lines, Gap)
		}
	}
	return e
}

// count words a number of things.
func count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprintf("%d %s", n, thing)
}
