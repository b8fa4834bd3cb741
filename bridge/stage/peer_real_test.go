package stage

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agentzero/bridge/job"
	"agentzero/bridge/peer"
	"agentzero/bridge/peer/peertest"
	"agentzero/bridge/roster"
	"agentzero/bridge/testkit"
)

// cliRig is a real AI CLI on a stage of its own.
type cliRig struct {
	*shellRig
	cli  *peertest.Rig
	name string
	seen int // of the model's prompts
}

const allCLIs = "claude codex gemini opencode"

// eachCLI runs a scenario in Claude Code and Codex, or in those that
// AGENTZERO_TEST_CLIS names, as far as they are among those it applies to.
func eachCLI(t *testing.T, applies string, scenario func(r *cliRig), env ...string) {
	for name := range strings.FieldsSeq(cmp.Or(os.Getenv("AGENTZERO_TEST_CLIS"), "claude codex")) {
		if !strings.Contains(applies, name) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cli := peertest.New(t, name)
			scenario(&cliRig{shellRig: newPeerRig(t, rigOptions{env: env}), cli: cli, name: name})
		})
	}
}

// newPeerRig is a stage whose tabs have the real bot-chat.
func newPeerRig(t *testing.T, o rigOptions) *shellRig {
	exe, adjust := testkit.Binary(t), o.adjust
	o.adjust = func(c *Config) {
		if c.Exe = exe; adjust != nil {
			adjust(c)
		}
	}
	return newStageRig(t, "bash", o)
}

func (r *cliRig) launch() {
	r.tab = r.open(roster.TabSpec{Command: r.cli.Command(r.name), Dir: r.cli.Dir})
}

func (r *shellRig) prompt(text string) {
	r.Helper()
	if err := r.try(r.Context(), job.Order{Kind: job.Prompt, Text: text}); err != nil {
		r.fail("%.80q was refused: %v", text, err)
	}
}

func (r *shellRig) ends(source job.Source, summary string) job.Signal {
	r.Helper()
	s := r.next(job.Ended)
	if s.Source != source || !strings.Contains(s.Summary, summary) {
		r.fail("got %+v, want an end by %s with %q", s, source, summary)
	}
	return s
}

// peek returns the next signal, and leaves it there.
func (r *cliRig) peek() job.Signal {
	for len(r.queue) == 0 {
		select {
		case <-r.stage.Signals().Ready():
			r.queue = r.stage.Signals().Take()
		case <-time.After(patience):
			r.fail("no signal")
		}
	}
	return r.queue[0]
}

// submitted checks that the model has had exactly one more prompt, with the text whole in it.
func (r *cliRig) submitted(text string) peertest.Prompt {
	r.Helper()
	all := r.cli.Prompts()
	if r.seen++; len(all) != r.seen || !strings.Contains(all[r.seen-1].Text, text) {
		r.fail("the model has had %d prompts, want %d, the last with %.200q: %+v", len(all), r.seen, text, all[min(r.seen-1, len(all)):])
	}
	return all[r.seen-1]
}

func (r *cliRig) wantNoFile(name string) {
	r.Helper()
	if _, err := os.Stat(filepath.Join(r.cli.Dir, name)); err == nil {
		r.fail("%s was made", name)
	}
}

func TestRealCLI(t *testing.T) {
	eachCLI(t, allCLIs, func(r *cliRig) {
		r.launch()
		r.promptsEndByDone()
		r.turnsEndWithoutDone()
		r.childrenGetOnlyListedVariables()
		r.anInterruptEndsTheTurn()
		r.aDialogIsLeftToTheUser()
		r.shellModeGetsNoPrompt()
	})
}

func (r *cliRig) promptsEndByDone() {
	p, joined := peer.New(r.name), false
	r.prompt("{{say Do you want to proceed? 1. Yes}} A quoted dialog is no dialog.")
	r.ends(job.SourceTurn, "1. Yes")
	r.submitted("You are the tab " + p.Tab + "1.")
	for i, text := range []string{
		"one line",
		"many lines:\n- first\n\n- second, with 'quotes', $HOME and a backslash \\\n- third\nlast",
		strings.Repeat("0123456789 the quick brown fox jumps over a dog.\n", 105) + "5 KB",
		"이 변경 사항을 검토하고 가장 심각한 문제를 알려 주세요.",
	} {
		summary := fmt.Sprintf("문제 %d, (a), b", i)
		r.prompt(fmt.Sprintf("{{report DONE(%s, %s)}} {{say Answer %d.}} %s", r.tab.Name(), summary, i, text))
		// On a loaded machine, a last message may come too late to join its DONE.
		s := r.ends(job.SourceDone, summary)
		if joined = joined || s.Detail != ""; s.Summary != summary || s.Detail != "" && s.Detail != fmt.Sprintf("Answer %d.", i) {
			r.fail("got %+v", s)
		}
		got := r.submitted(text)
		if greeted := strings.Contains(got.Text, "You are the tab"); greeted || got.Skill != p.SkillAtLaunch {
			r.fail("prompt %d: handshake %v, skill %v", i, greeted, got.Skill)
		}
	}
	if !joined {
		r.fail("no DONE had its last message")
	}
}

