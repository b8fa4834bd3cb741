package stage

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentzero/bridge/job"
	"agentzero/bridge/peer/peertest"
	"agentzero/bridge/roster"
)

func TestRealCLIStartedByHand(t *testing.T) {
	eachCLI(t, allCLIs, func(r *cliRig) {
		r.tab = r.open(roster.TabSpec{Dir: r.cli.Dir})
		r.ready()
		if once := map[string]string{"claude": " -p ", "codex": " exec --skip-git-repo-check "}[r.name]; once != "" {
			r.send(r.cli.Command(r.name) + once + "'{{say Only a command.}}'")
			r.ends(job.SourceShell, "Only a command.")
			r.submitted("Only a command.")
			r.ready()
		}
		r.keys(r.cli.Command(r.name) + map[string]string{"codex": " --no-daemon"}[r.name] + "\r")
		r.until("a peer", func(info roster.Tab) bool { return info.Peer && info.Profile == r.name })
		r.prompt("{{say Read off the screen.}}")
		r.ends(job.SourceTurn, "Read off the screen.")
		if r.submitted("[AgentZero]").Skill {
			r.fail("the skill was loaded, though it is not installed")
		}
		if r.name == "codex" {
			// Without our MCP tool it tries bot-chat, which its sandbox stops.
			r.prompt(`{{run "$AGENTZERO_EXE" bot-chat 'DONE(x)' 2> why.txt}} {{say I could not report.}}`)
			r.ends(job.SourceTurn, "I could not report.")
			if why, _ := os.ReadFile(filepath.Join(r.cli.Dir, "why.txt")); !strings.Contains(string(why), "a sandbox keeps") {
				r.fail("bot-chat said %q", why)
			}
		}
		r.keys("/exit")
		r.shows("/exit")
		r.answer("\r")
		r.until("a shell", func(info roster.Tab) bool { return !info.Peer && info.OwnPrompt })
	})
}

func TestRealCLIWithSkillsTurnedOff(t *testing.T) {
	t.Parallel()
	r := &cliRig{cli: peertest.New(t, "claude"), shellRig: newPeerRig(t, rigOptions{})}
	r.tab = r.open(roster.TabSpec{Command: r.cli.Command("claude") + " --disable-slash-commands", Dir: r.cli.Dir})
	r.prompt("{{report DONE(without the skill)}}")
	r.ends(job.SourceDone, "without the skill")
	r.submitted("You are the tab Claude1")
}

func TestRealCLINotLoggedIn(t *testing.T) {
	eachCLI(t, "claude codex gemini", func(r *cliRig) {
		r.launch()
		r.prompt("hello")
		if s := r.next(job.Ended); !s.Failed || !strings.Contains(s.Summary, "is not logged in") {
			r.fail("got %+v", s)
		}
		r.state(roster.Failed)
	}, "RIG_NO_KEY=1")
}

func TestRealCLIAsksForTrust(t *testing.T) {
	eachCLI(t, "claude gemini", func(r *cliRig) {
		answer := map[string][]string{"claude": {"\x1b[B", "\r"}, "gemini": {"\r"}}[r.name]
		r.launch()
		r.prompt("{{say Trusted.}}")
		if s := r.next(job.Blocked); !strings.Contains(s.Summary, "rust") || len(r.cli.Prompts()) > 0 {
			r.fail("got %+v", s)
		}
		for _, key := range answer {
			r.answer(key)
		}
		// Gemini draws the answered dialog again as it restarts.
		r.next(job.Resumed)
		for r.peek().Kind != job.Ended {
			r.next(job.Blocked)
			r.next(job.Resumed)
		}
		r.ends(job.SourceTurn, "Trusted.")
		r.submitted("Trusted.")
		r.sessionOtherThan("")
	}, "RIG_UNTRUSTED=1")
}
