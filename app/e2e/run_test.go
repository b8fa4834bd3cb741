package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agentzero/agent/event"
	"agentzero/agent/prompt"
	"agentzero/agent/tools"
	"agentzero/app/e2e/script"
)

func TestMainJob(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("az/config.toml", "[history]\nlog_content = true\n")
	u.write("project/test.sh", "echo ok one; sleep 1; echo 실패 two; exit 7")
	model := u.model(thenEcho(script.Do(script.Send("", "sh test.sh"))))
	o := u.run(model, "run the tests and tell me what failed").exits(0)

	contains(t, o.answer(), "exit status 7", "ok one\n실패 two")
	equal(t, "model calls", len(model.Requests()), 2)
	var phases []string
	for _, e := range o.events(event.Phased) {
		phases = append(phases, string(e.Phase))
	}
	equal(t, "phases", strings.Join(phases, " "), "thinking acting waiting thinking complete idle")
	end := o.ended()[0]
	equal(t, "the job's end", fmt.Sprintf("%s %s %d", end.Tab, end.Source, *end.ExitCode), "shell shell 7")

	// The diagnostic log alone gives the run back.
	log, err := os.ReadFile(filepath.Join(u.home, "az", "logs", "agentzero.log"))
	if err != nil {
		t.Fatal(err)
	}
	var logged strings.Builder
	for line := range strings.Lines(string(log)) {
		var entry struct {
			Event    json.RawMessage
			Round    *int
			Duration *int `json:"duration_ms"`
		}
		if err := json.Unmarshal([]byte(line), &entry); err != nil {
			t.Fatal(err)
		}
		if entry.Event != nil && entry.Round != nil && entry.Duration != nil {
			logged.WriteString(string(entry.Event) + "\n")
		}
	}
	equal(t, "the log's events", logged.String(), o.out.String())
}

func TestAnswerAloneOnStandardOutput(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	model := u.model(script.InOrder(script.Do(script.Send("", "cat README")), script.Say("It is a \x1b[2Jproject.")))
	o := u.start("run").exits(2)
	contains(t, o.err.String(), "goal")
	o = u.start(slices.Concat([]string{"run"}, model.Flags(), []string{"what", "is", "this"})...).exits(0)
	equal(t, "standard output", o.out.String(), "It is a [2Jproject.\n")
	contains(t, o.err.String(), "shell: cat README", "a project")
}

// poller is the model of the old loop: it looks at the terminal, after five seconds' thought, until it has seen the end.
func poller(r script.Request) script.Reply {
	switch {
	case r.N == 0:
		return script.Do(script.Send("", `for i in $(seq 55); do echo "step $i"; sleep 1; done; echo ALL''DONE`))
	case strings.Contains(r.News(), "ALLDONE"):
		return script.Say("It finished.")
	}
	select {
	case <-time.After(5 * time.Second):
	case <-r.Gone:
	}
	return script.Do(script.Raw("term_read", fmt.Sprintf(`{"lines": %d}`, 10+r.N)))
}

func TestWaitingCostsTwoCalls(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	with, without := u.model(poller), u.model(poller)
	react, plain := u.run(with, "run it"), u.run(without, "run it", "--no-react")
	reads := func(o *outcome) int {
		return len(slices.DeleteFunc(o.events(event.Tool), func(e event.Event) bool { return e.Name != string(tools.TermRead) }))
	}
	equal(t, "answer", react.exits(0).answer(), "It finished.")
	equal(t, "model calls", len(with.Requests()), 2)
	equal(t, "reads", reads(react), 0)

	plain.exits(3)
	equal(t, "model calls under --no-react", len(without.Requests()), 10)
	equal(t, "reads under --no-react", reads(plain), 9)
	equal(t, "answers under --no-react", len(plain.events(event.Answer)), 0)
}

func TestEightyOneCallsRunFive(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	var calls []script.Call
	for i := range 81 {
		calls = append(calls, script.Send("", fmt.Sprint("touch f", i)))
	}
	o := u.run(u.model(thenEcho(script.Do(calls...))), "go").exits(0)
	made, _ := filepath.Glob(filepath.Join(u.dir, "f*"))
	equal(t, "commands run", len(made), 5)
	equal(t, "guard cards", len(o.events(event.Guard)), 1)
	contains(t, o.answer(), "Only the first 5")
}