func (r *cliRig) turnsEndWithoutDone() {
	// The second waits in the queue. Neither may be read as the CLI's own command.
	r.prompt("!touch bang\n!touch bang {{wait 1s}} {{say I forgot to report.}} !`touch bang` @")
	r.prompt("/quit {{fail}}")
	if s := r.ends(job.SourceTurn, ""); s.Summary != "I forgot to report." || s.Failed {
		r.fail("got %+v", s)
	}
	if s := r.ends(job.SourceTurn, "failed on its API"); !s.Failed || !strings.Contains(s.Summary, "refuses") {
		r.fail("got %+v", s)
	}
	r.submitted("!touch bang")
	r.state(roster.Failed)
	r.wantNoFile("bang")
}

// answer presses a key at a person's pace: the CLIs ignore one that comes just as a dialog appears.
func (r *cliRig) answer(key string) {
	time.Sleep(time.Second)
	r.keys(key)
}

// approve answers a permission dialog as the user, if the CLI shows one.
func (r *cliRig) approve() {
	r.until("blocked or done", func(info roster.Tab) bool { return info.ForUser || info.Job == 0 })
	if r.tab.Info().ForUser {
		r.next(job.Blocked)
		r.answer("\r")
		r.next(job.Resumed)
	}
}

// A variable that names the CLI and that we did not give it must be in the profile's session_env.
func (r *cliRig) childrenGetOnlyListedVariables() {
	r.prompt("{{run touch env.txt && env > env.txt}}")
	r.approve()
	r.ends(job.SourceTurn, "")
	r.submitted("env.txt")
	text, err := os.ReadFile(filepath.Join(r.cli.Dir, "env.txt"))
	if !strings.Contains(string(text), "AGENTZERO_TAB_ID=") {
		r.fail("env.txt holds %q: %v", text, err)
	}
	given := []string{"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "GEMINI_API_KEY", "OPENCODE_CONFIG_CONTENT", "OPENCODE_DISABLE_MODELS_FETCH", "OPENCODE_DISABLE_DEFAULT_PLUGINS"}
	for _, pair := range peer.Scrub(strings.Split(string(text), "\n"), peer.BuiltIn()) {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, strings.ToUpper(r.name)) && !slices.Contains(given, name) {
			r.Errorf("%s would reach the tabs of an app that %s started", name, r.name)
		}
	}
}

func (r *cliRig) anInterruptEndsTheTurn() {
	asked := r.cli.Asked()
	r.prompt("{{wait 10m}}")
	<-asked
	r.tab.Interrupt()
	r.ends(job.SourceTurn, "")
	r.submitted("10m")
	// Claude Code may put the interrupted prompt back in its box, and then the next must not join it.
	if r.tab.Settle(r.Context(), patience); r.name == "claude" && strings.Contains(r.tab.Screen().Tail(4), "<summary>") {
		r.prompt("next")
		r.ends(job.SourceUnsent, "holds earlier text")
		r.press("ctrl+c", "")
	}
}

func (r *cliRig) aDialogIsLeftToTheUser() {
	r.prompt("{{wait 0s}} {{run touch approved}} {{say Made it.}}")
	if s := r.next(job.Blocked); !s.ForUser || s.Job == 0 || !strings.Contains(s.Summary, "touch approved") {
		r.fail("got %+v", s)
	}
	if err := r.try(r.Context(), job.Order{Kind: job.Prompt, Text: "status?"}); err == nil || !strings.Contains(err.Error(), "blocked") {
		r.fail("a prompt into the dialog: got %v", err)
	}
	for _, key := range []string{"enter", "y", "1", "esc"} {
		if r.tab.Press(r.Context(), key, "") == nil {
			r.fail("a tool pressed %s in the dialog", key)
		}
	}
	r.tab.Settle(r.Context(), time.Second)
	r.state(roster.Blocked)
	r.wantNoFile("approved")
	r.answer("\r")
	r.next(job.Resumed)
	r.ends(job.SourceTurn, "Made it.")
	r.submitted("touch approved")
}

// The user has left the CLI in its own shell mode, with nothing in the box.
func (r *cliRig) shellModeGetsNoPrompt() {
	r.tab.Report([]byte("!")) // not as typing, so that only the screen can tell
	time.Sleep(2 * time.Second)
	r.tab.Settle(r.Context(), patience)
	ctx, cancel := context.WithTimeout(r.Context(), 3*time.Second)
	defer cancel()
	if err := r.try(ctx, job.Order{Kind: job.Prompt, Text: "x\ntouch unasked\n"}); err != nil {
		r.fail("%v", err)
	}
	r.ends(job.SourceUnsent, "before it was sent")
	r.wantNoFile("unasked")
}
