package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentzero/agent/event"
	"agentzero/app/control"
	"agentzero/app/e2e/script"
	"agentzero/bridge/peer/peertest"
	"agentzero/bridge/testkit"
)

// userOf has their home where the rig's CLIs can reach it, and so their worktrees too.
func userOf(t *testing.T, rig *peertest.Rig) *user {
	u := &user{TB: t, home: filepath.Dir(rig.Dir), dir: rig.Dir}
	u.env = []string{"HOME=" + u.home, "AGENTZERO_HOME=" + filepath.Join(u.home, "az"), "PATH=" + rig.Bin + ":/usr/bin:/bin", "LANG=C.UTF-8", "SHELL=" + testkit.Program(t, "bash")}
	return u
}

func TestClaudeCodeDrivesATabFromOutside(t *testing.T) {
	t.Parallel()
	rig := peertest.New(t, "claude")
	u := userOf(t, rig)
	u.engine(u.model(script.InOrder()).Flags()...)
	const tool = "mcp__agentzero__term_send"
	rig.Script(func(string) peertest.Turn {
		return peertest.Turn{Tool: tool, Args: `{"text": "touch made; sleep 3; echo $((6 * 7))nd"}`, Say: "It has ended."}
	})
	servers := fmt.Sprintf(`{"mcpServers": {"agentzero": {"command": %q, "args": ["mcp", "--control"], "env": {"AGENTZERO_HOME": %q}}}}`, testkit.Binary(t), filepath.Join(u.home, "az"))
	claude := u.command("-p", "run it", "--allowedTools", tool, "--mcp-config", servers)
	claude.cmd.Path, claude.cmd.Args[0] = rig.Command("claude"), rig.Command("claude")
	claude.cmd.Env = append(claude.cmd.Env, "AGENTZERO_EXE="+testkit.Binary(t))
	claude.start()
	waiting := u.parked()
	equal(t, "run unasked", u.has("made"), false)
	u.start("approve", fmt.Sprint(waiting.Approval)).exits(0)
	contains(t, claude.exits(0).out.String(), "It has ended.")
	equal(t, "its model heard the result", rig.Saw("42nd"), true)
	contains(t, u.start("history").exits(0).out.String(), "claude-code: touch made")
}

// teamGoal is the job that the docs show.
const teamGoal = "have Claude add the export and Codex fix the date bug, make sure that the tests pass, and merge both"

// teamProject has a mock model behind the real CLIs. Claude's first export is wrong, and both add a line to one list.
func teamProject(t *testing.T) *user {
	testkit.Program(t, "make")
	testkit.Program(t, "python3")
	rig := peertest.New(t, "claude", "codex")
	u := userOf(t, rig)
	if err := rig.Configure(".claude/settings.json", `{"permissions": {"allow": ["Bash"]}}`); err != nil {
		t.Fatal(err)
	}
	// The rig is its sandbox, and another cannot be made inside that.
	if err := rig.Configure(".codex/config.toml", "sandbox_mode = \"danger-full-access\"\n"); err != nil {
		t.Fatal(err)
	}
	u.write("project/Makefile", "test:\n\tpython3 -B -m unittest\n")
	u.write("project/CHANGES.md", "# Changes\n")
	u.write("project/dates.py", "def month(date):\n    return int(date.split(\"-\")[2])\n")
	u.write("project/test_book.py", "import glob, importlib, unittest\n\nclass Book(unittest.TestCase):\n    def test_modules_load(self):\n"+
		"        for name in glob.glob(\"*.py\"):\n            importlib.import_module(name[:-3])\n")
	u.commitAll()
	rig.Script(func(prompt string) peertest.Turn {
		switch {
		case strings.Contains(prompt, "Resolve the conflicts in CHANGES.md"):
			return peertest.Turn{Run: `sed -i '/^[<=>]\{7\}/d' CHANGES.md`, Say: "I kept both lines."}
		case strings.Contains(prompt, "cannot import name 'months'"):
			return peertest.Turn{Run: `sed -i 's/months/month/' export.py`, Say: "The import had a typo."}
		case strings.Contains(prompt, "add the export"):
			return peertest.Turn{Say: "I added the export.", Run: `printf 'import csv\nfrom dates import months\n\n\ndef export(rows, out):\n    """Write each row with its month."""\n` +
				`    writer = csv.writer(out)\n    for date, amount in rows:\n        writer.writerow([months(date), amount])\n' > export.py; echo '- Export rows as CSV.' >> CHANGES.md`}
		case strings.Contains(prompt, "fix the date bug"):
			return peertest.Turn{Run: `sed -i 's/\[2\]/[1]/' dates.py; echo '- A date has its right month.' >> CHANGES.md`, Say: "It read the day for the month."}
		}
		return peertest.Turn{Say: "I do not see a task."}
	})
	return u
}

// AGENTZERO_TEST_MODERATOR may hold the flags of a real model, to take the scripted one's place.
func TestTwoRealCLIsBuildTogether(t *testing.T) {
	t.Parallel()
	u := teamProject(t)
	flags := strings.Fields(os.Getenv("AGENTZERO_TEST_MODERATOR"))
	if len(flags) == 0 {
		flags = u.model(script.InOrder(script.Say(`{"name": "claude"}`), script.Say(`{"name": "codex"}`))).Flags()
	}
	u.write("az/config.toml", "[agent]\ncalls = 'grammar'\n")
	u.engine(flags...)
	asking := u.start("ask", "--json", teamGoal)
	ended := make(chan struct{})
	go func() {
		_ = asking.cmd.Wait()
		close(ended)
	}()
	var diffs []string
	for over := false; !over; {
		var waiting control.Approval
		if json.Unmarshal(u.start("approvals", "--json").exits(0).out.Bytes(), &waiting) == nil {
			if waiting.Diff != "" {
				diffs = append(diffs, waiting.Diff)
			}
			u.start("approve", fmt.Sprint(waiting.Approval)).exits(0)
		}
		select {
		case <-ended:
			over = true
		case <-time.After(200 * time.Millisecond):
		}
	}
	t.Log(asking.answer())
	contains(t, asking.answer(), "`Claude1`: merged into `main`", "`Codex1`: merged into `main`", "`make test` passes")
	equal(t, "model calls", len(asking.events(event.Model)), 2)
	equal(t, "diffs to approve", len(diffs), 2)
	contains(t, u.sh(u.dir, "make -s test 2>&1; cat export.py dates.py CHANGES.md"), "OK", "import month\n", "[1]", "Export rows", "right month")
	equal(t, "status", u.sh(u.dir, "git status --porcelain"), "")
}