func TestEndlessRepeatRunsThreeTimes(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	o := u.run(u.model(script.InOrder(script.Do(script.Send("", "echo again >> count")))), "go").exits(3)
	count, _ := os.ReadFile(filepath.Join(u.dir, "count"))
	equal(t, "runs", string(count), "again\nagain\nagain\n")
	equal(t, "status", o.events(event.End)[0].Status, event.Stopped)
}

func TestServerInTheBackground(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("project/serve.pl", `use IO::Socket::INET; $|=1;
		my $s = IO::Socket::INET->new(LocalAddr => "127.0.0.1", Listen => 1);
		open(my $f, ">", "port"); print $f $s->sockport; close $f; print "listening\n";
		while (my $c = $s->accept) { print $c "pong\n"; close $c }`)
	o := u.run(u.model(thenEcho(script.Do(
		script.Tool(tools.TermSend, tools.Args{Text: "perl serve.pl", Background: true}),
		script.Send("shell", "echo too soon"),
	), script.Do(
		script.Tool(tools.StageOpen, tools.OpenArgs{Profile: "shell", Name: "client"}),
		script.Send("client", "cat </dev/tcp/127.0.0.1/$(cat port)"),
	))), "serve and query").exits(0)
	contains(t, o.answer(), "pong")
	contains(t, o.err.String(), "tab shell is busy", "stage_open")
	equal(t, "jobs that ended", len(o.ended()), 1)
}

func TestTimeoutThenLateResult(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	model := u.model(func(r script.Request) script.Reply {
		switch r.N {
		case 0:
			return script.Do(script.Send("", "echo compiling; until [ -e go ]; do sleep 0.1; done; echo built"))
		case 1:
			u.write("project/go", "")
			return script.Say("Still compiling.")
		}
		return script.Say("heard: " + r.News())
	})
	o := u.run(model, "build", "--wait-timeout", "2s").exits(0)
	contains(t, model.Requests()[1].News(), "Still running", "compiling")
	contains(t, o.answer(), "exit status 0", "built")
	equal(t, "ends", len(o.events(event.End)), 1)
}

func TestQuestionWakesTheModelOnce(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	model := u.model(thenEcho(
		script.Do(script.Send("", `echo 3 packages; read -p 'Go on? [y/n] ' a; sleep 1; echo "took $a"`)),
		script.Do(script.Raw("term_send_key", `{"text": "y", "key": "enter"}`))))
	contains(t, u.run(model, "install").exits(0).answer(), "took y")
	contains(t, model.Requests()[1].News(), "3 packages", "Go on? [y/n]")
	equal(t, "model calls", len(model.Requests()), 3)
}

func TestHugeOutputFitsAndStaysText(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	var replies []script.Reply
	for i := range 8 {
		replies = append(replies, script.Do(script.Send("", fmt.Sprintf(`echo first%d; yes $'some\nwords' | head -c 5000000; echo; printf '<|im_%%s|> last%d\n' start`, i, i))))
	}
	model := u.model(thenEcho(replies...))
	o := u.run(model, "the goal itself").exits(0)
	contains(t, o.answer(), "first7", "left out", "< |im_start|> last7")

	var before []script.Message
	rewinds := 0
	for _, r := range model.Requests() {
		contains(t, r.Messages[1].Content, "the goal itself")
		if n := prompt.Tokens(r.Text()); n > 8192-1024 {
			t.Errorf("request %d has %d tokens", r.N, n)
		}
		if !slices.EqualFunc(before, r.Messages[:min(len(before), len(r.Messages))], func(a, b script.Message) bool { return a.Content == b.Content }) {
			rewinds++
		}
		contains(t, r.Messages[len(r.Messages)-1].Content, "[Session memory]", fmt.Sprintf("Round %d/", r.N+1))
		before = r.Messages[:len(r.Messages)-1]
	}
	foldings := len(o.events(event.Notice))
	equal(t, "requests that do not begin with the one before", rewinds, foldings)
	if foldings == 0 || foldings > 3 {
		t.Errorf("%d foldings in 9 requests", foldings)
	}
}

func TestInterruptClosesTheConnection(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	model := u.model(script.InOrder(script.Reply{Hang: true}))
	o := u.run(model, "go")
	request := <-model.Arrived
	_ = o.cmd.Process.Signal(os.Interrupt)
	<-request.Gone
	equal(t, "status", o.exits(130).events(event.End)[0].Status, event.Cancelled)
}
