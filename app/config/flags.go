package config

import (
	"slices"
	"strings"
	"time"

	"agentzero/ui/prefs"
)

// Flags are the settings that a command line gives for one launch. A zero value changes nothing.
type Flags struct {
	Provider, URL, Model string
	Approve              string
	WaitTimeout          *time.Duration
	MaxRounds            *int
	NoReact              bool
}

// Apply is for File.Override.
func (f Flags) Apply(s *prefs.Settings) {
	f.choose(s)
	if f.Approve != "" {
		s.Agent.Approve = f.Approve
	}
	if f.WaitTimeout != nil {
		s.Agent.WaitTimeout = prefs.Duration(*f.WaitTimeout)
	}
	if f.MaxRounds != nil {
		s.Agent.MaxRounds = *f.MaxRounds
	}
	if f.NoReact {
		s.Agent.ReAct = false
	}
}

// choose leaves a wrong provider or address for the settings' own check to refuse.
func (f Flags) choose(s *prefs.Settings) {
	find := func(match func(prefs.Provider) bool) int { return slices.IndexFunc(s.Providers, match) }
	if f.Provider != "" {
		s.Provider = f.Provider
	}
	i := find(func(p prefs.Provider) bool { return strings.EqualFold(p.Name, s.Provider) })
	if i < 0 && f.URL == "" {
		i = find(func(p prefs.Provider) bool { return strings.EqualFold(p.Kind, f.Provider) })
	}
	if f.URL != "" {
		made := prefs.Provider{Name: prefs.FromFlags, Kind: f.Provider, URL: f.URL}
		switch {
		case f.Provider == "":
			made.Kind = "ollama"
		case i >= 0:
			made.Kind = s.Providers[i].Kind
		}
		if i >= 0 {
			made.Model = s.Providers[i].Model
		}
		// A provider that the user has set up at this very address keeps its key.
		if i = find(func(p prefs.Provider) bool { return p.URL == f.URL && strings.EqualFold(p.Kind, made.Kind) }); i < 0 {
			i, s.Providers = len(s.Providers), append(s.Providers, made)
		}
	}
	if i < 0 {
		return
	}
	s.Provider = s.Providers[i].Name
	if f.Model != "" {
		s.Providers[i].Model = f.Model
	}
}

// Fork returns the settings with flags on top that nobody else sees. Until stop, each follows what the other saves.
func (f *File) Fork(flags Flags) (fork *File, stop func(), err error) {
	f.mu.Lock()
	fork = &File{path: f.path, saved: f.saved.Clone()}
	fork.live.Store(new(f.saved.Clone()))
	live := f.Get()
	f.mu.Unlock()
	if err := fork.Override(func(s *prefs.Settings) {
		*s = live
		flags.Apply(s)
	}); err != nil {
		return nil, nil, err
	}
	stop = f.Watch(func(prefs.Settings) { _ = fork.Reload() }) // whoever reloads next reports a mistake
	fork.Watch(func(prefs.Settings) { _ = f.Reload() })
	return fork, stop, nil
}

// Change is Update for a change that was made in a copy of the settings.
func (f *File) Change(before, after prefs.Settings) error {
	return f.Update(func(s *prefs.Settings) { *s = merge(*s, before, after) })
}
