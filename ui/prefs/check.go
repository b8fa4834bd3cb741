package prefs

import (
	"cmp"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"agentzero/agent/policy"
	"agentzero/bridge/phrase"
)

// Mistake is a value that a setting cannot have.
type Mistake struct {
	Key   string // as in the file: "agent.max_rounds", "providers.url"
	Index int    // which of the providers or rules
	Err   error  // what it must be instead
}

func (m *Mistake) Error() string { return m.Key + ": " + m.Err.Error() }
func (m *Mistake) Unwrap() error { return m.Err }

var variableName = regexp.MustCompile(`^[A-Za-z_]\w{0,63}$`)

// Check tidies letter case and stray spaces, and returns the first *Mistake.
func (s *Settings) Check() error {
	a, t := &s.Agent, &s.Terminal
	t.Shell, t.Font, t.Colors = strings.TrimSpace(t.Shell), strings.TrimSpace(t.Font), strings.TrimSpace(t.Colors)
	if m := cmp.Or(
		oneOf("theme", &s.Theme, "system", "dark", "light"),
		oneOf("language", &s.Language, "system", "en", "ko"),
		oneOf("agent.approve", &a.Approve, "ask", "safe", "all"),
		within("agent.max_rounds", a.MaxRounds, 0, 1000),
		oneOf("agent.calls", &a.Calls, "auto", "native", "grammar"),
		within("agent.wait_timeout", a.WaitTimeout, Duration(time.Millisecond), Duration(24*time.Hour)),
		within("agent.run_timeout", a.RunTimeout, Duration(time.Millisecond), Duration(720*time.Hour)),
		within("agent.prompt_calls", a.PromptCalls, 1, 100),
		within("agent.max_calls", a.MaxCalls, 1, 100),
		within("agent.max_repeats", a.MaxRepeats, 1, 1000),
		within("agent.max_refused_rounds", a.MaxRefusedRounds, 1, 1000),
		within("agent.context_tokens", a.ContextTokens, 2048, 2_000_000),
		within("agent.reply_tokens", a.ReplyTokens, 16, max(16, a.ContextTokens/2)),
		oneOf("terminal.painter", &t.Painter, "raster", "classic"),
		within("terminal.font_size", t.FontSize, 6, 72),
		within("terminal.scrollback", t.Scrollback, 0, 1_000_000),
		within("history.retention_days", s.History.RetentionDays, 0, 36500),
		s.checkProviders(),
		s.checkRules(),
		s.Keys.check(),
		s.checkWorktrees(),
	); m != nil {
		return m
	}
	return nil
}

func (s *Settings) checkProviders() *Mistake {
	for i := range s.Providers {
		if m := s.Providers[i].check(s.Providers[:i]); m != nil {
			m.Index = i
			return m
		}
	}
	if named(s.Providers, Local) < 0 {
		s.Providers = append(Defaults().Providers, s.Providers...)
	}
	if i := named(s.Providers, s.Provider); i >= 0 {
		s.Provider = s.Providers[i].Name
		return nil
	}
	var names []string
	for _, p := range s.Providers {
		names = append(names, p.Name)
	}
	return oneOf("provider", &s.Provider, names...)
}

func named(providers []Provider, name string) int {
	return slices.IndexFunc(providers, func(p Provider) bool { return strings.EqualFold(p.Name, strings.TrimSpace(name)) })
}

func (p *Provider) check(earlier []Provider) *Mistake {
	for _, field := range []*string{&p.Name, &p.URL, &p.Model, &p.KeyEnv} {
		*field = strings.TrimSpace(*field)
	}
	if strings.EqualFold(p.Name, Local) {
		p.Name = Local
	}
	p.Kind = cmp.Or(p.Kind, "ollama")
	if m := oneOf("providers.kind", &p.Kind, "ollama", "openai"); m != nil {
		return m
	}
	// These messages leave the value out, as it may be a key put in the wrong place.
	address, err := url.Parse(p.URL)
	switch {
	case p.Name == "" || named(earlier, p.Name) >= 0:
		return &Mistake{Key: "providers.name", Err: phrase.Errorf("settings.each_provider_needs_name", "each provider needs a name of its own")}
	case p.KeyEnv != "" && !variableName.MatchString(p.KeyEnv):
		return &Mistake{Key: "providers.key_env", Err: phrase.Errorf("settings.must_name_variable_not", "must be the name of a variable, not the key itself")}
	case p.URL == "" && p.Kind == "ollama":
		return nil
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return &Mistake{Key: "providers.url", Err: phrase.Errorf("settings.must_start_http_https", "must start with http:// or https:// and name a host")}
	}
	return nil
}

func (s *Settings) checkRules() *Mistake {
	var rules []Rule
	seen := map[Rule]bool{}
	for i, r := range s.Rules {
		r = r.Tidy()
		switch {
		case r.Kind != policy.Exact && r.Kind != policy.Program && r.Kind != policy.Prompt:
			return &Mistake{Key: "rules.kind", Index: i, Err: phrase.Errorf("settings.must_one_not", "must be one of %s, not %q", "exact, program, prompt", r.Kind)}
		case !filepath.IsAbs(r.Dir) && (r.Dir != "" || r.Kind != policy.Program):
			return &Mistake{Key: "rules.dir", Index: i, Err: phrase.Errorf("settings.must_full_path_folder", "must be the full path of a folder")}
		case r.Command == "":
			return &Mistake{Key: "rules.command", Index: i, Err: phrase.Errorf("settings.must_not_empty", "must not be empty")}
		case r.Kind == policy.Program && !allowable(r.Command):
			return &Mistake{Key: "rules.command", Index: i, Err: phrase.Errorf("settings.must_program_subcommand_script", `must be a program with its subcommand or script, such as "go test", that destroys nothing`)}
		case !seen[r]:
			seen[r] = true
			rules = append(rules, r)
		}
	}
	s.Rules = rules
	return nil
}

func allowable(command string) bool {
	_, err := policy.ParseAllow(command)
	return err == nil
}

func oneOf(key string, value *string, allowed ...string) *Mistake {
	tidy := strings.ToLower(strings.TrimSpace(*value))
	if !slices.Contains(allowed, tidy) {
		return &Mistake{Key: key, Err: phrase.Errorf("settings.must_one_not", "must be one of %s, not %q", strings.Join(allowed, ", "), *value)}
	}
	*value = tidy
	return nil
}

func within[T cmp.Ordered](key string, value, low, high T) *Mistake {
	if value >= low && value <= high {
		return nil
	}
	return &Mistake{Key: key, Err: phrase.Errorf("settings.must_from_not", "must be from %v to %v, not %v", low, high, value)}
}
