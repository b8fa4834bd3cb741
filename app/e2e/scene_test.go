package e2e

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"agentzero/agent/event"
	"agentzero/agent/tools"
	"agentzero/app/e2e/script"
	"agentzero/bridge/peer/peertest"
	"agentzero/bridge/testkit"
)

var (
	reviews = []string{
		"cart.go:41 divides by the item count, so an empty cart panics.",
		"orders.go:88 builds its SQL from the coupon code, which allows injection.",
		"stock.go:27 reads and writes the count without the lock, so it can oversell.",
	}
	votes = []string{
		"Agreed: the injection first, then the race, then the panic.",
		"Agreed. The race is second, since it costs real orders.",
		"Agreed on all three, in that order.",
	}
	peerNumber = regexp.MustCompile(`DONE\(Claude(\d), <summary>\)`)
)

const verdict = "All three agree on the worst problems:\n\n" +
	"1. **SQL injection** by the coupon code, `orders.go:88`\n" +
	"2. **A race** that oversells stock, `stock.go:27`\n" +
	"3. **A panic** on an empty cart, `cart.go:41`"

// reviewers is the model behind the three peers. They take 2, 4 and 6 s to review.
func reviewers(prompt string) peertest.Turn {
	found := peerNumber.FindAllStringSubmatch(prompt, -1)
	n, _ := strconv.Atoi(found[len(found)-1][1])
	turn := peertest.Turn{Wait: time.Duration(2*n) * time.Second, Say: reviews[n-1]}
	if strings.Contains(prompt, "three worst") {
		turn = peertest.Turn{Wait: time.Second, Say: votes[n-1]}
	}
	turn.Report = "DONE(Claude" + strconv.Itoa(n) + ", " + turn.Say + ")"
	return turn
}

// The window, three real Claude Code tabs and a scripted moderator.
// AGENTZERO_TEST_PICTURE names a file for a screenshot of the end.
func TestThreeClaudesReviewAndAgree(t *testing.T) {
	cli, u, display := peertest.New(t, "claude"), newUser(t), "DISPLAY="+testkit.Display(t)
	cli.Script(reviewers)
	u.env = append(u.env, display)
	x := func(program string, args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), testkit.Program(t, program), args...)
		cmd.Env = u.env
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s %q: %v\n%s", program, args, err, out)
		}
		return strings.TrimSpace(string(out))
	}
	names := []string{"Claude1", "Claude2", "Claude3"}
	model := u.model(script.InOrder(
		script.Do(script.Tool(tools.MeetingCreate, tools.Args{Topic: "Review of the diff", Tabs: names}),
			script.Tool(tools.MeetingSay, tools.Args{Text: "Review git diff. What is its worst problem?"})),
		script.Do(script.Tool(tools.MeetingSay, tools.Args{Text: "Agree on the three worst problems."})),
		script.Say(verdict)))
	flags := append(model.Flags(), "--approve", "all", "--dir", cli.Dir)
	for _, name := range names {
		flags = append(flags, "--tab", name+"="+cli.Command("claude"))
	}
	app := u.start(flags...)
	defer func() {
		for _, name := range names {
			if read := u.command("read", name); t.Failed() && read.cmd.Run() == nil {
				t.Logf("%s shows:\n%s", name, read.out.String())
			}
		}
		_ = u.command("quit").cmd.Run() // the window then closes
		_ = app.cmd.Process.Signal(syscall.SIGTERM)
		_ = app.cmd.Wait()
	}()
	window := x("xdotool", "search", "--sync", "--onlyvisible", "--name", "AgentZero")
	x("xdotool", "windowmove", window, "0", "0", "windowsize", "--sync", window, "1920", "1120", "windowfocus", "--sync", window, "key", "ctrl+shift+g")
	for _, name := range names {
		u.start("wait", name, "--timeout", "90s").exits(0)
	}
	x("xdotool", "type", "have each of you review this diff, then agree on the three worst problems\r")
	select {
	case <-model.Arrived:
	case <-time.After(patience):
		t.Fatal("the goal never reached the model")
	}
	u.start("wait", "--timeout", "90s").exits(0)
	if file := os.Getenv("AGENTZERO_TEST_PICTURE"); file != "" {
		time.Sleep(2 * time.Second) // for the last frame
		x("import", "-window", window, file)
	}
	run := regexp.MustCompile(`"id":"([^"]+)"`).FindStringSubmatch(u.start("history", "--json").exits(0).out.String())
	history := u.start("history", "show", run[1], "--json").exits(0)

	requests, jobs := model.Requests(), history.ended()
	equal(t, "model calls: the first, and one wake-up for each round", len(requests), 3)
	equal(t, "jobs", len(jobs), 6)
	equal(t, "prompts", len(cli.Prompts()), 6)
	contains(t, requests[1].News(), reviews...)
	contains(t, requests[2].News(), votes...)
	for _, prompt := range cli.Prompts()[3:] {
		heard := slices.DeleteFunc(slices.Clone(reviews), func(review string) bool { return !strings.Contains(prompt.Text, review) })
		equal(t, "reviews that a peer heard", len(heard), 2)
	}
	var slowest, sum time.Duration
	for _, job := range jobs[:3] {
		equal(t, job.Tab+"'s source", job.Source, "done")
		took := time.Duration(job.MS) * time.Millisecond
		slowest, sum = max(slowest, took), sum+took
	}
	round := requests[1].At.Sub(requests[0].At)
	t.Logf("the round took %v; its slowest peer %v; the three together %v", round, slowest, sum)
	equal(t, "the round is nearer to its slowest peer than to their sum", round-slowest < sum-round, true)
	equal(t, "answer", history.events(event.Answer)[0].Text, verdict)
}
