package agent

import (
	"context"
	"sync/atomic"

	"agentzero/agent/llm"
	"agentzero/agent/policy"
)

// Client is a bot as one window or script uses it. The runs that it starts have
// its own settings and model, so one launch's flags never reach another's runs.
type Client struct {
	*Bot
	own Host
}

// As returns the bot for a client with these settings.
func (b *Bot) As(host Host) Client { return Client{b, host} }

// Submit is Bot.Submit under the client's settings.
func (c Client) Submit(text string) error { return c.submit(c.own, text, "") }

// SubmitWith is Bot.SubmitWith under them.
func (c Client) SubmitWith(text, piped string) error { return c.submit(c.own, text, piped) }

// Retry takes up the run that has just failed.
func (c Client) Retry() { c.inbox.Put(request{host: c.own, retry: true}) }

// Warm loads a local model and evaluates the conversation so far, while the user is still typing.
func (c Client) Warm() { c.inbox.Put(warmUp{c.own}) }

// runHost is the host of whoever started the bot's latest run.
type runHost struct{ atomic.Pointer[Host] }

func (h *runHost) Settings() Settings              { return (*h.Load()).Settings() }
func (h *runHost) Remember(rule policy.Rule) error { return (*h.Load()).Remember(rule) }

func (h *runHost) Provider(ctx context.Context) (llm.Provider, error) {
	return (*h.Load()).Provider(ctx)
}
