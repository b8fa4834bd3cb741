package peer

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"agentzero/assets/peers"
	"agentzero/assets/skill"
)

// Kit is the folder that lends a CLI the skill and the hooks for one launch.
type Kit struct{ Dir, Exe string }

// Write brings the folder up to date. Other running apps may be reading it.
func (k Kit) Write() error {
	hooks := peers.ClaudeHooks
	if runtime.GOOS == "windows" {
		hooks = peers.DirectClaudeHooks(k.Exe)
	}
	return errors.Join(
		writeIfChanged(filepath.Join(k.Dir, ".claude-plugin", "plugin.json"), peers.ClaudePlugin),
		writeIfChanged(filepath.Join(k.Dir, "hooks", "hooks.json"), hooks),
		writeIfChanged(filepath.Join(k.Dir, "agentzero-opencode.js"), peers.OpencodePlugin),
		writeIfChanged(filepath.Join(k.Dir, "gemini-policy.toml"), peers.GeminiPolicy),
		writeIfChanged(SkillFile(filepath.Join(k.Dir, "skills")), skill.Text))
}

func writeIfChanged(file string, data []byte) error {
	if was, err := os.ReadFile(file); err == nil && slices.Equal(was, data) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return atomic.WriteFile(file, bytes.NewReader(data))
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

// Yielding is p for a launch by a command line in dir. Where the user has the
// setting that p.Yield names, what would override it is left out; ok is false if that is everything.
func (p Profile) Yielding(line, dir, home string, env []string) (_ Profile, ok bool) {
	switch y := p.Yield; {
	case !y.applies(line, dir, home, env):
		if len(p.Args) > 0 { // with args = [], a user's profile asks for none
			p.Args = slices.Concat(p.Args, y.Args)
		}
	case len(y.Args) == 0:
		return p, false
	default:
		p.Hooks = false
	}
	return p, true
}

func (y Yield) applies(line, dir, home string, env []string) bool {
	return y.To != "" && strings.Contains(line, y.To) || slices.ContainsFunc(y.Files, func(pattern string) bool {
		from := dir
		if first, rest, _ := strings.Cut(pattern, "/"); first == "~" {
			from, pattern = home, rest
		} else if name, ok := strings.CutPrefix(first, "$"); ok {
			i := slices.IndexFunc(env, func(v string) bool { return strings.HasPrefix(v, name+"=") })
			if i < 0 {
				return false
			}
			from, pattern = env[i][len(name)+1:], rest
		}
		file := filepath.Join(from, pattern)
		if filepath.IsAbs(pattern) {
			file = pattern
		}
		// Only the last part is a pattern: a folder's name may hold brackets.
		folder := os.DirFS(filepath.Dir(file))
		names, _ := fs.Glob(folder, filepath.Base(file))
		return slices.ContainsFunc(names, func(name string) bool {
			text, err := fs.ReadFile(folder, name)
			return err == nil && bytes.Contains(text, []byte(y.To))
		})
	})
}

// ByHand is p for a CLI that was started without our arguments.
func (p Profile) ByHand() Profile {
	p.Hooks, p.SkillAtLaunch, p.ReportTool = false, false, ""
	return p
}

// Scrub removes what an AI CLI that started us set for its own children, which
// would make a CLI in a tab take itself for one of those.
func Scrub(env []string, profiles []Profile) []string {
	clean := slices.Clone(env)
	for _, p := range profiles {
		named := func(v string) bool {
			name, _, _ := strings.Cut(v, "=")
			return slices.Contains(p.SessionEnv, name)
		}
		// A value such as NO_COLOR=1 is the user's own unless that CLI is our parent.
		if slices.ContainsFunc(env, named) {
			clean = slices.DeleteFunc(clean, func(v string) bool { return named(v) || slices.Contains(p.SessionEnv, v) })
		}
	}
	return clean
}
