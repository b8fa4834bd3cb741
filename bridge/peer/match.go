package peer

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// wrappers run the program that follows them.
var wrappers = []string{"env", "exec", "command", "nice", "time", "npx", "bunx"}

// Program returns the program, as written, that a command line ends by running.
func Program(commandLine string) string {
	file, err := syntax.NewParser().Parse(strings.NewReader(commandLine), "")
	if err != nil || len(file.Stmts) == 0 {
		return ""
	}
	last := file.Stmts[len(file.Stmts)-1].Cmd
	if list, ok := last.(*syntax.BinaryCmd); ok && list.Op != syntax.Pipe {
		last = list.Y.Cmd
	}
	call, ok := last.(*syntax.CallExpr)
	if !ok {
		return ""
	}
	for _, arg := range call.Args {
		word := strings.NewReplacer(`"`, "", "'", "", `\ `, " ").Replace(commandLine[arg.Pos().Offset():arg.End().Offset()])
		if !slices.Contains(wrappers, word) && !strings.HasPrefix(word, "-") && !strings.Contains(word, "=") {
			return word
		}
	}
	return ""
}

// programName is a program without its folder, case, version and suffix.
func programName(program string) string {
	name := strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:])
	name, _, _ = strings.Cut(name, "@")
	if ext := filepath.Ext(name); slices.Contains([]string{".exe", ".cmd", ".ps1", ".js"}, ext) {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// Match returns the profile of the CLI that a command line runs.
func Match(profiles []Profile, commandLine string) (Profile, bool) {
	for _, p := range profiles {
		if strings.Contains(p.Command, " ") && strings.HasPrefix(commandLine+" ", p.Command+" ") {
			return p, true
		}
	}
	return byProgram(profiles, Program(commandLine))
}

// byProgram passes over a profile such as "python3 bot.py", which does not claim every python3.
func byProgram(profiles []Profile, program string) (Profile, bool) {
	name := programName(program)
	i := slices.IndexFunc(profiles, func(p Profile) bool { return p.Command != "" && (p.Name == name || p.App == name) })
	if i < 0 {
		i = slices.IndexFunc(profiles, func(p Profile) bool { return p.Command != "" && programName(p.Command) == name })
	}
	if i < 0 || name == "" {
		return Profile{}, false
	}
	return profiles[i], true
}

var (
	// runners have the program as their first argument that is not a flag, and sandboxes anywhere.
	runners   = []string{"node", "bun", "npm", "exec", "npx", "sh", "bash", "python", "python3"}
	sandboxes = []string{"bwrap", "firejail", "sandbox-exec"}
)

// Recognise returns the profile of the CLI that a running process is.
func Recognise(profiles []Profile, argv []string) (Profile, bool) {
	if len(argv) > 0 && strings.HasPrefix(argv[0], "npm ") {
		argv = strings.Fields(argv[0]) // it rewrites its arguments as one
	}
	for i, word := range argv {
		if p, ok := byProgram(profiles, word); ok {
			return p, true
		}
		runs := slices.Contains(runners, programName(word)) || i > 0 && strings.HasPrefix(word, "-")
		if !runs && !slices.Contains(sandboxes, programName(argv[0])) {
			break
		}
	}
	return Match(profiles, strings.Join(argv, " "))
}
