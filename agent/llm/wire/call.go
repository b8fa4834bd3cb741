package wire

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"agentzero/agent/llm"
	"agentzero/bridge/phrase"
)

const (
	// Brief is the patience for a request that involves no inference.
	Brief = 30 * time.Second
	// A server is silent while it loads a model and evaluates a prompt. These
	// rates are those of an old laptop, so that slowness is never called a hang.
	chatPatience     = 90 * time.Second
	promptBytesASec  = 30
	maxMessageLength = 400
)

// ErrEarlyEnd is a stream that stopped before the server said that it was done.
var ErrEarlyEnd = phrase.Errorf("model.reply_broke_off", "the reply broke off")

// Patience is how long a server may stay silent over req.
func Patience(req llm.Request) time.Duration {
	size := 0
	for _, m := range req.Messages {
		size += len(m.Text)
	}
	for _, t := range req.Tools {
		size += len(t.Description) + len(t.Parameters)
	}
	return chatPatience + time.Duration(size/promptBytesASec)*time.Second
}

// Call watches one request. It keeps what client libraries hide: the status,
// Retry-After, and when the last byte came.
type Call struct {
	endpoint *Endpoint
	parent   context.Context
	ctx      context.Context
	cancel   context.CancelCauseFunc
	patience time.Duration
	timer    *time.Timer
	status   int
	after    time.Duration
	began    time.Time
	heard    atomic.Int64 // the time from began to the last byte
}

// Begin returns a context for one request, which ends once the server has been
// silent for patience. The caller must End the call.
func (e *Endpoint) Begin(ctx context.Context, patience time.Duration) (context.Context, *Call) {
	c := &Call{endpoint: e, parent: ctx, patience: patience, began: time.Now()}
	c.ctx, c.cancel = context.WithCancelCause(context.WithValue(ctx, callKey{}, c))
	c.timer = time.AfterFunc(patience, func() { c.Hung(patience) })
	return c.ctx, c
}

// Hung ends the call because the server has been silent for so long.
func (c *Call) Hung(silence time.Duration) {
	c.cancel(phrase.Errorf("model.server_not_answered", "the server at %s has not answered for %s: restart it and try again", c.endpoint.URL.Host, silence.Round(time.Second)))
}

// Status is the HTTP status of the answer, or 0 if none came.
func (c *Call) Status() int { return c.status }

func (c *Call) observe(resp *http.Response) {
	c.status = resp.StatusCode
	after := resp.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(after, 10, 31); err == nil {
		c.after = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(after); err == nil {
		c.after = max(0, time.Until(at))
	}
	resp.Body = watchedBody{resp.Body, c}
}

type watchedBody struct {
	io.ReadCloser
	call *Call
}

func (b watchedBody) Read(p []byte) (int, error) {
	b.call.timer.Reset(b.call.patience)
	b.call.heard.Store(int64(time.Since(b.call.began)))
	return b.ReadCloser.Read(p)
}

// End closes the call. It words err for the user, without the key, and marks it
// if it may pass. A bad status is an error even if the library saw none.
func (c *Call) End(err error) error {
	c.timer.Stop()
	defer c.cancel(nil)
	host, said := c.endpoint.URL.Host, c.endpoint.quote(err)
	var (
		leaving *leavingError
		op      *net.OpError
		request *url.Error
		cert    *tls.CertificateVerificationError
	)
	switch {
	case c.parent.Err() != nil:
		return c.parent.Err()
	case err == nil && c.status < http.StatusBadRequest:
		return nil
	case c.ctx.Err() != nil:
		return context.Cause(c.ctx)
	case errors.As(err, &leaving):
		return leaving
	case errors.As(err, &op) && op.Op == "dial", errors.As(err, &cert), errors.Is(err, http.ErrSchemeMismatch):
		return &UnreachableError{host, said}
	case c.status == http.StatusUnauthorized || c.status == http.StatusForbidden:
		return phrase.Errorf("model.server_refused_key", `the server at %s refused the key (%s): set it in Settings, or with "agentzero model key"`, host, said)
	case c.status == http.StatusTooManyRequests || c.status == http.StatusRequestTimeout || c.status >= http.StatusInternalServerError:
		return &llm.TransientError{Err: phrase.Errorf("model.server_answered", "the server at %s answered %d (%s): try again, or look at its log", host, c.status, said), After: c.after}
	case c.status >= http.StatusBadRequest:
		return phrase.Errorf("model.server_answered_check", "the server at %s answered %d (%s): check the provider's address and model", host, c.status, said)
	case errors.Is(err, bufio.ErrTooLong):
		return phrase.Errorf("model.server_sent_more_than", "the server at %s sent more than 8 MB in one piece, which no model's reply is: check the provider's address, or look at its log", host)
	case errors.Is(err, ErrEarlyEnd), errors.Is(err, io.ErrUnexpectedEOF), op != nil, errors.As(err, &request):
		return &llm.TransientError{Err: phrase.Errorf("model.connection_broke_before_reply", "the connection to %s broke before the reply was whole: try again", host)}
	}
	return phrase.Errorf("model.server_failed", "the server at %s failed (%s): try again, or look at its log", host, said)
}

// UnreachableError is a server to which no connection could be made.
type UnreachableError struct{ host, cause string }

func (e *UnreachableError) Error() string { return e.Unwrap().Error() }

func (e *UnreachableError) Unwrap() error {
	return phrase.Errorf("model.cannot_reach_server", "cannot reach the server at %s (%s): start it, or check the address", e.host, e.cause)
}

// quote makes a server's words fit to show: short, one line, and without the key.
func (e *Endpoint) quote(err error) string {
	var request *url.Error
	if errors.As(err, &request) {
		err = request.Err
	}
	if err == nil || errors.Is(err, ErrEarlyEnd) {
		return "no reason given"
	}
	text := err.Error()
	if e.key != "" {
		text = strings.ReplaceAll(text, e.key, "***")
	}
	if len(text) > maxMessageLength {
		text = text[:maxMessageLength] + "…"
	}
	return strings.Join(strings.Fields(strings.ToValidUTF8(text, "")), " ")
}
