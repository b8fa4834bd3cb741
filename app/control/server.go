// Package control lets the user's scripts drive the engine, over a private socket
// of its own: a sandbox that may report cannot thereby control. Windows attach to the
// same socket, and the lock beside it makes an engine the only one of its home.
package control

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"agentzero/agent"
	"agentzero/agent/event"
	"agentzero/app/link"
	"agentzero/bridge/ipc"
	"agentzero/bridge/roster"
	"agentzero/bridge/stage"
	"agentzero/ui/prefs"
)

const maxRequest = 2 << 20

// ErrClaimed is returned by Claim when another engine has the socket.
var ErrClaimed = ipc.ErrInUse

// ErrEnded refuses what is asked of an engine that is ending.
const ErrEnded = RefusedError("the engine has ended")

func socket(dir string) string   { return filepath.Join(dir, "control.sock") }
func lockFile(dir string) string { return filepath.Join(dir, "engine.lock") }

// Host is the rest of the engine. As a handler it answers windows.
type Host interface {
	http.Handler
	// Settings and Moderator have the flags of the window that is open, if one is.
	Settings() prefs.Settings
	Moderator() agent.Host
	Raise() (raised bool)
	Enter(dir string, tabs []roster.TabSpec) (roster.WorkspaceID, error)
	Inherit(env []string)
	Approvals() []event.Event
	Forget(runs []string)
	Quit()
}

// Server answers once Serve has been called; until then callers wait.
type Server struct {
	lock     *flock.Flock
	listener *ipc.Server
	ready    chan struct{}
	closed   context.Context
	close    context.CancelFunc

	stage *stage.Stage
	bots  *agent.Bots
	host  Host
	feed  *feed
}

// Claim takes the socket in dir.
func Claim(dir string) (*Server, error) {
	s := &Server{lock: flock.New(lockFile(dir)), ready: make(chan struct{})}
	s.closed, s.close = context.WithCancel(context.Background())
	mux := http.NewServeMux()
	mux.Handle("POST /raise", answer(s, s.raise))
	mux.Handle("POST /inherit", answer(s, s.inherit))
	mux.Handle("POST /settings", answer(s, func(context.Context, request) (prefs.Settings, error) { return s.host.Settings(), nil }))
	mux.Handle("POST /open", answer(s, s.open))
	mux.Handle("POST /quit", answer(s, s.quit))
	mux.Handle("POST /approvals", answer(s, s.approvals))
	mux.Handle("POST /decide", answer(s, s.decide))
	mux.Handle("POST /tabs", answer(s, s.tabs))
	mux.Handle("POST /send", answer(s, s.send))
	mux.Handle("POST /read", answer(s, s.read))
	mux.Handle("POST /key", answer(s, s.key))
	mux.Handle("POST /wait", answer(s, s.wait))
	mux.Handle("POST /stop", answer(s, s.stop))
	mux.Handle("POST /forget", answer(s, s.forget))
	mux.Handle("POST /work/list", answer(s, s.works))
	mux.Handle("POST /work/open", answer(s, s.openWork))
	mux.Handle("POST /work/diff", answer(s, s.workDiff))
	mux.Handle("POST /work/merge", answer(s, s.merge))
	mux.Handle("POST /work/remove", answer(s, s.removeWork))
	mux.Handle("POST /agent", s.handle(s.serveAgent))
	mux.Handle("POST /ask", s.handle(s.ask))
	mux.HandleFunc("POST "+link.Prefix, s.serveWindow)

	_ = os.MkdirAll(dir, 0o700) // where it fails, so does the lock
	locked, err := s.lock.TryLock()
	if err == nil && !locked {
		err = ErrClaimed
	}
	if err == nil {
		s.listener, err = ipc.Listen(socket(dir), mux)
	}
	if err != nil {
		_ = s.lock.Close()
		return nil, fmt.Errorf("the engine has no socket: %w", err)
	}
	return s, nil
}

// Serve starts to answer.
func (s *Server) Serve(stage *stage.Stage, bots *agent.Bots, host Host) {
	s.stage, s.bots, s.feed, s.host = stage, bots, newFeed(bots), host
	close(s.ready)
}

// Hangup ends the requests that wait, and removes the socket.
func (s *Server) Hangup() {
	s.close()
	s.listener.Close()
}

// Close also lets another engine start.
func (s *Server) Close() {
	s.Hangup()
	_ = s.lock.Close()
}

func (s *Server) serveWindow(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(s.closed, cancel)()
	select {
	case <-s.ready:
		s.host.ServeHTTP(w, r.WithContext(ctx))
	case <-ctx.Done():
	}
}

// request holds the arguments of every command; each uses a few.
type request struct {
	Whose
	Tab      string           `json:"tab,omitempty"`
	Text     string           `json:"text,omitempty"`
	Key      string           `json:"key,omitempty"`
	Dir      string           `json:"dir,omitempty"`
	Check    string           `json:"check,omitempty"`
	Lines    int              `json:"lines,omitempty"`
	Job      int64            `json:"job,omitempty"`
	Open     []roster.TabSpec `json:"open,omitempty"`
	Env      []byte           `json:"env,omitempty"` // it need not be UTF-8
	Approval int64            `json:"approval,omitempty"`
	Yes      bool             `json:"yes,omitempty"`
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
			err = ErrEnded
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
