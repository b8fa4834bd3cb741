package stage

import (
	"runtime"
	"strings"
	"testing"
	"time"

	"agentzero/bridge/job"
	"agentzero/bridge/roster"
	"agentzero/bridge/tab"
)

func (r *cliRig) reopen(session string) {
	var err error
	if r.tab, err = r.stage.ReopenTab(roster.TabSpec{Workspace: r.space, Command: r.cli.Command(r.name), Dir: r.cli.Dir}, tab.Past{Session: session}); err != nil {
		r.Fatal(err)
	}
}

func (r *cliRig) sessionOtherThan(old string) string {
	r.Helper()
	r.until("in a new conversation", func(info roster.Tab) bool { return info.Session != "" && info.Session != old })
	return r.tab.Info().Session
}

func TestRealCLIStartsAnewIfItsConversationIsGone(t *testing.T) {
	eachCLI(t, allCLIs, func(r *cliRig) {
		gone := "01a2c589-be13-7301-80fe-b9d81ae2df4b"
		if r.name == "opencode" {
			gone = "ses_0123456789abcdefghijklmnop"
		}
		r.reopen(gone)
		r.until("rid of the id", func(info roster.Tab) bool { return info.Session == "" })

		// The id is known while the first turn still runs, which may be for hours.
		if r.name != "codex" || runtime.GOOS == "linux" {
			asked := r.cli.Asked()
			r.prompt("{{wait 10m}}")
			<-asked
			r.sessionOtherThan(gone)
		}
	})
}

func TestRealCLIIsFollowedIntoANewConversation(t *testing.T) {
	eachCLI(t, "claude codex opencode", func(r *cliRig) {
		r.launch()
		r.prompt("{{say one}}")
		r.ends(job.SourceTurn, "one")
		old := r.sessionOtherThan("")
		r.keys(map[string]string{"claude": "/clear", "codex": "/new", "opencode": "/new"}[r.name])
		r.answer("\r")
		if r.name == "claude" {
			r.until("cleared", func(info roster.Tab) bool { return info.Session == "" })
		}
		for late := time.Now().Add(patience); strings.Contains(r.tab.Screen().Text(), "say one"); time.Sleep(20 * time.Millisecond) {
			if time.Now().After(late) {
				r.fail("the old conversation is still shown")
			}
		}
		r.tab.Settle(r.Context(), patience)
		r.prompt("{{say two}}")
		r.ends(job.SourceTurn, "two")
		r.sessionOtherThan(old)
	})
}
