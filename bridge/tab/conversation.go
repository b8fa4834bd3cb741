package tab

import (
	"fmt"
	"time"

	"github.com/google/uuid"

	"agentzero/bridge/peer"
)

const (
	// transcriptAfter is how long a CLI may take to write of a turn's start or end.
	transcriptAfter = time.Second
	refusalLines    = 400 // a usage text may follow
)

// conversation follows which of its conversations a peer is in.
type conversation struct {
	how     peer.Resumption
	id      string // of one that exists, and so can be resumed
	planned string // the id that we gave a new one, which exists once it has had a turn
	// asked is set from a launch with our choice until its first turn, while the CLI may yet refuse that.
	asked, nameless, working bool
}

// args are those of the next launch.
func (c *conversation) args(how peer.Resumption) []string {
	c.how, c.planned, c.asked, c.working = how, "", true, false
	if c.id != "" && len(how.Args) > 0 {
		return peer.WithSession(how.Args, c.id)
	}
	if c.id = ""; len(how.New) > 0 && !c.nameless {
		c.planned = uuid.NewString()
		return peer.WithSession(how.New, c.planned)
	}
	c.asked = false
	return nil
}

// noteTurn learns the id, if the peer has just begun or ended a turn.
func (t *Tab) noteTurn(working bool) {
	c := &t.conversation
	if c.working == working {
		return
	}
	if c.working, c.asked = working, false; c.planned != "" {
		c.id, c.planned = c.planned, ""
	}
	if terminal, how := t.pty.Load(), c.how; how.File != nil {
		time.AfterFunc(transcriptAfter, func() { t.post(sessionMsg(how.SessionOf(terminal.OpenFiles()))) })
	}
}

type sessionMsg string

func (id sessionMsg) deliver(t *Tab) {
	if id != "" {
		t.conversation.id = string(id)
	}
}

// retryRefused has a CLI that would not take our choice started again with less: in
// a new conversation, and then in one that we do not name. It had done no work.
func (t *Tab) retryRefused(code *int) {
	c := &t.conversation
	if code == nil || *code == 0 || !c.asked || c.how.Refused == nil || !c.how.Refused.MatchString(t.screen.Tail(refusalLines)) {
		return
	}
	if t.restartDue, c.nameless = true, c.planned != ""; !c.nameless {
		t.show(fmt.Appendf(nil, "\x1b[m\r\n\x1b[7m[conversation %s could not be resumed: this is a new one]\x1b[m", c.id))
	}
	c.id = ""
}
