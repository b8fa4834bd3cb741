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

// Forget tells the window, if one is open, that runs have been erased from the journal.
func (c Client) Forget(runs []string) error {
	ctx, cancel := context.WithTimeout(context.Background(), raiseWait)
	defer cancel()
	for some := range slices.Chunk(runs, forgetAtOnce) {
		_, err := call[struct{}](ctx, c, "forget", request{Text: strings.Join(some, " ")})
		if errors.Is(err, context.DeadlineExceeded) {
			return errors.New("the run is erased, but the open window does not answer and may still show it: quit that window")
		}
	}
	return nil
}

// OnForget sets what is done about runs that another process has erased. Call it before Serve.
func (s *Server) OnForget(forget func(runs []string)) { s.onForget = forget }

func (s *Server) forget(_ context.Context, req request) (struct{}, error) {
	runs := strings.Fields(req.Text)
	s.feed.mu.Lock()
	s.feed.jobs = slices.DeleteFunc(s.feed.jobs, func(e event.Event) bool { return ended(e) && slices.Contains(runs, e.Run) })
	s.feed.mu.Unlock()
	if s.onForget != nil {
		s.onForget(runs)
	}
	return struct{}{}, nil
}
