package models

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"agentzero/agent/llm"
)

// slow takes an hour over each call.
type slow struct {
	remote bool
	began  chan string
}

func (s slow) Describe(context.Context) (llm.Info, error) { return llm.Info{Remote: s.remote}, nil }

func (s slow) Chat(_ context.Context, req llm.Request, _ func(llm.Delta)) (llm.Reply, error) {
	s.began <- req.Messages[0].Text
	time.Sleep(time.Hour)
	return llm.Reply{}, nil
}

func saying(text string) llm.Request {
	return llm.Request{Messages: []llm.Message{{Role: llm.User, Text: text}}, MaxTokens: 1}
}

func TestWorkspacesTakeTurnsAtALocalModel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		model := slow{began: make(chan string, 9)}
		s := &Service{machine: &machine{turn: make(chan struct{}, 1)}}
		told := make(chan string, 9)
		leaving, esc := context.WithCancel(t.Context())
		left := make(chan error, 1)
		for _, name := range []string{"a", "leaves", "b", "c"} {
			go func() {
				if name == "leaves" {
					_, err := queued{model, s}.Chat(leaving, saying(name), nil)
					left <- err
					return
				}
				for range 2 {
					_, _ = queued{model, s}.Chat(t.Context(), saying(name), func(d llm.Delta) {
						if d.Waiting.Queued {
							told <- name
						}
					})
				}
			}()
			time.Sleep(time.Second)
		}
		esc()
		synctest.Wait()
		if len(left) == 0 || !errors.Is(<-left, context.Canceled) || len(model.began) != 1 || s.Rest() {
			t.Error("Esc did not leave the queue, a second call reached the model, or it was put to rest in use")
		}
		time.Sleep(7 * time.Hour)
		var order []string
		for len(model.began) > 0 {
			order = append(order, <-model.began)
		}
		if !slices.Equal(order, []string{"a", "b", "c", "a", "b", "c"}) || len(told) != 5 {
			t.Errorf("the order was %v, with %d notices", order, len(told))
		}
	})
}

func TestCallsToARemoteModelDoNotQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := queued{slow{remote: true, began: make(chan string, 2)}, &Service{machine: &machine{turn: make(chan struct{}, 1)}}}
		start := time.Now()
		go func() { _, _ = q.Chat(t.Context(), saying("a"), nil) }()
		synctest.Wait()
		if _, _ = q.Chat(t.Context(), saying("b"), nil); time.Since(start) != time.Hour {
			t.Errorf("it took %v", time.Since(start))
		}
	})
}
