package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"agentzero/agent/event"
	"agentzero/agent/tools"
	"agentzero/app/e2e/script"
	"agentzero/assets/peers"
	"agentzero/bridge/testkit"
)

func promptPeer(tab, text string) script.Call {
	return script.Tool(tools.StageSend, tools.Args{Tab: tab, Text: text})
}

// thinking starts a run whose model thinks until release is called, and returns the environment of its tab A.
func (u *user) thinking() (run *outcome, tabEnv []string, release func()) {
	released := make(chan struct{})
	model := u.model(func(r script.Request) script.Reply {
		if r.N == 0 {
			return script.Do(script.Send("A", "env | grep ^AGENTZERO_"))
		}
		if r.N == 1 {
			<-released
			return script.Say("too early")
		}
		return script.Say("heard: " + r.News())
	})
	run = u.run(model, "go", "--tab", "A", "--tab", "B")
	<-model.Arrived
	for line := range strings.Lines((<-model.Arrived).News()) {
		if strings.HasPrefix(line, "AGENTZERO_") {
			tabEnv = append(tabEnv, strings.TrimSpace(line))
		}
	}
	return run, tabEnv, func() { close(released) }
}

func (u *user) inTab(env []string, args ...string) *outcome {
	o := u.command(args...)
	o.cmd.Env = slices.Concat(u.env, env)
	return o
}

func (o *outcome) messages() (said string) {
	for _, e := range o.events(event.Message) {
		said += e.Tab + ": " + e.Text + "\n"
	}
	return said
}

func TestThreeDonesDuringThinkingReachTheNextCallInOrder(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	run, env, release := u.thinking()
	u.inTab(env, "bot-chat", "DONE(B,", "first)").start().exits(0)
	u.start("bot-chat", "-From", "b", "done(second)").exits(0)
	u.start("bot-chat", "DONE(A, third)").exits(0)
	release()
	answer := run.exits(0).answer()
	equal(t, "cards", run.messages(), "A: first\nB: second\nA: third\n")
	if a, b, c := strings.Index(answer, "first"), strings.Index(answer, "second"), strings.Index(answer, "third"); a < 0 || b < a || c < b {
		t.Errorf("the model was told: %s", answer)
	}
}

func TestBotChatTakesAnyTextAndRefusesBadInput(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	contains(t, u.start("bot-chat", "DONE(A, x)").exits(1).err.String(), "not running")
	run, env, release := u.thinking()
	piped := func(text string) *outcome {
		o := u.inTab(env, "bot-chat", "-")
		o.cmd.Stdin = strings.NewReader(text)
		return o.start()
	}
	u.start("bot-chat", "--from=B", "-5 degrees", "--verbose", "-h").exits(0)
	u.start("bot-chat", "flag", "--from", "B", "between").exits(0)
	u.start("bot-chat", "-from:B", "--", "--from", "is text").exits(0)
	u.inTab(env, "bot-chat", "--version").start().exits(0)
	piped("\ufeff한글\r\n").exits(0)

	contains(t, u.start("bot-chat", "--help").exits(0).out.String(), "--from TAB")
	contains(t, u.inTab(env, "bot-chat").start().exits(2).err.String(), "no text")
	contains(t, u.inTab(env, "bot-chat", " ", "").start().exits(2).err.String(), "no text")
	contains(t, u.start("bot-chat", "hello", "--from").exits(2).err.String(), "needs a tab")
	contains(t, u.start("bot-chat", "hello").exits(1).err.String(), "--from TAB")
	contains(t, u.start("bot-chat", "hello", "--from", "C").exits(1).err.String(), "the tabs are A, B")
	contains(t, piped(strings.Repeat("x", 1<<20+1)).exits(1).err.String(), "over 1 MB")
	release()
	equal(t, "cards", run.exits(0).messages(), "B: -5 degrees --verbose -h\nB: flag between\nB: --from is text\nA: --version\nA: 한글\n")
	contains(t, u.inTab(env, "bot-chat", "late").start().exits(1).err.String(), "not running")
}

func TestBotChatForPowerShell(t *testing.T) {
	t.Parallel()
	pwsh := testkit.Program(t, "pwsh")
	u := newUser(t)
	run, env, release := u.thinking()
	u.write("bot-chat.ps1", string(peers.BotChatScript))
	for line, vars := range map[string][]string{
		`'DONE(A, "quoted" and 한글)'`: env,
		`-From B 'DONE(by name)'`:    {"AGENTZERO_EXE=" + testkit.Binary(t)},
	} {
		cmd := exec.CommandContext(t.Context(), pwsh, "-NoProfile", "-Command", "& "+filepath.Join(u.home, "bot-chat.ps1")+" "+line)
		cmd.Env = slices.Concat(os.Environ(), u.env, vars)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", line, err, out)
		}
	}
	release()
	contains(t, run.exits(0).messages(), "A: \"quoted\" and 한글\n", "B: by name\n")
}

