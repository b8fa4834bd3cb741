package models

import (
	"context"
	"strings"

	"agentzero/agent/llm/ollama"
	"agentzero/bridge/phrase"
	"agentzero/ui/prefs"
)

// Named returns one of the providers in the settings; "" is the one in use.
func (s *Service) Named(name string) (prefs.Provider, error) {
	if name == "" {
		return s.choice().Provider, nil
	}
	providers := s.store.Get().Providers
	if i := indexOf(providers, name); i >= 0 {
		return providers[i], nil
	}
	var names []string
	for _, p := range providers {
		names = append(names, p.Name)
	}
	return prefs.Provider{}, phrase.Errorf("model.no_provider", "there is no provider %q: the settings have %s", name, strings.Join(names, ", "))
}

// Use makes a model of a provider the moderator's, if it can be used.
func (s *Service) Use(ctx context.Context, provider, model string) error {
	defer s.use()()
	c := s.choice()
	var err error
	if c.Provider, err = s.Named(provider); err != nil {
		return err
	}
	if c.Model = strings.TrimSpace(model); c.Kind != kindOpenAI {
		c.Model = ollama.ShortName(model)
	}
	candidate, err := s.open(ctx, c)
	if err != nil {
		return err
	}
	info, err := candidate.Describe(ctx)
	if err != nil {
		return err
	}
	// Known before the watchers hear of the change, so that they see a true Status.
	s.mu.Lock()
	s.last = outcome{c, candidate, info}
	s.mu.Unlock()
	return s.store.Update(func(settings *prefs.Settings) {
		if i := indexOf(settings.Providers, c.Name); i >= 0 {
			settings.Provider, settings.Providers[i].Model = c.Name, c.Model
		}
	})
}
