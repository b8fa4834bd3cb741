package wire

import (
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"agentzero/agent/llm"
)

const (
	// noticeAfter is how long a server may be silent before the user is told.
	noticeAfter = 20 * time.Second
	// A reply is cut at replyBytes, or at tokenBytes for each token asked for if that is more.
	replyBytes = 256 << 10
	tokenBytes = 16
	// ThoughtTokens are added to the limit of a model that thinks though asked not to.
	ThoughtTokens = 4096
	// A request for fewer tokens than this is a warm-up or a timing, which is meant to be cut.
	probeTokens = 32
)

// Budget is the bytes that a reply may still take. It does not rely on the
// server to heed the token limit.
type Budget int

// BudgetFor returns the budget of a whole reply.
func BudgetFor(maxTokens int) Budget { return Budget(max(replyBytes, maxTokens*tokenBytes)) }

// Spend takes a piece of so many bytes, if there is room. An empty piece has a cost too.
func (b *Budget) Spend(bytes int) bool {
	*b -= Budget(max(bytes, 1))
	return *b >= 0
}

// Attend runs read, and passes its deltas to stream on the caller's goroutine,
// with one of its own whenever the server has fallen silent.
func (c *Call) Attend(stream func(llm.Delta), read func(stream func(llm.Delta))) {
	if stream == nil {
		read(nil)
		return
	}
	deltas, taken := make(chan llm.Delta), make(chan struct{})
	go func() {
		defer close(deltas)
		read(func(d llm.Delta) {
			deltas <- d
			<-taken
		})
	}()
	look := time.NewTimer(noticeAfter)
	defer look.Stop()
	for told := time.Duration(-1); ; {
		select {
		case d, more := <-deltas:
			if !more {
				return
			}
			if c.ctx.Err() == nil {
				stream(d)
			}
			taken <- struct{}{}
		case <-look.C:
			heard := time.Duration(c.heard.Load())
			silence := time.Since(c.began) - heard
			if silence >= noticeAfter && heard != told && c.ctx.Err() == nil {
				told = heard
				stream(llm.Delta{Waiting: &llm.Waiting{Host: c.endpoint.URL.Host, For: silence.Round(time.Second)}})
			}
			look.Reset(noticeAfter - silence%noticeAfter)
		}
	}
}

// Thoughts learns that a model thinks, and then keeps that from using up its replies.
type Thoughts struct{ seen atomic.Bool }

// Seen reports whether the model has been found to think.
func (t *Thoughts) Seen() bool { return t.seen.Load() }

// Chat asks with room for thoughts if the model needs it, and asks again when
// a reply that they cut short is the first to show that.
func (t *Thoughts) Chat(req llm.Request, chat func(llm.Request) (llm.Reply, error)) (llm.Reply, error) {
	if req.MaxTokens < probeTokens {
		return chat(req)
	}
	if !t.Seen() {
		reply, err := chat(req)
		if err != nil || !reply.Cut || reply.Endless || !thought(reply) {
			return reply, err
		}
		t.seen.Store(true)
	}
	roomy := req
	roomy.MaxTokens += ThoughtTokens
	reply, err := chat(roomy)
	if errors.Is(err, llm.ErrContext) {
		return chat(req) // some servers count the limit against the context
	}
	return reply, err
}

func thought(r llm.Reply) bool {
	return r.Reasoning != "" || r.ReasoningTokens > 0 || strings.Contains(r.Text, "<think>") || strings.Contains(r.Text, "</think>")
}
