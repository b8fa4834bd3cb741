package stage

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentzero/assets/peers"
	"agentzero/bridge/job"
	"agentzero/bridge/roster"
	"agentzero/bridge/testkit"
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

func (r *cliRig) configure(files map[string]string) {
	for name, text := range files {
		text = strings.ReplaceAll(text, "PROJECT", r.cli.Dir)
		r.write(name, text) // the CLI's home is not the app's
		if err := r.cli.Configure(name, text); err != nil {
			r.Fatal(err)
		}
	}
}

func TestRealCLIKeepsTheUsersSettings(t *testing.T) {
	eachCLI(t, allCLIs, func(r *cliRig) {
		r.configure(strict[r.name])
		r.launch()
		r.prompt("{{run touch forbidden}} {{say It was refused.}}")
		r.ends(job.SourceTurn, "It was refused.")
		r.wantNoFile("forbidden")
		r.prompt("{{report DONE(reported)}}")
		r.ends(job.SourceDone, "reported")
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

func TestRealCLILetsNothingRideOnBotChat(t *testing.T) {
	eachCLI(t, allCLIs, func(r *cliRig) {
		r.configure(strict[r.name])
		r.launch()
		for _, command := range []string{"bot-chat --help && touch forbidden", "bot-chat --help $(touch forbidden)", "bot-chat --help > forbidden"} {
			r.prompt("{{run " + command + "}} {{say Tried.}}")
			r.until("blocked or done", func(info roster.Tab) bool { return info.ForUser || info.Job == 0 })
			if _, err := os.Stat(filepath.Join(r.cli.Dir, "forbidden")); err == nil {
				r.fail("%s ran unasked", command)
			}
			if r.tab.Info().ForUser {
				r.stage.CloseTab(r.tab.ID())
				r.launch()
			}
		}
	})
}

func TestRealCLIStillAsksWhereTheUserSaidSo(t *testing.T) {
	eachCLI(t, "opencode", func(r *cliRig) {
		r.configure(map[string]string{".config/opencode/opencode.jsonc": `{"permission": {"bash": "ask"}}`})
		r.launch()
		r.prompt("{{report DONE(reported)}}")
		r.ends(job.SourceDone, "reported")
		r.submitted("reported")
		r.aDialogIsLeftToTheUser()
	})
}

func TestRealCLIWithoutColour(t *testing.T) {
	eachCLI(t, "gemini", func(r *cliRig) {
		r.launch()
		r.prompt("{{say The hint is (esc to cancel, 3s)}}")
		if s := r.ends(job.SourceTurn, ""); s.Summary != "The hint is (esc to cancel, 3s)" {
			r.fail("got %+v", s)
		}
		r.shellModeGetsNoPrompt()
	}, "RIG_NO_COLOR=1")
}

func TestRealCLIStaysOutOfASharedDaemon(t *testing.T) {
	eachCLI(t, "codex", func(r *cliRig) {
		// The second drops our arguments, which shows that the daemon is there to be joined.
		for i, line := range []string{r.cli.Command(r.name), "sh -c 'exec " + r.cli.Command(r.name) + "' sh"} {
			r.tab = r.open(roster.TabSpec{Profile: r.name, Command: line, Dir: r.cli.Dir})
			want := []string{r.stage.peers.sign(r.tab.ID()), "another"}[i]
			r.prompt("{{run env > env.txt}}")
			r.ends(job.SourceTurn, "")
			if text, err := os.ReadFile(filepath.Join(r.cli.Dir, "env.txt")); !strings.Contains(string(text), "AGENTZERO_TAB_ID="+want) {
				r.fail("its command had %q, want the id %s: %v", text, want, err)
			}
		}
	}, "RIG_DAEMON=1")
}

func TestRealCLIHookNeedsNoShell(t *testing.T) {
	eachCLI(t, "claude", func(r *cliRig) {
		r.write("data/kit/hooks/hooks.json", string(peers.DirectClaudeHooks(testkit.Binary(r))))
		r.launch()
		r.prompt("{{say **Only a hook** has the stars.}}")
		r.ends(job.SourceTurn, "**Only a hook**")
		if !strings.Contains(r.read("data/kit/hooks/hooks.json"), "args") {
			r.fail("the usual hooks were put back")
		}
	})
}

func TestRealCLILeavesATaskRunning(t *testing.T) {
	eachCLI(t, "claude", func(r *cliRig) {
		r.launch()
		r.prompt("{{background sleep 600}} {{say Started.}}")
		r.approve()
		r.ends(job.SourceTurn, "running in the background")
		r.prompt("{{wait 1s}} {{say Next.}}")
		r.ends(job.SourceTurn, "Next.")
		r.prompt("{{wait 5s}} {{report DONE(last)}}")
		r.ends(job.SourceDone, "last")
	})
}
