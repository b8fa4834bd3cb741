package tools

import (
	"cmp"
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
	Profile  string `json:"profile" jsonschema:"shell, or an AI CLI"`
	Name     string `json:"name,omitempty"`
	Worktree bool   `json:"worktree,omitempty"`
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
	named := func(p peer.Profile) bool {
		return p.Command != "" && slices.Contains([]string{p.Name, strings.ToLower(p.Label), p.App}, profile)
	}
	spec, like := w.likePeer(profile, profile == roster.ShellProfile || slices.ContainsFunc(w.Stage.Installed(), named))
	if !like {
		spec.Profile = profile
	}
	spec.Workspace, spec.Name, spec.Worktree = w.Workspace().ID, a.Name, a.Worktree
	intent, _ := unguarded(func() (Result, error) { return w.open(spec) })
	// A profile that does not exist needs no approval to be refused.
	if like || slices.ContainsFunc(w.Stage.Profiles(), named) {
		program := cmp.Or(spec.Command, spec.Profile)
		intent.Tab, intent.Summary = a.Name, phrase.New("step.open_peer", "Start %s in a new tab", program)
		if a.Worktree {
			intent.Summary, intent.Elsewhere = phrase.New("step.open_peer_worktree", "Start %s in a new tab, in its own worktree", program), true
		}
		intent.Judge = always(policy.Verdict{Ask: true, Reason: phrase.New("tool.starts_ai_cli", "It starts an AI CLI, which acts under its own permissions.")})
	} else if a.Worktree {
		intent.Summary, intent.Elsewhere, intent.Judge = phrase.New("step.open_worktree", "Open a shell in its own worktree"), true, always(policy.Verdict{})
	}
	if a.Worktree {
		if _, err := w.Stage.Repo(w.Ctx, w.Workspace().Dir); err != nil {
			return Intent{}, err
		}
	}
	return intent, nil
})

func (w *World) open(spec roster.TabSpec) (Result, error) {
	if err := w.Ctx.Err(); err != nil {
		return Result{}, err
	}
	tab, err := w.Stage.OpenTab(spec)
	if err != nil {
		return Result{}, err
	}
	info := tab.Info()
	if info.Peer {
		err = w.Send(tab, job.Order{Kind: job.Ready}, "")
	} else {
		w.awaitStart(tab)
	}
	if spec.Worktree {
		return Result{Text: fmt.Sprintf("Opened tab %s in a new worktree, %s. It starts at the last commit, without what is uncommitted.", info.Name, info.Dir)}, err
	}
	return Result{Text: fmt.Sprintf("Opened tab %s.", info.Name)}, err
}
