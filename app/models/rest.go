package models

import (
	"context"
	"time"
)

const restPatience = 5 * time.Second

// unloader is a provider whose server can be told to free its model.
type unloader interface {
	Unload(context.Context) error
}

// use keeps Rest away until done is called.
func (s *Service) use() (done func()) {
	s.inUse.RLock()
	return s.inUse.RUnlock
}

// Rest frees the memory of the models that we had a local Ollama load, and ends
// an Ollama that we started. The next call brings both back. While a call or a
// download is under way it does nothing, and reports false.
func (s *Service) Rest() bool {
	if !s.inUse.TryLock() {
		return false
	}
	defer s.inUse.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), restPatience)
	defer cancel()
	for _, model := range s.loaded {
		_ = model.Unload(ctx) // a server that is gone holds no model
	}
	clear(s.loaded)
	s.local.Rest()
	return true
}
