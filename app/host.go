package app

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"agentzero/agent"
	"agentzero/agent/llm"
	"agentzero/agent/policy"
	"agentzero/agent/react"
	"agentzero/agent/undo"
	"agentzero/app/config"
	"agentzero/app/models"
	"agentzero/ui/prefs"
)

// Host gives the bot its settings and its model.
type Host struct {
	Store      *config.File
	Models     *models.Service
	Undo       *undo.Store
	Unattended bool
	// Allowed is what --allow lets run for this launch.
	Allowed Allowance
}

// Allowance is what may run unasked besides the rules in the settings.
type Allowance struct {
	Edits bool
	Rules []policy.Rule
}

// Allow reads the values of --allow.
func Allow(values []string) (a Allowance, err error) {
	for _, value := range values {
		if strings.EqualFold(strings.TrimSpace(value), "edits") {
			a.Edits = true
			continue
		}
		rule, err := policy.ParseAllow(value)
		if err != nil {
			return a, err
		}
		a.Rules = append(a.Rules, rule)
	}
	return a, nil
}

// Unless the user sets a limit, a run has so many rounds that make no progress, and so many in all.
const usualRounds, mostRounds = 10, 50

var _ agent.Host = Host{}

// Settings returns the moderator's part of the settings, as they are now.
func (h Host) Settings() agent.Settings {
	all := h.Store.Get()
	a := all.Agent
	settings := agent.Settings{
		Limits: react.Limits{
			MaxRounds: cmp.Or(a.MaxRounds, usualRounds), RoundCap: cmp.Or(a.MaxRounds, mostRounds), MaxCalls: a.MaxCalls, MaxRepeats: a.MaxRepeats, MaxRefusedRounds: a.MaxRefusedRounds,
			WaitTimeout: time.Duration(a.WaitTimeout), NoReAct: !a.ReAct, Unattended: h.Unattended,
		},
		RunTimeout: time.Duration(a.RunTimeout), PromptCalls: a.PromptCalls, ReplyTokens: a.ReplyTokens,
		Approve: a.Approve, Calls: a.Calls, Undo: h.Undo, AllowEdits: h.Allowed.Edits, Rules: slices.Clone(h.Allowed.Rules),
		Model: h.Models.Status().Model,
	}
	for _, rule := range all.Rules {
		settings.Rules = append(settings.Rules, policy.Rule(rule))
	}
	return settings
}

// Remember saves an "always allow" rule.
func (h Host) Remember(rule policy.Rule) error {
	return h.Store.Update(func(s *prefs.Settings) {
		if !slices.Contains(s.Rules, prefs.Rule(rule)) {
			s.Rules = append(s.Rules, prefs.Rule(rule))
		}
	})
}

// Provider heeds a "model use" from another process. A file that has gone wrong since leaves the settings as they were.
func (h Host) Provider(ctx context.Context) (llm.Provider, error) {
	_ = h.Store.Reload()
	return h.Models.Provider(ctx)
}
