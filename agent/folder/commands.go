package folder

import (
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"agentzero/agent/goal"
)

var (
	makeTarget = regexp.MustCompile(`(?m)^([A-Za-z][\w-]{0,30}) *:(?:[^=:]|$)`)
	scriptName = regexp.MustCompile(`^[A-Za-z][\w:-]{0,30}$`)
	// plainPath needs no quotes in any shell, and is no option.
	plainPath = regexp.MustCompile(`^\w[\w./-]*$`)
)

// Commands are those that the folder's build files offer. A small model otherwise
// guesses how the project is tested or built, and guesses wrong.
func (v *View) Commands() (commands []string) {
	for _, name := range Keep([]string{"GNUmakefile", "makefile", "Makefile"}, v.has) {
		for _, target := range makeTarget.FindAllStringSubmatch(v.Text(name), maxScanned) {
			commands = append(commands, "make "+target[1])
		}
	}
	var npm struct{ Scripts map[string]string }
	_ = json.Unmarshal([]byte(v.Text("package.json")), &npm) // npm itself will say what is wrong with it
	for _, name := range First(slices.Sorted(maps.Keys(npm.Scripts)), maxScanned) {
		if name == "test" {
			commands = append(commands, "npm test")
		} else if scriptName.MatchString(name) {
			commands = append(commands, "npm run "+name)
		}
	}
	if v.has("go.mod") {
		commands = append(commands, "go test ./...", "go build ./...")
	}
	if v.has("Cargo.toml") {
		commands = append(commands, "cargo test", "cargo build")
	}
	return Unique(commands)
}

// Invocation is how a script is run, or "".
func (v *View) Invocation(name string) string {
	e, found := v.Entry(name)
	switch {
	case !found || e.IsDir || !plainPath.MatchString(name):
		return ""
	case ending(name, ".py"):
		return Python() + " " + name
	case ending(name, ".js .mjs .cjs"):
		return "node " + name
	case e.Executable && !IsData(name):
		return "./" + name
	case ending(name, ".sh"):
		return "bash " + name
	}
	return ""
}

// Python is the name of Python 3's program on this system.
func Python() string {
	if runtime.GOOS == "windows" {
		return "python"
	}
	return "python3"
}

// Check is the command that tells whether what a step speaks of works, or "" if none is known.
func (v *View) Check(s goal.Step) string {
	tests, build, script := v.testCommand(), v.buildCommand(), ""
	for _, name := range v.NamedFiles(s) {
		// A module is no program: running it would show nothing.
		if text := v.Text(name); script == "" && (!ending(name, ".py .js") || tests == "" || strings.Contains(text, "__main__") && !IsTest(name)) {
			script = v.Invocation(name)
		}
	}
	order := []string{script, tests, build}
	switch spelt := Keep(v.Commands(), func(c string) bool { return strings.Contains(s.Text, c) }); {
	case len(spelt) > 0:
		return spelt[0]
	case strings.HasPrefix(script, "./"):
	case s.Has("test, suite"):
		order = []string{tests, script}
	case s.Has("build, compile, link, compiler"):
		order = []string{build, script, tests}
	}
	return append(Unique(order), "")[0]
}

func (v *View) offered(commands ...string) string {
	all := v.Commands()
	return append(Keep(commands, func(c string) bool { return slices.Contains(all, c) }), "")[0]
}

// script finds a program at the top, or in scripts, by words in its name.
func (v *View) script(words ...string) string {
	for _, name := range v.Files() {
		near := path.Dir(name) == "." || path.Dir(name) == "scripts"
		if near && ending(name, ".sh") && slices.ContainsFunc(goal.Parts(path.Base(name)), func(p string) bool { return slices.Contains(words, p) }) {
			return v.Invocation(name)
		}
	}
	return ""
}

func (v *View) buildCommand() string {
	if offered := v.offered("make build", "npm run build", "go build ./...", "cargo build"); offered != "" {
		return offered
	}
	if slices.ContainsFunc(v.Commands(), func(c string) bool { return strings.HasPrefix(c, "make ") }) || v.has("Makefile") {
		return "make"
	}
	return v.script("build")
}

func (v *View) testCommand() string {
	known := Unique([]string{v.offered("make test", "make tests", "make check", "npm test", "go test ./...", "cargo test"), v.script("test", "check")})
	if len(known) > 0 {
		return known[0]
	}
	tests := Keep(v.Files(), func(name string) bool {
		return IsTest(path.Base(name)) && ending(name, ".py .js .mjs") && plainPath.MatchString(name)
	})
	if len(tests) == 0 {
		return ""
	}
	text, dir := v.Text(tests[0]), path.Dir(tests[0])
	switch {
	case strings.Contains(text, "node:test"):
		return "node --test"
	case strings.Contains(text, "unittest") && (dir == "." || v.has(dir+"/__init__.py")):
		return Python() + " -m unittest"
	case strings.Contains(text, "unittest"):
		return Python() + " -m unittest discover -s " + dir
	case strings.Contains(text, "def test") && !strings.Contains(text, "__main__"):
		return Python() + " -m pytest -q"
	}
	return v.Invocation(tests[0])
}

// Program is the command that starts the project itself, or "".
func (v *View) Program() string {
	if offered := v.offered("npm run start", "make run", "npm run dev", "make serve"); offered != "" {
		return offered
	} else if v.has("go.mod") && v.has("main.go") {
		return "go run ."
	}
	var all []string // what a build has made is ignored by git
	for _, e := range v.Entries {
		all = append(all, e.Path)
	}
	mains := Best(Keep(all, func(name string) bool {
		return !strings.Contains(name, "/") && !IsTest(name) && v.Invocation(name) != ""
	}), func(name string) (n int) {
		if goal.Among(strings.TrimSuffix(name, path.Ext(name)), "main app server serve index start run") || path.Ext(name) == "" {
			n++
		}
		if v.listens(name) {
			n += 2
		}
		return n
	})
	return v.Invocation(append(mains, "")[0])
}

var serving = regexp.MustCompile(`serve_forever|\.listen\(|ListenAndServe|app\.run\(|http\.server`)

// Serves reports whether a step starts a program that listens, and so would never end.
func (v *View) Serves(s goal.Step) bool {
	if names := Keep(v.NamedFiles(s), IsCode); len(names) > 0 {
		return slices.ContainsFunc(names, v.listens)
	}
	return s.Has("start, restart, launch, fire up, spin up, bring up, going, running, get it up, serve") && len(v.Servers()) > 0
}

// Servers are the project's source files that listen on a port.
func (v *View) Servers() []string { return Keep(First(Keep(v.Files(), IsCode), maxScanned), v.listens) }

func (v *View) listens(name string) bool { return !IsTest(name) && serving.MatchString(v.Text(name)) }

var route = regexp.MustCompile(`(?:["'` + "`" + `]|\s)(/[a-z][\w/-]*)(?:["'` + "`" + `]|[\s.,]|$)`)

// Pages are the paths that the project's servers answer at, those that a step's words point at first.
func (v *View) Pages(s goal.Step) (pages []string) {
	var lines []string
	for _, name := range v.Servers() {
		lines = append(lines, strings.FieldsFunc(strings.ReplaceAll(v.Text(name), `, "/`, "\n\"/"), func(r rune) bool { return r == '\n' })...)
	}
	for _, line := range Best(Keep(lines, route.MatchString), func(line string) int { return 1 + Likeness(s, line) }) {
		pages = append(pages, route.FindStringSubmatch(line)[1])
	}
	return First(Unique(pages), 4)
}
