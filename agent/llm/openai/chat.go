package openai

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"agentzero/agent/llm"
	"agentzero/agent/llm/wire"
	"agentzero/bridge/phrase"
)

// Chat streams one reply.
func (m *Model) Chat(ctx context.Context, req llm.Request, stream func(llm.Delta)) (llm.Reply, error) {
	if _, err := m.Describe(ctx); err != nil {
		return llm.Reply{}, err
	}
	return m.thoughts.Chat(req, func(req llm.Request) (llm.Reply, error) { return m.negotiate(ctx, req, stream) })
}

// negotiate sends a request again for as long as each refusal teaches a quirk.
// Those are kept once the server has taken them.
func (m *Model) negotiate(ctx context.Context, req llm.Request, stream func(llm.Delta)) (llm.Reply, error) {
	q, forNow := quirks(m.quirks.Load()), quirks(0)
	if m.thoughts.Seen() {
		q |= templateSwitch | effortNone
	}
	for {
		request, err := json.Marshal(encode(m.Name, req, q|forNow, &m.echoes))
		if err != nil {
			return llm.Reply{}, err
		}
		changes := func(other quirks) bool {
			next, _ := json.Marshal(encode(m.Name, req, other|forNow, &m.echoes))
			return !bytes.Equal(next, request)
		}
		reply, refusal, err := m.post(ctx, req, request, stream)
		switch {
		case err == nil:
			m.quirks.Or(uint32(q))
		case errors.Is(err, llm.ErrContext) && changes(q|noReasoning):
			forNow = noReasoning // the moderator's budget knows nothing of old thoughts
			continue
		case refusal != "":
			if learnt := q.learn(refusal, changes); learnt != q {
				q = learnt
				continue
			}
		}
		return reply, err
	}
}

// post makes one request. If the server would not take it, refusal has its words.
func (m *Model) post(ctx context.Context, req llm.Request, request []byte, stream func(llm.Delta)) (reply llm.Reply, refusal string, err error) {
	var (
		each []echo
		raw  error
	)
	watched, call := m.Server.Begin(ctx, wire.Patience(req))
	call.Attend(stream, func(stream func(llm.Delta)) {
		var body io.ReadCloser
		if body, raw = m.send(watched, http.MethodPost, m.base().JoinPath("chat", "completions"), request); raw == nil {
			reply, each, raw = read(watched, body, req.MaxTokens, stream)
			_ = body.Close()
		}
	})
	err = call.End(raw)
	var unreachable *wire.UnreachableError
	switch mendable, status := call.Refusal(raw), call.Status(); {
	case err == nil:
		m.echoes.keep(reply.Calls, each)
		return reply, "", nil
	case raw == nil:
	case mendable != nil:
		err = mendable
	case errors.As(err, &unreachable):
		err = &llm.TransientError{Err: err}
	// llama.cpp gives a template's complaint as a 500.
	case status == http.StatusBadRequest, status == http.StatusUnprocessableEntity,
		status == http.StatusInternalServerError && templateError.MatchString(raw.Error()):
		refusal = raw.Error()
	case status == http.StatusNotFound && strings.Contains(raw.Error(), m.Name):
		err = phrase.Errorf("model.server_no_model", `the server at %s has no model %q: see "agentzero model list"`, m.Server.URL.Host, m.Name)
	}
	return llm.Reply{}, refusal, err
}
