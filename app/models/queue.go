package models

import (
	"context"
	"time"

	"agentzero/agent/llm"
)

// queuedNotice is how long a call waits for its turn before the user is told.
const queuedNotice = 20 * time.Second

// queued is a provider whose calls take turns if it is on this machine. A server
// would queue them itself, but in silence, which a call cannot tell from a hang.
type queued struct {
	llm.Provider
	service *Service
}

// Chat waits for the calls that came before it. Its patience with the server starts after that.
func (q queued) Chat(ctx context.Context, req llm.Request, stream func(llm.Delta)) (llm.Reply, error) {
	defer q.service.use()()
	info, err := q.Describe(ctx)
	if err != nil {
		return llm.Reply{}, err
	}
	if info.Remote {
		return q.Provider.Chat(ctx, req, stream)
	}
	// One select for the whole wait: a sender that left it for the notice would lose its place.
	told := make(chan struct{})
	notice := time.AfterFunc(queuedNotice, func() {
		defer close(told)
		if stream != nil && ctx.Err() == nil {
			stream(llm.Delta{Waiting: &llm.Waiting{For: queuedNotice, Queued: true}})
		}
	})
	select {
	case q.service.turn <- struct{}{}:
		defer func() { <-q.service.turn }()
	case <-ctx.Done():
	}
	if !notice.Stop() {
		<-told
	}
	if err := ctx.Err(); err != nil {
		return llm.Reply{}, err
	}
	if model, ok := q.Provider.(unloader); ok {
		q.service.loaded[info.Model] = model
	}
	return q.Provider.Chat(ctx, req, stream)
}
