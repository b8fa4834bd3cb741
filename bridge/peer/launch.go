package peer

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"agentzero/assets/peers"
	"agentzero/assets/skill"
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

// programName is a program without its folder, case and Windows suffix.
func programName(commandLine string) string {
	name := strings.ToLower(Program(commandLine))
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	if ext := filepath.Ext(name); ext == ".exe" || ext == ".cmd" || ext == ".ps1" {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// Match returns the profile of the CLI that a command line runs.
func Match(profiles []Profile, commandLine string) (Profile, bool) {
	name := programName(commandLine)
	var found Profile
	for _, p := range profiles {
		if name == "" || programName(p.Command) != name {
			continue
		}
		// A profile such as "python3 bot.py" does not claim every python3.
		bare := p.Command == Program(p.Command) || p.Name == name
		if strings.HasPrefix(commandLine+" ", p.Command+" ") && !bare {
			return p, true
		}
		if bare && (found.Name == "" || p.Name == name) {
			found = p
		}
	}
	return found, found.Name != ""
}

// Kit is the folder that lends a CLI the skill and the hooks for one launch.
type Kit struct{ Dir, Exe string }

// Write brings the folder up to date. Other running apps may be reading it.
func (k Kit) Write() error {
	return errors.Join(
		place(filepath.Join(k.Dir, ".claude-plugin", "plugin.json"), peers.ClaudePlugin),
		place(filepath.Join(k.Dir, "hooks", "hooks.json"), peers.ClaudeHooks),
		place(filepath.Join(k.Dir, "agentzero-opencode.js"), peers.OpencodePlugin),
		place(SkillFile(filepath.Join(k.Dir, "skills")), skill.Text))
}

func place(file string, data []byte) error {
	if was, err := os.ReadFile(file); err == nil && slices.Equal(was, data) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return writeWhole(file, data)
}

// Launch returns the arguments and variables to start p with. A variable that
// the user has set is left alone, and then the hooks are not counted on.
func (k Kit) Launch(p Profile, env []string) (launched Profile, args, vars []string) {
	fill := strings.NewReplacer("{kit}", filepath.ToSlash(k.Dir), "{exe}", k.Exe,
		"{exe_quoted}", quoted(k.Exe), "{kit_escaped}", strings.Trim(quoted(filepath.ToSlash(k.Dir)), `"`))
	for _, arg := range p.Args {
		args = append(args, fill.Replace(arg))
	}
	for _, name := range slices.Sorted(maps.Keys(p.Env)) {
		if slices.ContainsFunc(env, func(v string) bool { return strings.HasPrefix(v, name+"=") }) {
			p.Hooks = false
			continue
		}
		vars = append(vars, name+"="+fill.Replace(p.Env[name]))
	}
	return p, args, vars
}

// quoted is a string in JSON, and so in TOML.
func quoted(s string) string {
	data, _ := json.Marshal(s)
	return string(data)
}

// ByHand is p for a CLI that was started without our arguments.
func (p Profile) ByHand() Profile {
	p.Hooks, p.SkillAtLaunch, p.ReportTool = false, false, ""
	return p
}

// Scrub removes what an AI CLI that started us set for its own children, which
// would make a CLI in a tab take itself for one of those.
func Scrub(env []string, profiles []Profile) []string {
	return slices.DeleteFunc(slices.Clone(env), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return slices.ContainsFunc(profiles, func(p Profile) bool { return slices.Contains(p.SessionEnv, name) })
	})
}
