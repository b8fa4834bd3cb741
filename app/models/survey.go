package models

import (
	"context"
	"slices"
	"strings"

	"agentzero/agent/llm"
	"agentzero/agent/llm/ollama"
	"agentzero/agent/llm/openai"
)

// suggestion is a model that we offer to get.
type suggestion struct {
	name           string
	hub            string // where it comes from, if not from Ollama's library
	size, download int64
}

// The models that come from Hugging Face. They are the only ones that we have measured.
const (
	Starter = "smollm3-3b"
	Small   = "smollm2-1.7b-instruct" // for a machine that Starter does not fit
)

// suggestions go from the most capable to the least. The order of the first three is by others' figures: see docs/models.md.
var suggestions = []suggestion{
	{name: "qwen3.5:4b", size: 3.3e9, download: 3.3e9},
	{name: "gemma4:e4b", size: 9.6e9, download: 9.6e9},
	{name: "gemma4:e2b", size: 7.2e9, download: 7.2e9},
	{name: Starter, hub: "hf:HuggingFaceTB/SmolLM3-3B", size: 1.9e9, download: 6.17e9},
	{name: Small, hub: "hf:HuggingFaceTB/SmolLM2-1.7B-Instruct", size: 1.82e9, download: 3.42e9},
}

// fit leaves room for the context, and for the work that the user came to do.
func fit(size, memory int64) llm.Fit {
	const contextBytes, restBytes = 1.5e9, 3e9
	switch {
	case size == 0 || memory == 0:
		return llm.FitUnknown
	case size+contextBytes+restBytes <= memory:
		return llm.Fits
	case size+contextBytes <= memory:
		return llm.Tight
	}
	return llm.TooLarge
}

// Survey looks at the server of the provider in use, finding or starting Ollama.
// Installed models come first.
func (s *Service) Survey(ctx context.Context) (llm.Survey, error) {
	defer s.use()()
	c := s.choice()
	survey, err := s.survey(ctx, c)
	if c.Model == "" {
		c.Model = obvious(survey.Offers)
	}
	if i := findOffer(survey.Offers, c.Model); i >= 0 {
		survey.Offers[i].InUse = survey.Offers[i].Download == 0
	}
	return survey, err
}

func findOffer(offers []llm.Offer, name string) int {
	return slices.IndexFunc(offers, func(o llm.Offer) bool { return strings.EqualFold(ollama.ShortName(o.Name), ollama.ShortName(name)) })
}

func (s *Service) survey(ctx context.Context, c choice) (llm.Survey, error) {
	if c.Kind == kindOpenAI {
		return s.surveyOpenAI(ctx, c)
	}
	server, err := s.ollama(ctx, c)
	if err != nil {
		return llm.Survey{}, err
	}
	survey := llm.Survey{Address: server.URL.Host, Program: server.Program}
	if survey.Version, err = server.Version(ctx); err != nil {
		return llm.Survey{}, err
	}
	installed, err := server.List(ctx)
	if err != nil {
		return llm.Survey{}, err
	}
	if !server.Remote() {
		survey.Memory = memory()
	}
	survey.Offers = offers(installed, survey.Memory)
	return survey, nil
}

func offers(installed []ollama.Installed, memory int64) []llm.Offer {
	var all []llm.Offer
	for _, m := range installed {
		if m.Cloud {
			m.Size = 0
		}
		all = append(all, llm.Offer{Name: m.Name, Size: m.Size, Cloud: m.Cloud, Fit: fit(m.Size, memory)})
	}
	best := slices.IndexFunc(suggestions, func(s suggestion) bool { return fit(s.size, memory) <= llm.Fits })
	if best < 0 {
		best = len(suggestions) - 1
	}
	for _, s := range suggestions {
		if findOffer(all, s.name) < 0 {
			all = append(all, llm.Offer{Name: s.name, Size: s.size, Download: s.download, Fit: fit(s.size, memory)})
		}
	}
	all[findOffer(all, suggestions[best].name)].Recommended = true
	return all
}

func (s *Service) surveyOpenAI(ctx context.Context, c choice) (llm.Survey, error) {
	e, err := s.endpoint(c)
	if err != nil {
		return llm.Survey{}, err
	}
	names, err := (&openai.Model{Server: e}).List(ctx)
	slices.Sort(names)
	survey := llm.Survey{Address: e.URL.Host}
	for _, name := range names {
		survey.Offers = append(survey.Offers, llm.Offer{Name: name, Cloud: ollama.Cloud(name)})
	}
	return survey, err
}

// obvious is the model to use when none was chosen: the only one there is, or
// the best of those that we suggest. So a bundle needs no set-up.
func obvious(offers []llm.Offer) string {
	usable := slices.DeleteFunc(slices.Clone(offers), func(o llm.Offer) bool { return o.Download > 0 || o.Cloud })
	if len(usable) == 1 {
		return usable[0].Name
	}
	for _, s := range suggestions {
		if i := findOffer(usable, s.name); i >= 0 && usable[i].Fit != llm.TooLarge {
			return usable[i].Name
		}
	}
	return ""
}
