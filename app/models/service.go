// Package models turns the settings into a provider, and manages the models of
// the local Ollama for the command line and the window.
package models

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rs/zerolog"

	"agentzero/agent/llm"
	"agentzero/agent/llm/ollama"
	"agentzero/agent/llm/openai"
	"agentzero/agent/llm/wire"
	"agentzero/app/home"
	"agentzero/bridge/phrase"
	"agentzero/ui/prefs"
)

const kindOpenAI = "openai"

// Service is safe for concurrent use.
type Service struct {
	store prefs.Store
	*machine

	mu        sync.Mutex
	endpoints map[prefs.Provider]*wire.Endpoint // by a provider less its model
	last      outcome
}

// machine is what every service of one engine shares.
type machine struct {
	dirs  home.Dirs
	local *ollama.Local

	inUse  sync.RWMutex        // read-locked by all that talks to a server, so that Rest can tell
	turn   chan struct{}       // held by the one call that a local model has; Go wakes senders in order
	loaded map[string]unloader // by model; guarded by turn, or by inUse alone
}

// choice is all in the settings that a provider depends on.
type choice struct {
	prefs.Provider
	offline bool
	context int
}

// outcome is what came of a choice.
type outcome struct {
	choice
	provider llm.Provider // nil after a failure
	info     llm.Info
}

// New starts nothing until a model is needed.
func New(store prefs.Store, dirs home.Dirs, log zerolog.Logger) *Service {
	find := func() ollama.Install {
		exe, _ := os.Executable()
		return ollama.Find(exe)
	}
	shared := &Service{machine: &machine{dirs: dirs, turn: make(chan struct{}, 1), loaded: map[string]unloader{},
		local: ollama.NewLocal(find, filepath.Join(dirs.Log, "ollama.log"), log)}}
	return shared.With(store)
}

// With returns a service for other settings, such as a window's with its flags. It shares this one's Ollama and its queue.
func (s *Service) With(store prefs.Store) *Service {
	return &Service{store: store, machine: s.machine, endpoints: map[prefs.Provider]*wire.Endpoint{}}
}

// Close stops the Ollama that we started, if any.
func (s *Service) Close() {
	s.local.Close()
	s.forget()
}

// forget drops what was learnt, after a model or a key has changed.
func (s *Service) forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.endpoints {
		e.Close()
	}
	clear(s.endpoints)
	s.last = outcome{}
}

func (s *Service) choice() choice {
	settings := s.store.Get()
	c := choice{offline: settings.Offline, context: settings.Agent.ContextTokens}
	if i := indexOf(settings.Providers, settings.Provider); i >= 0 {
		c.Provider = settings.Providers[i]
	}
	return c
}

func indexOf(providers []prefs.Provider, name string) int {
	return slices.IndexFunc(providers, func(p prefs.Provider) bool { return strings.EqualFold(p.Name, strings.TrimSpace(name)) })
}

// Provider returns the provider for the settings as they are now, already
// described. It finds or starts Ollama, and so does each of its calls if that
// one has died. While the settings stay the same it does no I/O.
func (s *Service) Provider(ctx context.Context) (llm.Provider, error) {
	c := s.choice()
	s.mu.Lock()
	last := s.last
	s.mu.Unlock()
	if last.choice == c && last.provider != nil {
		return last.provider, nil
	}
	defer s.use()()
	last = outcome{choice: c}
	provider, err := s.open(ctx, c)
	if err == nil {
		last.info, err = provider.Describe(ctx)
	}
	if err == nil {
		last.provider = provider
	}
	if ctx.Err() == nil {
		s.mu.Lock()
		s.last = last
		s.mu.Unlock()
	}
	return last.provider, err
}

// Status does no I/O. Before the first call of Provider it trusts the settings.
func (s *Service) Status() llm.Status {
	c := s.choice()
	status := llm.Status{Provider: c.Name, Model: c.Model, Ready: c.Model != "", Remote: Remote(c.Provider)}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.last.choice == c {
		if status.Ready = s.last.provider != nil; status.Ready {
			status.Model, status.Remote = s.last.info.Model, s.last.info.Remote
		}
	}
	return status
}

// Remote reports whether text given to p would leave this machine, as far as
// its settings tell.
func Remote(p prefs.Provider) bool {
	u, err := wire.Parse(p.URL)
	return err == nil && !wire.Loopback(u.Hostname()) || ollama.Cloud(p.Model)
}

// ErrNoModel is returned by Provider when the settings name no model and none
// is the obvious one.
var ErrNoModel = phrase.Errorf("model.no_model_chosen", `no model is chosen: pick one in Settings, or see "agentzero model list"`)

func (s *Service) open(ctx context.Context, c choice) (llm.Provider, error) {
	if c.Model == "" {
		survey, err := s.survey(ctx, c)
		if err != nil {
			return nil, err
		}
		if c.Model = obvious(survey.Offers); c.Model == "" {
			return nil, ErrNoModel
		}
	}
	if c.Kind == kindOpenAI {
		e, err := s.endpoint(c)
		return queued{&openai.Model{Server: e, Name: c.Model, Context: c.context, Offline: c.offline}, s}, err
	}
	return queued{&ollama.Model{Name: c.Model, Context: c.context, Offline: c.offline,
		Server: func(ctx context.Context) (*ollama.Server, error) { return s.ollama(ctx, c) }}, s}, nil
}

// ollama returns the server of c if that is an Ollama, and else the local one.
func (s *Service) ollama(ctx context.Context, c choice) (*ollama.Server, error) {
	if c.URL == "" || c.Kind == kindOpenAI {
		return s.local.Server(ctx)
	}
	e, err := s.endpoint(c)
	if err != nil {
		return nil, err
	}
	return ollama.Connect(e), nil
}

// endpoint is the one way to a server that the user named, so Offline only is held here.
func (s *Service) endpoint(c choice) (*wire.Endpoint, error) {
	u, err := wire.Parse(c.URL)
	if err != nil {
		return nil, err
	}
	if c.offline && !wire.Loopback(u.Hostname()) {
		return nil, phrase.Errorf("model.provider_offline_only", "provider %q is at %s, and Offline only is on: choose a local provider, or turn that setting off", c.Name, u.Host)
	}
	c.Model = ""
	s.mu.Lock()
	e := s.endpoints[c.Provider]
	s.mu.Unlock()
	if e != nil {
		return e, nil
	}
	key, err := keyOf(c.Provider)
	if err != nil {
		return nil, err
	}
	if c.Kind != kindOpenAI {
		// Other tools want these endings, so users paste them.
		u.Path = strings.TrimSuffix(strings.TrimSuffix(u.Path, "/v1"), "/api")
	}
	u.Path = strings.TrimSuffix(u.Path, "/chat/completions")
	s.mu.Lock()
	defer s.mu.Unlock()
	s.endpoints[c.Provider] = wire.New(u, key)
	return s.endpoints[c.Provider], nil
}
