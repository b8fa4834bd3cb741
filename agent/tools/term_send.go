package tools

import (
	"strings"

	"agentzero/agent/files"
	"agentzero/agent/policy"
	"agentzero/bridge/job"
	"agentzero/bridge/phrase"
	"agentzero/bridge/tab"
)

// TermSend runs a command.
const TermSend Name = "term_send"

var _ = Define(Spec{
	Name: TermSend, Main: "text", Sends: true, InTurn: true,
	About: "Run a shell command. Waits until it ends, then returns its exit status and output.",
	// With every shell busy the call names no tab, and gets a new one.
	Forms: func(f Facts) []Form {
		tab := f.tabSlot(TermSend)
		return One(Free("text"), Slot{Name: "tab", Values: tab.Values, Optional: len(tab.Values) < 2})
	},
}, func(w *World, a struct {
	Tab        string `json:"tab,omitempty"`
	Text       string `json:"text" jsonschema:"the command"`
	Background bool   `json:"background,omitempty" jsonschema:"true for a server that keeps running"`
}) (Intent, error) {
	tab, err := w.tab(TermSend, a.Tab)
	if err != nil {
		return Intent{}, err
	}
	return w.command(tab, a.Text, a.Background), nil
})

func (w *World) command(tab *tab.Tab, text string, background bool) Intent {
	info, facts := tab.Info(), tab.Facts()
	root, worktree := w.Workspace().Dir, ""
	if info.Spec.Root != "" && !(files.Root{Dir: info.Spec.Root}).Locate(facts.Dir).Outside {
		root, worktree = info.Spec.Root, info.Spec.Root
	}
	return Intent{
		Tab: info.Name, Text: text, Dir: facts.Dir, Worktree: worktree, Destination: w.destination(tab),
		Judge: func(text string, rules []policy.Rule) policy.Verdict {
			if !info.OwnPrompt {
				return policy.Verdict{Ask: true, Reason: unchecked}
			}
			return policy.Check(text, policy.Context{Workspace: root, Facts: facts, Rules: rules})
		},
		Rules: func(text string) []policy.Rule {
			return []policy.Rule{{Dir: facts.Dir, Kind: policy.Exact, Command: strings.TrimSpace(text)}}
		},
		Run: func(text string) (Result, error) {
			// What was judged for our shell may not go to a program that has taken the tab since.
			order := job.Order{Kind: job.Command, Text: text, Background: background, OwnPrompt: info.OwnPrompt, KeepShell: true}
			return Result{Text: "Sent."}, w.Send(tab, order, text)
		},
	}
}

var unchecked = phrase.New("tool.goes_program_whose_commands", "It goes to a program whose commands cannot be checked.")