func TestTheMCPToolReports(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	run, env, release := u.thinking()
	server := u.inTab(env, "mcp").cmd
	server.Stdout = nil
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(ctx, &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for message, refused := range map[string]bool{"DONE(A, by MCP)": false, " ": true} {
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "bot_chat", Arguments: map[string]string{"message": message}})
		if err != nil || result.IsError != refused {
			t.Errorf("%q: got %+v, %v", message, result, err)
		}
	}
	if err := session.Close(); err != nil {
		t.Errorf("the server ended with %v", err)
	}
	release()
	equal(t, "cards", run.exits(0).messages(), "A: by MCP\n")
}

func TestSkillInstallKeepsAnEditedSkill(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.start("skill", "install").exits(0)
	u.start("skill", "install").exits(0)
	u.write("project/.agents/skills/agent-zero/SKILL.md", "mine")
	contains(t, u.start("skill", "install").exits(1).err.String(), "--force")
	u.start("skill", "install", "--force").exits(0)
	u.start("skill", "install", "--user").exits(0)
	skill := u.start("skill", "show").exits(0).out.String()
	contains(t, skill, "name: agent-zero")
	for _, dir := range []string{"project/.claude", "project/.agents", ".claude", ".agents"} {
		text, _ := os.ReadFile(filepath.Join(u.home, dir, "skills/agent-zero/SKILL.md"))
		equal(t, dir, string(text), skill)
	}
}

func TestTheModelIsToldOfABlockedPeer(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	model := u.model(thenEcho(script.Do(promptPeer("A", "status?"))))
	run := u.run(model, "go", "--tab", `A=printf 'Do you want to proceed?\n1. Yes\n'; stty raw; head -c 1 > typed`).exits(0)
	contains(t, run.answer(), "only the user")
	if typed, _ := os.ReadFile(filepath.Join(u.dir, "typed")); len(typed) > 0 {
		t.Errorf("%q was typed into the dialog", typed)
	}
}

// BenchmarkPeerWakeUp compares the time from a peer's status change to the next
// model request with that from a shell job's end, on the real program with its
// journal on. Both take the time with a bash builtin, and they take turns.
func BenchmarkPeerWakeUp(b *testing.B) {
	u := newUser(b)
	u.write("az/peers/generic.toml", `enter_delay = "1ms"`)
	u.write("project/peer", `status() { printf '\e]7501;state=%s\a' $1; }
while status "done" && printf '> ' && read -r line; do status working; echo the answer; `+stamp+`; done`)
	next, asked := make(chan script.Reply), make(chan time.Time)
	model := u.model(func(r script.Request) script.Reply {
		asked <- r.At
		return <-next
	})
	run := u.run(model, "go", "--max-rounds", "1000", "--tab", "shell", "--tab", "P=bash peer")
	<-asked
	measure := func(call script.Call) time.Duration {
		next <- script.Do(call)
		woke := <-asked
		var seconds, micros int64
		text, _ := os.ReadFile(filepath.Join(u.dir, "ended"))
		if _, err := fmt.Sscanf(string(text), "%d.%d", &seconds, &micros); err != nil || os.Remove(filepath.Join(u.dir, "ended")) != nil {
			b.Fatalf("the job did not run: %v", err)
		}
		return woke.Sub(time.Unix(seconds, micros*1000))
	}
	var peer, shell []time.Duration
	for b.Loop() {
		peer = append(peer, measure(promptPeer("P", fmt.Sprint("question ", len(peer)))))
		shell = append(shell, measure(script.Send("shell", fmt.Sprintf("echo the answer %d; %s", len(shell), stamp))))
	}
	next <- script.Say("fine")
	run.exits(0)

	slices.Sort(peer)
	slices.Sort(shell)
	b.ReportMetric(0, "ns/op")
	for name, percent := range map[string]int{"median": 50, "p99": 99} {
		ours, theirs := peer[len(peer)*percent/100].Seconds(), shell[len(shell)*percent/100].Seconds()
		b.ReportMetric(ours*1000, "peer-"+name+"-ms")
		b.ReportMetric(theirs*1000, "shell-"+name+"-ms")
		b.ReportMetric(ours/theirs, name+"-x-shell")
	}
}
