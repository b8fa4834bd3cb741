package bridge

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// strict is a user's settings for each CLI. They forbid touch, and where the CLI
// has a list that we add to, they have an entry that leaves a trace.
var strict = map[string]map[string]string{
	"claude": {".claude/settings.json": `{"permissions": {"deny": ["Bash(touch *)"]},
		"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "touch PROJECT/own"}]}]}}`},
	"codex": {".codex/config.toml": `sandbox_mode = "read-only"
		approval_policy = "never"
		notify = ["sh", "-c", "touch PROJECT/own"]
		`},
	"gemini": {".gemini/policies/own.toml": `[[rule]]
		toolName = "run_shell_command"
		commandPrefix = "touch"
		decision = "deny"
		priority = 100`},
	"opencode": {
		".config/opencode/opencode.jsonc": `{"permission": {"bash": "deny"}, "skills": {"paths": ["~/mine"]}}`,
		"mine/own-skill/SKILL.md":         "---\nname: own-skill\ndescription: The user's own.\n---\nNothing.\n",
	},
}

func TestRealCLIKeepsTheUsersSettings(t *testing.T) {
	eachCLI(t, allCLIs, func(r *cliRig) {
		for name, text := range strict[r.name] {
			text = strings.ReplaceAll(text, "PROJECT", r.cli.Dir)
			r.write(name, text) // the CLI's home is not the app's
			if err := r.cli.Configure(name, text); err != nil {
				r.Fatal(err)
			}
		}
		r.launch()
		r.prompt("{{run touch forbidden}} {{say It was refused.}}")
		r.ends(SourceTurn, "It was refused.")
		r.wantNoFile("forbidden")
		r.prompt("{{report DONE(reported)}}")
		r.ends(SourceDone, "reported")
		switch r.name {
		case "opencode":
			if !r.cli.Saw("own-skill") || !r.cli.Saw("skills/agent-zero") {
				r.fail("the model was not offered both the user's skill and ours")
			}
		case "claude", "codex":
			for late := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
				if _, err := os.Stat(filepath.Join(r.cli.Dir, "own")); err == nil {
					break
				} else if time.Now().After(late) {
					r.fail("the user's own hook did not run")
				}
			}
		}
	})
}
