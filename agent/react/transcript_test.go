package react

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"agentzero/agent/event"
	"agentzero/agent/ledger"
	"agentzero/agent/llm"
	"agentzero/agent/prompt"
	"agentzero/agent/tools"
	"agentzero/bridge/job"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
	"agentzero/bridge/testkit"
)

var rewrite = flag.Bool("rewrite", false, "write the transcripts' output anew, to be reviewed as a diff")

func TestTranscripts(t *testing.T) {
	testkit.Transcripts(t, *rewrite, func(t *testing.T) (*strings.Builder, func(string)) {
		p := &player{}
		p.driver = newDriver(p.print)
		return &p.out, func(input string) { p.play(t, input) }
	})
}

type player struct {
	*driver
	out   strings.Builder
	heard int // turns of the history that have been printed
	runs  int
}

func (p *player) play(t *testing.T, input string) {
	verb, rest, _ := strings.Cut(input, " ")
	first, text, _ := strings.Cut(rest, " ")
	number, _ := strconv.Atoi(first)
	id := job.ID(number)
	switch verb {
	case "rounds":
		p.limits.MaxRounds = number
	case "no-react":
		p.limits.NoReAct = true
	case "unattended":
		p.limits.Unattended = true
	case "user", "retry":
		p.runs++
		p.send(StartReAct{Run: fmt.Sprint("run", p.runs), Text: rest, Limits: p.limits, Retry: verb == "retry"})
	case "answer":
		p.say(rest)
	case "provider-fails":
		p.reply(Reply{Err: errors.New(rest)})
	case "calls":
		var calls []tools.Call
		for call := range strings.SplitSeq(rest, " ; ") {
			name, args, _ := strings.Cut(call, " ")
			calls = append(calls, tools.Offer{Peers: true}.Parse(llm.Call{Name: name, Args: []byte(args)}, nil))
		}
		p.reply(Reply{Said: prompt.Said{Calls: calls}})
	case "announced":
		p.announce()
	case "sent":
		p.announce()
		p.succeed("Sent.")
	case "returns":
		p.succeed(rest)
	case "refused":
		p.refuse(errors.New(rest))
	case "denied":
		p.refuse(ErrDenied)
	case "barred":
		p.refuse(BarredError{errors.New(rest)})
	case "changing":
		p.changes = ledger.Changes{Files: strings.Fields(rest), Text: "Changed: " + rest + "."}
	case "exit0", "exit1", "exit143":
		code, _ := strconv.Atoi(verb[4:])
		p.signal(job.Signal{Job: id, Source: job.SourceShell, ExitCode: &code, Failed: code != 0, Summary: text, Duration: time.Second})
	case "done", "turn", "quiet", "exit":
		p.signal(job.Signal{Job: id, Source: job.Source(verb), Summary: text, Failed: verb == "exit"})
	case "stray":
		p.signal(job.Signal{Kind: job.StrayDone, Tab: first, Summary: text})
	case "asks", "dialog":
		p.signal(job.Signal{Kind: job.Blocked, Job: id, Summary: text, ForUser: verb == "dialog"})
	case "settled":
		p.signal(job.Signal{Kind: job.Settled, Job: id, Summary: text})
	case "timeout":
		p.timeout(rest)
	case "skip":
		p.send(CompletionSignal{Cause: Skip})
	case "skip-background":
		p.send(CompletionSignal{Cause: SkipBackground})
	case "cancel":
		p.send(CancelReAct{Limit: phrase.Plain(rest)})
	default:
		t.Fatalf("unknown input %q", input)
	}
}

func (p *player) line(words ...string) {
	fmt.Fprintf(&p.out, "    %s\n", strings.Join(strings.Fields(strings.Join(words, " ")), " "))
}

func (p *player) print(effect Effect) {
	switch e := effect.(type) {
	case Ask:
		for _, turn := range e.History[p.heard:] {
			if turn.Kind != prompt.Reply {
				p.line("model hears:", said(turn))
			}
		}
		p.heard = len(e.History)
		p.line("ASK")
	case Act:
		p.line("ACT", string(e.Call.Name), string(e.Call.JSON))
		for _, heard := range e.Prompts {
			p.line(heard.Tab, "hears:", heard.Text)
		}
	case Arm:
		p.line("ARM", e.Patience.String())
	case Abort:
		p.line("ABORT")
	case Emit:
		switch {
		case e.Type == event.Phased:
			p.line("phase", string(e.Phase), strconv.Itoa(e.Round))
		case e.Type == event.Job:
			p.line("job", fmt.Sprint(e.Job), string(e.State), e.Source, "of", cmp.Or(e.Run, "no run"))
		case e.Type == event.End:
			p.line("end", e.Run, string(e.Status), strings.Trim(fmt.Sprint(e.Awaited), "[]"))
		case e.Type != event.Tool || e.Refused != "":
			p.line(string(e.Type), e.Name, e.Tab, e.Text, e.Refused, strings.Join(e.Files, " "))
			if e.Unverified != "" {
				p.line("unverified:", e.Unverified)
			}
		}
	}
}

func TestDeadline(t *testing.T) {
	start := time.Unix(1000, 0)
	at := func(seconds int) time.Time { return start.Add(time.Duration(seconds) * time.Second) }
	for name, c := range map[string]struct {
		tab        roster.Tab
		unattended bool
		now, want  int
	}{
		"silence":                    {roster.Tab{LastOutput: at(-5)}, false, 30, 30},
		"output puts it off":         {roster.Tab{LastOutput: at(29)}, false, 30, 59},
		"by five minutes at most":    {roster.Tab{LastOutput: at(329)}, false, 330, 330},
		"a working peer, no limit":   {roster.Tab{Peer: true, State: roster.Working}, false, 9000, 9030},
		"a working shell is no peer": {roster.Tab{State: roster.Working}, false, 30, 30},
		"a question to the user":     {roster.Tab{ForUser: true}, false, 9000, 9030},
		"with nobody to answer it":   {roster.Tab{ForUser: true}, true, 30, 30},
	} {
		got, _ := Arm{Patience: 30 * time.Second}.Deadline(start, at(c.now), []roster.Tab{c.tab}, c.unattended)
		if !got.Equal(at(c.want)) {
			t.Errorf("%s: times out after %s, want %d s", name, got.Sub(start), c.want)
		}
	}
}
