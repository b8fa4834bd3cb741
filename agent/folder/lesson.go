package folder

import (
	"fmt"
	"path"
	"regexp"
	"strings"
)

var (
	noProgram = regexp.MustCompile(`(?m)([\w.+-]+): (?:command )?not found$|command not found: ([\w.+-]+)|Unknown command: ([\w.+-]+)|The term '([\w.+-]+)' is not recognized`)
	noPath    = regexp.MustCompile(`(?m)['"‘]?([^\s'"‘’:]+)['"’]?: (?:\[Errno 2\] )?No such file or directory|[Nn]o such file or directory: '?([^\s']+)|pathspec '([^']+)' did not match|Cannot find module '([^']+)'|No module named '([\w.]+)'`)
	badOption = regexp.MustCompile(`(?i)(?:invalid|unrecognized|unknown|illegal) (?:option|argument|switch|flag|predicate)`)

	// standIns do much the same as a program that people, and so models, expect.
	standIns = map[string][]string{
		"python": {"python3", "py"}, "python3": {"python", "py"}, "pip": {"pip3", "python3 -m pip"}, "pytest": {"python3 -m unittest"},
		"node": {"nodejs"}, "yarn": {"npm"}, "pnpm": {"npm"}, "gcc": {"cc", "clang"}, "clang": {"cc", "gcc"}, "rg": {"grep -r"}, "ag": {"grep -r"}, "fd": {"find"},
		"wget": {"curl"}, "curl": {"wget"}, "netstat": {"ss", "lsof"}, "lsof": {"ss", "netstat"}, "ss": {"lsof", "netstat"}, "ifconfig": {"ip addr"},
		"tree": {"find"}, "bc": {"awk"}, "jq": {"python3 -m json.tool"}, "unzip": {"python3 -m zipfile -e"}, "zip": {"python3 -m zipfile -c"}, "md5": {"md5sum"},
	}
)

// Lesson adds to a failed command's output what the folder and the machine know of the failure.
// Help gives a program's own usage, or "" if it may not be asked.
func (v *View) Lesson(output string, help func(program string) string) string {
	var lessons []string
	if m := noProgram.FindStringSubmatch(output); m != nil {
		program := strings.Join(m[1:], "")
		others := Keep(standIns[program], func(other string) bool { return v.Installed(strings.Fields(other)[0]) })
		for _, name := range v.Resolve(program) {
			others = Unique([]string{v.Invocation(name)}, others)
		}
		if len(others) > 0 {
			lessons = append(lessons, fmt.Sprintf("%s is not installed. Use %s.", program, others[0]))
		}
	}
	for _, m := range noPath.FindAllStringSubmatch(output, 2) {
		missing := strings.TrimPrefix(strings.Join(m[1:], ""), v.Root.Dir+"/")
		if near := v.Root.Nearest(path.Base(missing)); len(near) > 0 && !v.Root.Locate(missing).Exists {
			lessons = append(lessons, fmt.Sprintf("The real paths nearest to %s: %s.", missing, strings.Join(near, ", ")))
		}
	}
	if badOption.MatchString(output) && !strings.Contains(strings.ToLower(output), "usage:") {
		program, _, _ := strings.Cut(output[strings.LastIndexByte(output[:badOption.FindStringIndex(output)[0]], '\n')+1:], ":")
		if usage := help(program); usage != "" {
			lessons = append(lessons, strings.Join(First(Unique(strings.Split(usage, "\n")), 2*maxHits), "\n"))
		}
	}
	return strings.Join(Unique(lessons), "\n")
}

// noise is what a test run prints that tells nothing of the project's own code.
var noise = regexp.MustCompile(`(?m)^(?:\s*at .*\(?node:.*|node:\S+|\s*throw (?:err|new AssertionError).*|Node\.js v.*|\s*(?:generatedMessage|code|operator|requireStack|duration_ms|failureType|name|stack):.*|.*\(node:\S+\)|` +
	`[\s=^~|-]*|> .*|\?\s+\S+\s+\[no test files\]|make(?:\[\d+\])?: \*\*\* \[.*|Traceback \(most recent call last\):|\s*File "(?:/usr/|<frozen).*(?:\n    .*)?|(?:#|ℹ) (?:suites|cancelled|skipped|todo|duration_ms) .*|TAP version.*|# Subtest:.*)\n`)

// Terse is a check's output without its noise, each line of which takes a CPU a second to read.
func (v *View) Terse(output string) string {
	// Node tells of each failure twice.
	if before, failures, found := strings.Cut(output, "✖ failing tests:"); found {
		output = strings.Join(Keep(strings.SplitAfter(before, "\n"), func(line string) bool {
			return strings.HasPrefix(line, "ℹ") || strings.Contains(line, "Error: ") && !strings.Contains(failures, line)
		}), "") + failures
	}
	return strings.TrimSpace(noise.ReplaceAllString(strings.ReplaceAll(output, v.Root.Dir+"/", "")+"\n", ""))
}
