package driver

import (
	"flag"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"agentzero/bridge/job"
	"agentzero/bridge/pty"
	"agentzero/bridge/roster"
	"agentzero/bridge/screen"
	"agentzero/bridge/shell"
	"agentzero/bridge/testkit"
)

var rewrite = flag.Bool("rewrite", false, "write the transcripts' output anew, to be reviewed as a diff")

func TestTranscripts(t *testing.T) {
	testkit.Transcripts(t, *rewrite, func(t *testing.T) (*strings.Builder, func(string)) {
		p := &player{T: t}
		return &p.out, p.play
	})
}

// player is a real screen, and a kernel that says what the transcript last set.
type player struct {
	*testing.T
	out     strings.Builder
	machine *Machine
	now     time.Time
	since   time.Time // the start of a wait
	state   roster.State
	jobs    job.ID
	screen  *screen.Screen
	capture *screen.Capture
	kernel  string
}

func (p *player) says(word string) bool { return strings.Contains(p.kernel, word) }

func (p *player) Name() string                { return "a" }
func (p *player) Screen() *screen.Screen      { return p.screen }
func (p *player) Output() string              { return p.capture.Text() }
func (p *player) Program() ([]string, string) { return strings.Fields(p.kernel)[:1], "" }
func (p *player) IsPeer(argv []string) bool   { return argv[0] == "claude" }
func (p *player) Line() pty.Line              { return pty.Line{Cooked: !p.says("raw"), Secret: p.says("secret")} }

func (p *player) Front() int {
	if p.says("shell") {
		return 1
	}
	return 2
}

func (p *player) Reading() (pty.Reading, bool) {
	switch {
	case p.says("reads"):
		return pty.IsReading, true
	case p.says("relays"):
		return pty.MaybeReading, false
	}
	return pty.NotReading, false
}

func (p *player) play(input string) {
	input, far := strings.CutPrefix(input, "far ") // its marks are those of the shell over ssh
	host := map[bool]string{true: "far"}[far]
	verb, rest, _ := strings.Cut(input, " ")
	text, err := strconv.Unquote(strings.ReplaceAll(rest, `\e`, `\x1b`))
	if err != nil {
		text = rest
	}
	status, _ := strconv.Atoi(rest)
	mark := func(kind shell.MarkKind) {
		p.step(Marked{shell.Mark{Kind: kind, Status: status, Host: host, Shell: "bash"}, &shell.Facts{Status: status}})
	}
	switch verb {
	case "start": // a shell by its name, or one with no integration
		p.now, p.screen, p.kernel, p.state, p.jobs = time.Unix(1, 0), screen.New(40, 10, 0), "shell", "", 0
		p.machine = New(p, rest)
	case "kernel": // the program in front, and what it does
		p.kernel = rest
	case "prompt": // all that our shell does for one
		mark(shell.Prompt)
		if p.kernel = "shell raw reads"; far {
			p.kernel = "ssh raw relays"
		}
		p.print("$ ")
		host = ""
		mark(shell.Editing)
	case "fetches":
		mark(shell.Fetching)
	case "began":
		p.kernel = rest
		mark(shell.Began)
	case "running":
		p.kernel = rest
		mark(shell.Running)
	case "ended":
		mark(shell.Ended)
	case "refused":
		mark(shell.Refused)
	case "send", "background":
		p.jobs++
		p.step(Ordered{Job: p.jobs, Text: text, Background: verb == "background", KeepShell: true})
	case "checked": // a command that was judged for our own shell
		p.jobs++
		p.step(Ordered{Job: p.jobs, Text: text, OwnPrompt: true})
	case "cancel":
		p.step(Cancelled(p.jobs))
	case "prints":
		p.print(text)
	case "user":
		p.step(Typed(text))
	case "tool":
		p.step(Pressed(text))
	case "report":
		p.step(Reported(text))
	case "done":
		p.step(Done(text))
	case "exits":
		p.step(Exited{&status, "It exited."})
	case "wait":
		p.wait(rest)
	case "alarm?":
		p.say("alarm set: %v", !p.machine.Deadline().IsZero())
	default:
		p.Fatalf("unknown input %q", input)
	}
}

func (p *player) wait(length string) {
	d, err := time.ParseDuration(length)
	if err != nil {
		p.Fatal(err)
	}
	p.since = p.now
	end := p.now.Add(d)
	for due := p.machine.Deadline(); !due.IsZero() && !due.After(end); due = p.machine.Deadline() {
		if due.After(p.now) {
			p.now = due
		}
		p.step(Alarm{})
	}
	p.now, p.since = end, time.Time{}
}

func (p *player) print(text string) {
	for rest := []byte(strings.ReplaceAll(text, "\n", "\r\n")); len(rest) > 0; {
		n, ev := p.screen.Feed(rest)
		if rest = rest[n:]; ev.Kind == screen.Reply {
			p.step(Replied(ev.Data))
		}
	}
	p.step(Printed{})
}

func (p *player) say(format string, args ...any) {
	if !p.since.IsZero() {
		format = p.now.Sub(p.since).String() + ": " + format
	}
	fmt.Fprintf(&p.out, "    "+format+"\n", args...)
}

func (p *player) step(msg Message) {
	for _, effect := range p.machine.Step(p.now, msg) {
		p.do(effect)
	}
	info := roster.Tab{State: p.state}
	if p.machine.Describe(&info); info.State != p.state {
		p.state = info.State
		p.say("(%s)", p.state)
	}
}

func (p *player) do(effect Effect) {
	switch e := effect.(type) {
	case Refuse:
		p.say("refuse: %v", e.Err)
	case Write:
		p.say("write %q", e)
	case Reply:
		p.say("reply %q", e)
	case Offer:
		p.say("offer %s", e.Command)
	case Deliver:
		p.say("deliver")
	case Withdraw:
		p.say("withdraw")
	case Begin:
		if e.Command != "" {
			p.screen.Feed([]byte(e.Command + "\r\n"))
		}
		p.capture = p.screen.Capture(job.MaxOutput)
	case Signal:
		words := []string{e.Kind.String(), string(e.Source)}
		if e.ExitCode != nil {
			words = append(words, strconv.Itoa(*e.ExitCode))
		}
		if e.ForUser {
			words = append(words, "for the user")
		}
		p.say("JOB %d %s %q", e.Job, strings.Join(strings.Fields(strings.Join(words, " ")), " "), e.Summary)
	case Restore:
		if p.screen.Modes() != screen.Modes(e) {
			p.say("restore the modes")
		}
		p.screen.Restore(screen.Modes(e))
	case HandOver:
		p.say("hand over to %s", e[0])
	case TakeBack:
		p.say("take back")
	case Restart:
		p.say("restart")
	}
}
