package folder

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"agentzero/agent/goal"
)

const (
	maxSuspects  = 2
	suspectLines = 45
	shortTest    = 9 // lines
)

// Excerpt is some lines of a file.
type Excerpt struct {
	File  string
	Lines []string // a gap is one line, Gap
}

// Gap stands for lines that an excerpt leaves out.
const Gap = "⋮"

// Has reports whether a line of the file is in the excerpt.
func (e Excerpt) Has(line string) bool { return slices.Contains(e.Lines, line) }

func (e Excerpt) String() string { return e.File + ":\n" + strings.Join(e.Lines, "\n") }

var (
	identifier = regexp.MustCompile(`[A-Za-z_]\w{2,}`)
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
// since a model that may edit a test makes it pass the easy way. The notes say what else is known.
func (v *View) Suspects(s goal.Step, output string) (suspects []Excerpt, notes []string) {
	var failed, callees []string
	code := First(Keep(v.Files(), func(name string) bool { return IsCode(name) || path.Base(name) == "Makefile" || IsSettings(name) }), maxScanned)
	var defined []string
	for _, name := range Keep(code, func(name string) bool { return IsCode(name) && !IsTest(name) }) {
		defined = append(defined, v.Definitions(name)...)
	}
	calls := func(line string) bool {
		return slices.ContainsFunc(identifier.FindAllString(line, -1), func(word string) bool { return slices.Contains(defined, word) })
	}
	clues := output + " " + s.Text
	var tested []string // what the failed tests call
	for _, name := range Keep(code, IsTest) {
		lines := strings.Split(v.Text(name), "\n")
		for _, n := range pointedAt(output, name) {
			if n < 1 || n > len(lines) {
				continue
			}
			// An assertion may follow the call that it is about.
			from := n - 1
			for from > max(n-5, 0) && !calls(lines[from]) && !definition.MatchString(lines[from-1]) {
				from--
			}
			clues += " " + strings.Join(lines[from:n], " ")
			tested = append(tested, identifier.FindAllString(strings.Join(lines[from:n], " "), -1)...)
			// Its other assertions keep a mend from merely giving this one what it wants.
			for _, b := range Keep(Blocks(lines)[1:], func(b Block) bool { return b.Start < n && n <= b.End && b.End-b.Start <= shortTest }) {
				from, n = b.Start+1, b.End
			}
			failed = append(failed, strings.Join(lines[from:n], "\n"))
		}
	}
	names := identifier.FindAllString(strings.NewReplacer("test_", "test_ ", "Test", "Test ").Replace(clues)+" "+clues, -1)
	clued := func(name string) bool {
		return name != "main" && slices.ContainsFunc(names, func(n string) bool { return goal.Stem(n) == goal.Stem(name) })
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
		if m := noModule.FindStringSubmatch(output); m != nil && regexp.MustCompile(regexp.QuoteMeta(m[1])+`["']`).MatchString(text) {
			n += 4
		}
		if IsCode(name) && !ending(name, ".h .hpp") && slices.ContainsFunc(v.Definitions(name), clued) {
			n += 3
		}
		if slices.ContainsFunc(v.Definitions(name), func(defined string) bool {
			return slices.Contains(tested, defined) && strings.Contains(text, defined+"(")
		}) {
			n += 2
		}
		if base := path.Base(name); strings.Contains(output, base) && base != "Makefile" || IsCode(name) && clued(strings.TrimSuffix(base, path.Ext(base))) {
			n++
		}
		return n
	}
	// The fault may be in what the function under test calls.
	for _, name := range Keep(code, IsCode) {
		lines := strings.Split(v.Text(name), "\n")
		for _, b := range Keep(Blocks(lines), func(b Block) bool {
			return clued(b.Name) && !strings.Contains(lines[b.Start], "class ") && !Compiled.MatchString(output)
		}) {
			callees = append(callees, identifier.FindAllString(strings.Join(lines[b.Start:b.End], " "), -1)...)
		}
	}
	names = append(names, callees...)
	likely := Ranked(code, score)
	if len(likely) > 1 && score(likely[1]) < 3 && score(likely[0]) >= 3 {
		likely = likely[:1]
	} else if len(likely) == 0 {
		likely = Ranked(Keep(code, func(name string) bool { return IsCode(name) && !ending(name, ".h .hpp") }), func(name string) int {
			return 2 + Likeness(s, v.Text(name)) - min(strings.Count(name, "main."), 1)
		})
	}
	for _, name := range First(likely, maxSuspects) {
		suspects = append(suspects, excerpt(name, v.Text(name), pointedAt(output, name), func(name string) bool {
			return clued(name) && !strings.Contains(output, "is not a function") // what exports it is elsewhere in the file
		}))
	}
	for _, test := range First(Unique(failed), 1) {
		notes = append(notes, "The test:\n"+test)
	}
	return suspects, notes
}

var (
	noModule = regexp.MustCompile(`Cannot find module '([^']+)'`)
	// Compiled matches a failure that names the faulty line itself.
	Compiled = regexp.MustCompile(`\.(?:go|c|h|cc|cpp|rs):\d+:\d+: |undefined reference|SyntaxError|IndentationError`)
)

// excerpt keeps the definitions that are pointed at, those that they use, and the top.
func excerpt(name, text string, at []int, clued func(string) bool) Excerpt {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	all := Blocks(lines)
	direct := func(b Block) bool {
		if inner := Keep(all, func(in Block) bool { return in.Start > b.Start && in.End <= b.End && clued(in.Name) }); len(inner) > 0 && b.End-b.Start > suspectLines/2 {
			return false // of a large class, only those methods
		}
		return clued(b.Name) || slices.ContainsFunc(at, func(n int) bool { return b.Start < n && n <= b.End })
	}
	var used string
	for _, b := range Keep(all, direct) {
		used += strings.Join(lines[b.Start:b.End], " ")
	}
	if used == "" || !IsCode(name) {
		all = []Block{{End: len(lines)}}
	}
	keep, room := make([]bool, len(lines)), suspectLines
	for _, b := range slices.Concat(Keep(all, direct), Keep(all, func(b Block) bool { return strings.Contains(used, b.Name) })) {
		for _, n := range at { // in a long function, the place itself comes first
			if b.Start+suspectLines < n && n <= b.End {
				b.Start = n - suspectLines/2
			}
		}
		for i := b.Start; i < b.End && room > 0; i++ {
			if !keep[i] {
				keep[i], room = true, room-1
			}
		}
	}
	e := Excerpt{File: name}
	for i, line := range lines {
		if keep[i] && strings.TrimSpace(line) != "" {
			e.Lines = append(e.Lines, line)
		} else if !keep[i] && i > 0 && keep[i-1] && slices.Contains(keep[i:], true) {
			e.Lines = append(e.Lines, Gap)
		}
	}
	return e
}
