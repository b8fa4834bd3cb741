package app

import (
	"context"
	"slices"
	"time"

	"agentzero/agent"
	"agentzero/agent/llm"
	"agentzero/agent/policy"
	"agentzero/agent/react"
	"agentzero/app/config"
	"agentzero/app/models"
	"agentzero/ui/prefs"
)

// Host gives the bot its settings and its model.
type Host struct {
	Store      *config.File
	Models     *models.Service
	Unattended bool
}

var _ agent.Host = Host{}

// Settings returns the moderator's part of the settings, as they are now.
func (h Host) Settings() agent.Settings {
	all := h.Store.Get()
	a := all.Agent
	settings := agent.Settings{
		Limits: react.Limits{
			MaxRounds: a.MaxRounds, MaxCalls: a.MaxCalls, MaxRepeats: a.MaxRepeats, MaxRefusedRounds: a.MaxRefusedRounds,
			WaitTimeout: time.Duration(a.WaitTimeout), NoReAct: !a.ReAct, Unattended: h.Unattended,
		},
		RunTimeout: time.Duration(a.RunTimeout), PromptCalls: a.PromptCalls, ReplyTokens: a.ReplyTokens,
		Approve: a.Approve, Model: h.Models.Status().Model,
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
