// Package ollama is all that AgentZero knows of Ollama: finding or starting it,
// chatting with its models, and moving models in and out of its store.
package ollama

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"

	"agentzero/agent/llm/wire"
	"agentzero/bridge/phrase"
)

// Server is a running Ollama.
type Server struct {
	*wire.Endpoint
	// Program is set if the server is our child.
	Program string

	api *api.Client
	// suspect is set after a failed call, so that Local looks before the next.
	suspect atomic.Bool
}

// Connect returns the server at an endpoint, without any I/O.
func Connect(e *wire.Endpoint) *Server {
	return &Server{Endpoint: e, api: api.NewClient(e.URL, e.Client)}
}

// do makes one request under a deadline.
func (s *Server) do(ctx context.Context, patience time.Duration, request func(context.Context, *wire.Call) error) error {
	watched, call := s.Begin(ctx, patience)
	err := call.End(request(watched, call))
	if err != nil && ctx.Err() == nil {
		s.suspect.Store(true)
	}
	return err
}

// Version asks the server for its version, which also shows that it is alive.
func (s *Server) Version(ctx context.Context) (version string, err error) {
	err = s.do(ctx, wire.Brief, func(ctx context.Context, _ *wire.Call) error {
		version, err = s.api.Version(ctx)
		return err
	})
	return version, err
}

// lookalike reports a server, such as llama-swap, that gives a version where Ollama does but has no store.
func (s *Server) lookalike(ctx context.Context) bool {
	ctx, call := s.Begin(ctx, wire.Brief)
	_, err := s.api.List(ctx)
	_ = call.End(err)
	return call.Status() == http.StatusNotFound
}

// Is reports whether the server is an Ollama, which has or lacks the named model.
// In doubt it says yes, so that a cloud model is never taken for a local one.
func (s *Server) Is(ctx context.Context, name string) bool {
	if version, _ := s.Version(ctx); version == "" {
		return false
	}
	if !s.lookalike(ctx) {
		return true
	}
	_, err := s.show(ctx, name)
	return err == nil
}

// Installed is a model in the server's store.
type Installed struct {
	Name  string
	Size  int64
	Cloud bool
}

// List returns the installed models by name.
func (s *Server) List(ctx context.Context) ([]Installed, error) {
	var models []Installed
	err := s.do(ctx, wire.Brief, func(ctx context.Context, _ *wire.Call) error {
		list, err := s.api.List(ctx)
		if err != nil {
			return err
		}
		for _, m := range list.Models {
			models = append(models, Installed{ShortName(m.Name), m.Size, m.RemoteHost != "" || Cloud(m.Name)})
		}
		return nil
	})
	slices.SortFunc(models, func(a, b Installed) int { return strings.Compare(a.Name, b.Name) })
	return models, err
}

// ShortName drops the tag that goes without saying.
func ShortName(name string) string { return strings.TrimSuffix(strings.TrimSpace(name), ":latest") }

// Cloud reports whether a name says that the model runs on its makers' machines.
func Cloud(name string) bool {
	_, tag, _ := strings.Cut(strings.ToLower(name[strings.LastIndex(name, "/")+1:]), ":")
	return tag == "cloud" || strings.HasSuffix(tag, "-cloud") || strings.HasSuffix(tag, ":cloud")
}

// CloudError refuses a cloud model under Offline only.
func CloudError(name string) error {
	return phrase.Errorf("model.model_runs_cloud_offline", `model %q runs in the cloud, and Offline only is on: choose a local model, or turn that setting off`, name)
}

// ErrNotInstalled is wrapped when the server does not have a model.
var ErrNotInstalled = errors.New("not installed")

func notInstalled(name string) error {
	return phrase.Reword(ErrNotInstalled, phrase.New("model.model_not_installed", `model %q is not installed: run "agentzero model pull %s", or choose another`, name, name))
}

// missing tells Ollama's 404 for a model from that of some other web server.
func missing(err error) bool {
	var status api.StatusError
	return errors.As(err, &status) && status.StatusCode == http.StatusNotFound && strings.Contains(status.ErrorMessage, "model")
}

// CheckName refuses a name that no model can have.
func CheckName(name string) error {
	if !model.ParseName(name).IsValid() {
		return phrase.Errorf("model.not_model_name", "%q is not a model's name: use letters, digits, dots and dashes, like gemma4:e4b", name)
	}
	return nil
}

func (s *Server) show(ctx context.Context, name string) (shown *api.ShowResponse, err error) {
	if err := CheckName(name); err != nil {
		return nil, err
	}
	var raw error
	err = s.do(ctx, wire.Brief, func(ctx context.Context, _ *wire.Call) error {
		shown, raw = s.api.Show(ctx, &api.ShowRequest{Model: name})
		return raw
	})
	if missing(raw) {
		return nil, notInstalled(name)
	}
	return shown, err
}
