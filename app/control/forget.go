package control

import (
	"context"
	"errors"
	"slices"
	"strings"

	"agentzero/agent/event"
)

// forgetAtOnce keeps a request well within the socket's limit.
const forgetAtOnce = 10_000

// Forget tells the engine, if one is running, that runs have been erased from the journal.
func (c Client) Forget(runs []string) error {
	ctx, cancel := context.WithTimeout(context.Background(), raiseWait)
	defer cancel()
	for some := range slices.Chunk(runs, forgetAtOnce) {
		_, err := call[struct{}](ctx, c, "forget", request{Text: strings.Join(some, " ")})
		if errors.Is(err, context.DeadlineExceeded) {
			return errors.New("the run is erased, but the engine does not answer and may still show it: end the process \"agentzero serve\"")
		}
	}
	return nil
}

func (s *Server) forget(_ context.Context, req request) (struct{}, error) {
	runs := strings.Fields(req.Text)
	s.feed.mu.Lock()
	s.feed.jobs = slices.DeleteFunc(s.feed.jobs, func(e event.Event) bool { return ended(e) && slices.Contains(runs, e.Run) })
	s.feed.mu.Unlock()
	s.host.Forget(runs)
	return struct{}{}, nil
}
