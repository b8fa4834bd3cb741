package ollama

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"agentzero/agent/llm"
)

// ImportBeside is Import that replaces nothing. If name is another model's, it
// takes name-2, name-3 and so on. It returns the name, which for a model that
// was imported before is the one that it has.
func (s *Server) ImportBeside(ctx context.Context, path, name, scratch string, report func(llm.Progress)) (string, error) {
	var taken []string
	free := name
	for {
		if _, err := s.show(ctx, free); errors.Is(err, ErrNotInstalled) {
			break
		} else if err != nil {
			return "", err
		}
		taken = append(taken, free)
		if free = fmt.Sprintf("%s-%d", name, len(taken)+1); len(taken) > maxNamesakes {
			return "", fmt.Errorf("too many models are named like %s: give this one a name with --name", name)
		}
	}
	if err := s.Import(ctx, path, free, scratch, report); err != nil {
		return "", err
	}
	for _, older := range taken {
		if s.same(ctx, older, free) {
			s.remove(ctx, free)
			return older, nil
		}
	}
	return free, nil
}

const maxNamesakes = 100

// same reports whether two models have one recipe and the same weights, whose paths hold their digests.
func (s *Server) same(ctx context.Context, a, b string) bool {
	var (
		recipes [2]recipe
		weights [2][]string
	)
	for i, name := range []string{a, b} {
		shown, err := s.show(ctx, name)
		if err == nil {
			recipes[i], weights[i], err = readModelfile(shown)
		}
		if err != nil || len(weights[i]) == 0 {
			return false
		}
	}
	return reflect.DeepEqual(recipes[0], recipes[1]) && reflect.DeepEqual(weights[0], weights[1])
}
