package ollama

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/rs/zerolog"

	"agentzero/agent/llm"
	"agentzero/agent/llm/wire"
	"agentzero/bridge/child"
	"agentzero/bridge/login"
	"agentzero/bridge/phrase"
)

const (
	lookPatience  = 10 * time.Second
	startPatience = 2 * time.Minute // it looks for graphics cards first
	startPoll     = 20 * time.Millisecond
	maxLogBytes   = 8 << 20
)

// Local is this machine's Ollama: the user's if it is running, else the
// installed one as our child.
type Local struct {
	find    func() Install
	logPath string
	log     zerolog.Logger
	closed  context.Context
	close   context.CancelFunc

	turn    chan struct{} // a lock that a cancelled caller can give up on
	server  *Server
	process *child.Process
}

// NewLocal starts nothing yet. find is asked at each start, so that an Ollama
// installed meanwhile is seen. Our child writes to logPath.
func NewLocal(find func() Install, logPath string, log zerolog.Logger) *Local {
	l := &Local{find: find, logPath: logPath, log: log, turn: make(chan struct{}, 1)}
	l.closed, l.close = context.WithCancel(context.Background())
	return l
}

// Server returns a server that is alive, as far as is known. While all is well
// it does no I/O.
func (l *Local) Server(ctx context.Context) (*Server, error) {
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if err := l.closed.Err(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(l.closed, cancel)()

	if l.server != nil {
		if !l.exited() && (!l.server.suspect.Load() || l.server.alive(ctx)) {
			return l.server, nil
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		l.log.Warn().Str("address", l.server.URL.Host).Msg("ollama is gone")
		l.drop()
	}
	install := l.find()
	// The user's own server does not have a bundle's models.
	if usual, err := usualAddress(login.Getenv("OLLAMA_HOST")); install.Store == "" && err == nil && wire.Loopback(usual.Hostname()) {
		s := Connect(wire.New(usual, ""))
		if s.alive(ctx) && !s.lookalike(ctx) {
			l.log.Info().Str("address", usual.Host).Msg("ollama found")
			l.server = s
			return s, nil
		}
		s.Close()
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := l.start(ctx, install); err != nil {
		l.drop()
		return nil, err
	}
	return l.server, nil
}

// usualAddress reads OLLAMA_HOST as Ollama does, which takes only the process's own: any part may be left out.
func usualAddress(host string) (*url.URL, error) {
	if host = strings.Trim(host, ` "'`); strings.Contains(host, "://") {
		return wire.Parse(host)
	}
	host, path, _ := strings.Cut(host, "/")
	name, port, err := net.SplitHostPort(host)
	if err != nil {
		name, port = strings.Trim(host, "[]"), ""
	}
	return wire.Parse("http://" + net.JoinHostPort(cmp.Or(name, "127.0.0.1"), cmp.Or(port, "11434")) + "/" + path)
}

func (s *Server) alive(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, lookPatience)
	defer cancel()
	version, _ := s.Version(ctx)
	s.suspect.Store(version == "")
	return version != ""
}

func (l *Local) exited() bool {
	if l.process == nil {
		return false
	}
	select {
	case <-l.process.Done():
		return true
	default:
		return false
	}
}

func (l *Local) start(ctx context.Context, install Install) error {
	if install.Program == "" {
		return llm.ErrNoOllama
	}
	// The desktop Ollama kills any other server that it finds on the usual port.
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	address := free.Addr().String()
	_ = free.Close()

	cmd := exec.Command(install.Program, "serve")
	// Without NO_CLOUD the server calls its makers. Without NOPRUNE it deletes
	// half-fetched models at start, and a download could not go on.
	cmd.Env = append(login.Environ(), "OLLAMA_HOST="+address, "OLLAMA_NO_CLOUD=1", "OLLAMA_NOPRUNE=1")
	if install.Store != "" {
		cmd.Env = append(cmd.Env, "OLLAMA_MODELS="+install.Store)
	}
	if stat, err := os.Stat(l.logPath); err == nil && stat.Size() > maxLogBytes {
		_ = os.Remove(l.logPath)
	}
	output, err := os.OpenFile(l.logPath, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer output.Close()
	cmd.Stdout, cmd.Stderr = output, output
	if l.process, err = child.Start(cmd); err != nil {
		return phrase.Errorf("model.cannot_start", "cannot start %s (%w): install Ollama again", install.Program, err)
	}
	l.server = Connect(wire.New(&url.URL{Scheme: "http", Host: address}, ""))
	l.server.Program = install.Program
	l.log.Info().Str("program", install.Program).Str("address", address).Int("child_pid", l.process.PID()).Msg("ollama started")

	// It has no way to say that it is ready but to answer.
	late := phrase.Errorf("model.did_not_start_answer", "%s did not start to answer: see %s", install.Program, l.logPath)
	ctx, cancel := context.WithTimeoutCause(ctx, startPatience, late)
	defer cancel()
	for !l.server.alive(ctx) {
		select {
		case <-l.process.Done():
			return phrase.Errorf("model.ended_started_status", "%s ended as it started, with status %d: see %s", install.Program, l.process.ExitCode(), l.logPath)
		case <-ctx.Done():
			if errors.Is(context.Cause(ctx), late) {
				return late
			}
			return ctx.Err()
		case <-time.After(startPoll):
		}
	}
	return nil
}

func (l *Local) drop() {
	if l.server != nil {
		l.server.Close()
	}
	if l.process != nil {
		l.process.Stop()
	}
	l.server, l.process = nil, nil
}

// Close is Rest for good.
func (l *Local) Close() {
	l.close()
	l.Rest()
}

// Rest stops our child, if there is one, until Server is next called. The user's own server goes on.
func (l *Local) Rest() {
	l.turn <- struct{}{}
	defer func() { <-l.turn }()
	l.drop()
}
