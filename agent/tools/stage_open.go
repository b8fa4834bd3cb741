package tools

import (
	"fmt"
	"slices"
	"strings"

	"agentzero/agent/policy"
	"agentzero/bridge/job"
	"agentzero/bridge/peer"
	"agentzero/bridge/phrase"
	"agentzero/bridge/roster"
)

// StageOpen opens a tab.
const StageOpen Name = "stage_open"

// OpenArgs are StageOpen's.
type OpenArgs struct {
	Profile string `json:"profile" jsonschema:"shell, or an AI CLI"`
	Name    string `json:"name,omitempty"`
}

var _ = Define(Spec{
	Name: StageOpen, About: "Open another tab.",
	Forms: func(f Facts) []Form {
		return One(Pick("profile", append([]string{roster.ShellProfile}, f.Profiles...)...))
	},
}, func(w *World, a OpenArgs) (Intent, error) {
	profile := strings.ToLower(a.Profile)
	if slices.Contains([]string{"bash", "zsh", "fish", "sh", "terminal"}, profile) {
		profile = roster.ShellProfile
	}
	intent, _ := unguarded(func() (Result, error) {
		if err := w.Ctx.Err(); err != nil {
			return Result{}, err
		}
		tab, err := w.Stage.OpenTab(roster.TabSpec{Workspace: w.Workspace().ID, Name: a.Name, Profile: profile})
		if err != nil {
			return Result{}, err
		}
		if tab.Info().Peer {
			err = w.Send(tab, job.Order{Kind: job.Ready}, "")
		} else {
			w.awaitStart(tab)
		}
		return Result{Text: fmt.Sprintf("Opened tab %s.", tab.Info().Name)}, err
	})
	// A profile that does not exist needs no approval to be refused.
	if slices.ContainsFunc(w.Stage.Profiles(), func(p peer.Profile) bool { return strings.EqualFold(p.Name, profile) }) {
		intent.Tab, intent.Summary = a.Name, phrase.New("step.open_peer", "Start %s in a new tab", profile)
		intent.Judge = func(string, []policy.Rule) policy.Verdict {
			return policy.Verdict{Ask: true, Reason: phrase.New("tool.starts_ai_cli", "It starts an AI CLI, which acts under its own permissions.")}
		}
	}
	return intent, nil
})
