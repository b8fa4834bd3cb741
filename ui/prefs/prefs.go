// Package prefs holds the user's settings as plain values. It knows no Fyne and
// no file, so that the window can edit what app/config stores.
package prefs

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"agentzero/agent/policy"
	"agentzero/bridge/phrase"
)

// Settings is all that the user can set. The keys are a public contract.
type Settings struct {
	Provider  string     `toml:"provider"` // the name of the one in use
	Offline   bool       `toml:"offline"`
	Theme     string     `toml:"theme"`    // system, dark or light
	Language  string     `toml:"language"` // system, en or ko
	Agent     Agent      `toml:"agent"`
	Terminal  Terminal   `toml:"terminal"`
	History   History    `toml:"history"`
	Keys      Keys       `toml:"keys"`
	Providers []Provider `toml:"providers"`
	Rules     []Rule     `toml:"rules"`
	Worktrees []Worktree `toml:"worktrees,omitempty"`
}

// Provider is a named model server. It never holds a key.
type Provider struct {
	Name   string `toml:"name"`
	Kind   string `toml:"kind"` // ollama or openai
	URL    string `toml:"url"`  // empty: the local Ollama, found or started
	Model  string `toml:"model"`
	KeyEnv string `toml:"key_env"` // empty: the OS keyring, under Name
}

// Agent holds the moderator's guards and budgets.
type Agent struct {
	ReAct            bool     `toml:"react"`
	Approve          string   `toml:"approve"`    // ask, safe or all
	MaxRounds        int      `toml:"max_rounds"` // 0: ten, and more while the run makes progress
	Calls            string   `toml:"calls"`      // auto, native or grammar
	WaitTimeout      Duration `toml:"wait_timeout"`
	RunTimeout       Duration `toml:"run_timeout"`
	PromptCalls      int      `toml:"prompt_calls"`
	MaxCalls         int      `toml:"max_calls"`
	MaxRepeats       int      `toml:"max_repeats"`
	MaxRefusedRounds int      `toml:"max_refused_rounds"`
	ContextTokens    int      `toml:"context_tokens"`
	ReplyTokens      int      `toml:"reply_tokens"`
	PeerControl      bool     `toml:"peer_control"` // what runs in a tab may use "agentzero mcp --control"
}

// Terminal holds what tabs run and how they look.
type Terminal struct {
	Shell      string  `toml:"shell"`   // empty: the user's own
	Painter    string  `toml:"painter"` // raster or classic
	Font       string  `toml:"font"`    // a family or a file; empty: the bundled one
	FontSize   float64 `toml:"font_size"`
	Scrollback int     `toml:"scrollback"`
	Colors     string  `toml:"colors"` // an Alacritty file, or "alacritty" for the user's own; empty: the theme's
	Editor     string  `toml:"editor"` // empty: $VISUAL or $EDITOR
	// PeersBeside has a peer that the moderator opens share the pane in view.
	PeersBeside bool `toml:"peers_beside"`
}

// History says how long runs are kept.
type History struct {
	RetentionDays int  `toml:"retention_days"` // 0: for ever
	LogContent    bool `toml:"log_content"`    // the log also gets goals, commands and output
	Screens       bool `toml:"screens"`        // each shell's last lines are kept for the next launch
}

// Rule is a policy.Rule as it is stored.
type Rule struct {
	Dir     string      `toml:"dir"`
	Kind    policy.Kind `toml:"kind"`
	Command string      `toml:"command"`
}

// Tidy trims a rule, and gives one without a kind the meaning that it had before there were kinds.
func (r Rule) Tidy() Rule {
	r = Rule{strings.TrimSpace(r.Dir), policy.Kind(strings.ToLower(strings.TrimSpace(string(r.Kind)))), strings.TrimSpace(r.Command)}
	if profile, ok := strings.CutPrefix(r.Command, "# any prompt to "); ok && r.Kind == "" {
		r.Kind, r.Command = policy.Prompt, profile
	}
	r.Kind = cmp.Or(r.Kind, policy.Exact)
	return r
}

// Local names the provider that is always there: the Ollama on this machine.
const Local = "local"

// FromFlags names the provider that --url makes, so that it never gets another provider's key.
const FromFlags = "flags"

// Defaults returns the settings of a new user.
func Defaults() Settings {
	return Settings{
		Provider: Local, Offline: true, Theme: "system", Language: "system",
		Agent: Agent{
			ReAct: true, Approve: "safe", Calls: "auto",
			WaitTimeout: Duration(30 * time.Second), RunTimeout: Duration(2 * time.Hour),
			PromptCalls: 5, MaxCalls: 5, MaxRepeats: 3, MaxRefusedRounds: 3,
			ContextTokens: 8192, ReplyTokens: 1024,
		},
		Terminal:  Terminal{Painter: "raster", FontSize: 14, Scrollback: 10000, PeersBeside: true},
		History:   History{Screens: true},
		Providers: []Provider{{Name: Local, Kind: "ollama"}},
	}
}

// Clone returns a copy that shares nothing.
func (s Settings) Clone() Settings {
	s.Providers, s.Rules = slices.Clone(s.Providers), slices.Clone(s.Rules)
	s.Worktrees = slices.Clone(s.Worktrees)
	return s
}

// ErrNotSaved is wrapped by Store.Update when the change holds for now but
// could not be written.
var ErrNotSaved = phrase.Errorf("settings.change_holds_until_you", "the change holds until you quit, but is not saved")

// Store is the settings of a running app.
type Store interface {
	Get() Settings
	// Update checks the changed settings, saves them and tells the watchers.
	// After any error but ErrNotSaved, nothing has changed.
	Update(change func(*Settings)) error
	// Watch calls f after each change, on the goroutine that made it.
	Watch(f func(Settings)) (stop func())
}
