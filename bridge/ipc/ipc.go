// Package ipc is HTTP over a socket that only the user can reach, and the
// report protocol that bot-chat, hooks and the MCP tool speak on one.
package ipc

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

const (
	// maxPath is what macOS allows for a socket's path; the others allow more.
	maxPath       = 103
	headerTimeout = 10 * time.Second
	closeTimeout  = time.Second
	// pingAfter finds out a window whose ssh link has died.
	pingAfter = 30 * time.Second
)

// ErrInUse is returned by Listen when another process answers at the path.
var ErrInUse = errors.New("another process listens there")

// Server is a listening socket.
type Server struct {
	http *http.Server
	done chan struct{}
}

// Listen serves h at path, whose folder it makes private. A socket left there
// by a process that was killed is replaced.
func Listen(path string, h http.Handler) (*Server, error) {
	if len(path) > maxPath {
		return nil, fmt.Errorf("the socket path %s is over %d bytes: set AGENTZERO_HOME to a shorter folder", path, maxPath)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	if err := makePrivate(filepath.Dir(path)); err != nil {
		return nil, err
	}
	if answers(path) {
		return nil, fmt.Errorf("%s: %w", path, ErrInUse)
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	listener, err := listen(path)
	if err != nil {
		return nil, err
	}
	s := &Server{&http.Server{
		Handler: h, ReadHeaderTimeout: headerTimeout, ConnContext: admit,
		Protocols: new(http.Protocols), HTTP2: &http.HTTP2Config{SendPingTimeout: pingAfter, PingTimeout: pingAfter},
	}, make(chan struct{})}
	s.http.Protocols.SetHTTP1(true)
	s.http.Protocols.SetUnencryptedHTTP2(true)
	go func() {
		defer close(s.done)
		_ = s.http.Serve(listener) // returns only once closed
	}()
	return s, nil
}

func answers(path string) bool {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	conn, err := Dial(ctx, path)
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

// Close gives the requests in hand a second to finish, and removes the socket.
func (s *Server) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		_ = s.http.Close()
	}
	<-s.done
}

// Client sends every request to the socket at path, whatever the URL's host.
// It keeps no connection open, and has no timeout of its own.
func Client(path string) *http.Client {
	return &http.Client{Transport: &http.Transport{
		DisableKeepAlives: true,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return Dial(ctx, path)
		},
	}}
}
