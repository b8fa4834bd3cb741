package agent

import (
	"errors"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"agentzero/agent/event"
	"agentzero/agent/llm"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestApprovalAfterCancelTypesNothing(t *testing.T) {
	r := newRig(t, "safe")
	r.willRun("touch x")
	r.must(r.bot.Submit("go"))
	pending := r.next(event.Approval)
	r.bot.Cancel()
	r.bot.Decide(pending.Approval, Answer{Run: true})
	if e := r.next(event.Approval); e.Decision != event.Deny {
		t.Errorf("the card was left as %s", e.Decision)
	}
	r.ends(event.Cancelled)
	if r.made("x") {
		t.Error("the command ran")
	}
}

func TestNothingIsTypedUnrecorded(t *testing.T) {
	r := newRig(t, "all")
	r.syncErr = errors.New("the disk is full")
	r.willRun("touch x")
	r.willSay("It cannot run.")
	r.must(r.bot.Submit("go"))
	if e := r.next(event.Tool); !strings.Contains(e.Refused, "the disk is full") {
		t.Errorf("the call gave %+v", e)
	}
	r.ends(event.Stopped)
	r.locked(func() { r.syncErr = nil })
	if r.made("x") {
		t.Error("the command ran")
	}
}

func TestPanicEndsOnlyTheRun(t *testing.T) {
	r := newRig(t, "all")
	r.replies <- func() llm.Reply { panic("a fault") }
	r.must(r.bot.Submit("go"))
	if e := r.next(event.Error); !strings.Contains(e.Text, "a fault") {
		t.Errorf("the card says %q", e.Text)
	}
	r.ends(event.Failed)
	r.made("")
}

func TestSecretsDoNotReachARemoteModel(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B2", 9)
	for _, remote := range []bool{false, true} {
		r := newRig(t, "all")
		r.remote = remote
		r.willRun("echo " + token)
		r.willSay("fine")
		r.must(r.bot.Submit("use " + token))
		r.ends(event.Complete)
		<-r.asked
		count := 0
		for _, m := range (<-r.asked).Messages {
			count += strings.Count(m.Text, token[:12])
			for _, call := range m.Calls {
				count += strings.Count(string(call.Args), token[:12])
			}
		}
		if (count == 0) != remote {
			t.Errorf("remote is %v, and the token was sent %d times", remote, count)
		}
	}
}

func TestWarmUpSendsThePrefixOnce(t *testing.T) {
	r := newRig(t, "all")
	r.bot.As(r.bot.bots.host).Warm()
	r.bot.As(r.bot.bots.host).Warm()
	warm := <-r.asked
	r.willSay("")
	r.willSay("fine")
	r.willSay("fine")
	r.must(r.bot.Submit("go"))
	first := <-r.asked
	if warm.MaxTokens != 1 || first.MaxTokens == 1 || warm.Messages[0].Text != first.Messages[0].Text || len(warm.Tools) != len(first.Tools) {
		t.Errorf("the warm-up was %+v, and the first request %+v", warm, first)
	}
}

func TestGoalLimits(t *testing.T) {
	r := newRig(t, "all")
	for _, goal := range []string{" \n", strings.Repeat("a", maxGoal+1)} {
		if r.bot.Submit(goal) == nil {
			t.Errorf("a goal of %d bytes was taken", len(goal))
		}
	}
}

func TestAScriptsSendIsRecordedFirst(t *testing.T) {
	r := newRig(t, "all")
	r.syncErr = errors.New("the disk is full")
	if _, err := r.bot.Send(r.tab, "touch x"); err == nil || !strings.Contains(err.Error(), "the disk is full") {
		t.Errorf("the send gave %v", err)
	}
	r.locked(func() { r.syncErr = nil })
	if r.made("x") {
		t.Error("the command ran")
	}
}

func TestAReplyThatLoopsIsCutShort(t *testing.T) {
	r := newRig(t, "all")
	r.babble = "again "
	r.run("go")
	r.hears("repeated itself")
}
