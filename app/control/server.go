// Package control lets the user's scripts drive the running window, over a
// private socket of its own: a sandbox that may report cannot thereby control.
// Holding the socket also makes a window the only one.
package control

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/gofrs/flock"

	"agentzero/agent"
	"agentzero/bridge/ipc"
	"agentzero/bridge/roster"
	"agentzero/bridge/stage"
	"agentzero/ui/prefs"
)

const maxRequest = 2 << 20

// ErrClaimed is returned by Claim when another window has the socket.
var ErrClaimed = ipc.ErrInUse

func socket(dir string) string { return filepath.Join(dir, "control.sock") }

// Server answers scripts once Serve has been called; until then they wait.
type Server struct {
	listener *ipc.Server
	ready    chan struct{}
	closed   context.Context
	close    context.CancelFunc
	raise    atomic.Pointer[func()]

	stage    *stage.Stage
	bots     *agent.Bots
	feed     *feed
	settings func() prefs.Settings
	onForget func(runs []string)
}

// Claim takes the socket in dir. With any other error, the server is still safe to use.
func Claim(dir string) (*Server, error) {
	s := &Server{ready: make(chan struct{})}
	s.closed, s.close = context.WithCancel(context.Background())
	mux := http.NewServeMux()
	mux.Handle("POST /raise", answer(s, s.raiseWindow))
	mux.Handle("POST /settings", answer(s, func(context.Context, request) (prefs.Settings, error) { return s.settings(), nil }))
	mux.Handle("POST /tabs", answer(s, s.tabs))
	mux.Handle("POST /send", answer(s, s.send))
	mux.Handle("POST /read", answer(s, s.read))
	mux.Handle("POST /key", answer(s, s.key))
	mux.Handle("POST /wait", answer(s, s.wait))
	mux.Handle("POST /stop", answer(s, s.stop))
	mux.Handle("POST /forget", answer(s, s.forget))
	mux.Handle("POST /ask", s.handle(s.ask))
	// Two launches in one instant would each find no answer, and take the socket from the other.
	_ = os.MkdirAll(dir, 0o700)
	lock := flock.New(socket(dir) + ".lock")
	_ = lock.Lock() // where it fails, so does Listen
	defer lock.Close()
	var err error
	if s.listener, err = ipc.Listen(socket(dir), mux); err != nil {
		return s, fmt.Errorf("scripts cannot drive this window: %w", err)
	}
	return s, nil
}

// Serve starts to answer.
func (s *Server) Serve(stage *stage.Stage, bots *agent.Bots, settings func() prefs.Settings) {
	s.stage, s.bots, s.feed, s.settings = stage, bots, newFeed(bots), settings
	close(s.ready)
}

// OnRaise sets what a second launch does.
func (s *Server) OnRaise(raise func()) { s.raise.Store(&raise) }

// Close ends the requests that wait, and removes the socket.
func (s *Server) Close() {
	s.close()
	if s.listener != nil {
		s.listener.Close()
	}
}

// request holds the arguments of every command; each uses a few.
type request struct {
	Whose
	Tab   string           `json:"tab,omitempty"`
	Text  string           `json:"text,omitempty"`
	Key   string           `json:"key,omitempty"`
	Dir   string           `json:"dir,omitempty"`
	Lines int              `json:"lines,omitempty"`
	Job   int64            `json:"job,omitempty"`
	Open  []roster.TabSpec `json:"open,omitempty"`
}

func (s *Server) handle(do func(context.Context, request, http.ResponseWriter) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		defer context.AfterFunc(s.closed, cancel)()
		var req request
		err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest)).Decode(&req)
		if errors.As(err, new(*http.MaxBytesError)) {
			err = fmt.Errorf("the text is over %d MB: put it in a file, and name the file", maxRequest>>20)
		}
		if err == nil {
			select {
			case <-s.ready:
				err = do(ctx, req, w)
			case <-ctx.Done():
				err = ctx.Err()
			}
		}
		if errors.Is(err, context.Canceled) {
			err = errors.New("the window has closed")
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusConflict)
		}
	})
}

func answer[T any](s *Server, do func(context.Context, request) (T, error)) http.Handler {
	return s.handle(func(ctx context.Context, req request, w http.ResponseWriter) error {
		value, err := do(ctx, req)
		if err != nil {
			return err
		}
		return json.NewEncoder(w).Encode(value)
	})
}
