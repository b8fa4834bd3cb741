package tools

import (
	"slices"
	"strings"

	"agentzero/agent/policy"
	"agentzero/bridge/job"
	"agentzero/bridge/peer"
	"agentzero/bridge/phrase"
	"agentzero/bridge/tab"
)

// StageSend prompts a peer.
const StageSend Name = "stage_send"

var _ = Define(Spec{
	Name: StageSend, Peers: true, Sends: true, InTurn: true, About: "Give a task to a peer (an AI in a tab). Waits for its report.",
	Forms: func(f Facts) []Form { return One(Pick("tab", f.TabsFor(StageSend)...), Free("text")) },
}, func(w *World, a struct {
	Tab  string `json:"tab,omitempty"`
	Text string `json:"text" jsonschema:"the task"`
}) (Intent, error) {
	to, err := w.tab(StageSend, a.Tab)
	if err != nil {
		return Intent{}, err
	}
	intent := w.prompt([]*tab.Tab{to}, a.Text, phrase.Phrase{}, func(text string) (Result, error) {
		return Result{Text: "Sent."}, w.Send(to, job.Order{Kind: job.Prompt, Text: text}, text)
	})
	if root := to.Info().Spec.Root; root != "" {
		intent.Worktree, intent.Elsewhere = root, true
	}
	return intent, nil
})

// prompt asks before text goes to peers, since a peer acts on it. The user may allow all
// prompts to one known CLI in one workspace, which then leaves the guarding to that CLI's own
// permissions. An unknown program might take the text as a command, so it always asks.
func (w *World) prompt(tabs []*tab.Tab, text string, note phrase.Phrase, run func(string) (Result, error)) Intent {
	var names []string
	var needed []policy.Rule
	known, dir := true, w.Workspace().Dir
	for _, tab := range tabs {
		info := tab.Info()
		names, known = append(names, info.Name), known && info.Profile != peer.Generic
		if rule := (policy.Rule{Dir: dir, Kind: policy.Prompt, Command: info.Profile}); !slices.Contains(needed, rule) {
			needed = append(needed, rule)
		}
	}
	return Intent{
		Tab: strings.Join(names, ", "), Text: text, Destination: w.destination(tabs...), Run: run,
		Rules: func(string) []policy.Rule { return needed },
		Judge: func(_ string, rules []policy.Rule) policy.Verdict {
			if !known {
				return policy.Verdict{Ask: true, Reason: phrase.Join(unchecked, note)}
			}
			missing := slices.ContainsFunc(needed, func(r policy.Rule) bool { return !slices.Contains(rules, r) })
			acts := phrase.New("tool.ai_cli_will_act", "An AI CLI will act on it. To always allow covers every prompt to that CLI in this workspace.")
			return policy.Verdict{Ask: missing, Rememberable: true, Reason: phrase.Join(acts, note)}
		},
	}
}
