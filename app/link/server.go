package link

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"sync"

	"agentzero/bridge/phrase"
)

// ErrUnknown is the answer to a call that a later release added.
var ErrUnknown = phrase.Errorf("link.older_engine", "the engine is of an older AgentZero, which cannot do that: when your work allows, choose Quit and launch again")

// keptViewers bounds the windows whose last note is remembered.
const keptViewers = 1000

// Server answers calls. V is what it knows of the window that makes one.
type Server[V any] struct {
	find     func(id string) (V, error)
	handlers map[string]handler[V]

	mu   sync.Mutex
	told map[string]*turn
}

// handler writes each of its answers with send.
type handler[V any] func(ctx context.Context, id string, args json.RawMessage, send func(json.RawMessage) error) error

// turn is a window's last note.
type turn struct {
	sync.Mutex
	number uint64
}

// NewServer finds each call's window by its id.
func NewServer[V any](find func(id string) (V, error)) *Server[V] {
	s := &Server[V]{find: find, handlers: map[string]handler[V]{}, told: map[string]*turn{}}
	Greet(s, Stream[[]note, []*Fault](notesCall), s.takeNotes)
	return s
}

// Greet answers a stream from a window that the server need not know yet.
func Greet[V, In, Out any](s *Server[V], name Stream[In, Out], do func(ctx context.Context, id string, in In, send func(Out) error) error) {
	s.handlers[string(name)] = func(ctx context.Context, id string, args json.RawMessage, send func(json.RawMessage) error) error {
		var in In
		if err := json.Unmarshal(args, &in); err != nil {
			return err
		}
		return do(ctx, id, in, func(out Out) error {
			line, err := json.Marshal(answer[Out]{Value: out})
			if err != nil {
				return err
			}
			return send(line)
		})
	}
}

// Serve answers a stream.
func Serve[V, In, Out any](s *Server[V], name Stream[In, Out], do func(v V, ctx context.Context, in In, send func(Out) error) error) {
	Greet(s, name, func(ctx context.Context, id string, in In, send func(Out) error) error {
		v, err := s.find(id)
		if err != nil {
			return err
		}
		return do(v, ctx, in, send)
	})
}

// Answer answers a call.
func Answer[V, In, Out any](s *Server[V], name Call[In, Out], do func(V, context.Context, In) (Out, error)) {
	Serve(s, Stream[In, Out](name), func(v V, ctx context.Context, in In, send func(Out) error) error {
		out, err := do(v, ctx, in)
		if err != nil {
			return err
		}
		return send(out)
	})
}

// Heed carries out a note. It must be quick, since the window's keys wait behind it. Its error becomes a card.
func Heed[V, In any](s *Server[V], name Note[In], do func(V, context.Context, In) error) {
	Serve(s, Stream[In, None](name), func(v V, ctx context.Context, in In, _ func(None) error) error { return do(v, ctx, in) })
}

func (s *Server[V]) takeNotes(ctx context.Context, id string, notes []note, send func([]*Fault) error) error {
	s.mu.Lock()
	if s.told[id] == nil {
		if len(s.told) >= keptViewers {
			clear(s.told)
		}
		s.told[id] = &turn{}
	}
	last := s.told[id]
	s.mu.Unlock()

	var faults []*Fault
	last.Lock()
	for _, n := range notes {
		if n.Number <= last.number {
			continue
		}
		// A window that is between two attachments sends the rest again.
		if _, err := s.find(id); err != nil {
			last.Unlock()
			return err
		}
		last.number = n.Number
		if err := s.run(ctx, n.Name, id, n.Args, nil); err != nil {
			faults = append(faults, FaultOf(err))
		}
	}
	last.Unlock()
	return send(faults)
}

func (s *Server[V]) run(ctx context.Context, name, id string, args json.RawMessage, send func(json.RawMessage) error) error {
	do := s.handlers[name]
	if do == nil {
		return ErrUnknown
	}
	if send == nil {
		send = func(json.RawMessage) error { return ErrUnknown }
	}
	return do(ctx, id, args, send)
}

func (s *Server[V]) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var args json.RawMessage
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest)).Decode(&args)
	if errors.As(err, new(*http.MaxBytesError)) {
		err = phrase.Errorf("link.too_large", "that is over %d MB, which is too much to send to the engine at once: put it in a file", maxRequest>>20)
	}
	if err == nil {
		err = s.run(r.Context(), strings.TrimPrefix(r.URL.Path, Prefix), r.Header.Get(viewerHeader), args, func(line json.RawMessage) error {
			if _, err := w.Write(append(line, '\n')); err != nil {
				return err
			}
			return http.NewResponseController(w).Flush()
		})
	}
	if err != nil {
		_ = json.NewEncoder(w).Encode(struct{ Fault *Fault }{FaultOf(err)}) // the window may have gone
	}
}
