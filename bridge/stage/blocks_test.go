package stage

import (
	"slices"
	"strings"
	"testing"

	"agentzero/bridge/job"
	"agentzero/bridge/roster"
	"agentzero/bridge/screen"
	"agentzero/bridge/testkit"
)

func TestCommandsAreBlocks(t *testing.T) {
	eachShell(t, func(t *testing.T, program string) {
		r := newShellRig(t, program, rigOptions{})
		r.ready()
		const own, sent = "sh -c 'echo 실패; exit 3'", `printf 'a \033[31mred\033[m word\n'`
		r.keys(own + "\r")
		r.until("failed", func(info roster.Tab) bool { return info.Failure.Status == 3 && info.State == roster.Idle })
		ended := r.run(sent)
		if want := []job.Tint{{From: 2, To: 5, Color: uint32(screen.Indexed(1))}}; !slices.Equal(ended.Colors.Over(ended.Summary), want) {
			r.fail("the colours of %q are %v", ended.Summary, ended.Colors)
		}
		s := r.tab.Screen()
		got := s.Commands()
		if len(got) != 2 || got[0].Text != own || got[0].Status != 3 || got[1].Text != sent || got[1].Status != 0 {
			r.fail("the commands are %+v", got)
		}
		for i, want := range []string{"실패", "a red word"} {
			if output := strings.TrimSpace(s.TextIn(got[i].Output)); output != want {
				r.fail("%s printed %q", got[i].Text, output)
			}
		}
	})
}

func TestTheUsersOwnPagerAsksNothing(t *testing.T) {
	t.Parallel()
	needsKernel(t)
	r := newShellRig(t, "bash", rigOptions{})
	r.ready()
	r.keys("seq 99 >log; " + testkit.Program(t, "less") + " -FRX <log; read -p 'Go on? [y/n] '\r")
	r.until("a pager at rest", func(info roster.Tab) bool { return info.Arrows && info.Running != "" })
	if state := r.tab.Info().State; state != roster.Working {
		r.fail("the pager is %s", state)
	}
	r.keys("q")
	r.state(roster.Blocked)
}

func TestLinesTypedAheadKeepTheirOwnStatuses(t *testing.T) {
	eachShell(t, func(t *testing.T, program string) {
		r := newShellRig(t, program, rigOptions{})
		r.ready()
		r.keys("false\rtrue\rfalse\rtrue\rprintf 'do%s\\n' ne\r")
		r.shows("done")
		var got []int
		for _, c := range r.tab.Screen().Commands() {
			got = append(got, c.Status)
		}
		if len(got) != 5 || !slices.Equal(got[:4], []int{1, 0, 1, 0}) {
			r.fail("the statuses are %v", got)
		}
	})
}
