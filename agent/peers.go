package agent

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"agentzero/agent/policy"
	"agentzero/agent/tools"
	"agentzero/bridge"
	"agentzero/bridge/peer"
)

// approvePrompt asks before text goes to peers, since a peer acts on it. The
// user may allow all prompts to one known CLI in one workspace, which then
// leaves the guarding to that CLI's own permissions. An unknown program might
// take the text as a command, so it always asks.
func (a *acting) approvePrompt(tabs []*bridge.Tab, text string) (string, error) {
	var names []string
	var needed []policy.Rule
	known, dir := true, a.bot.look(a.place).Dir
	for _, tab := range tabs {
		info := tab.Info()
		names, known = append(names, info.Name), known && info.Profile != peer.Generic
		if rule := (policy.Rule{Dir: dir, Kind: policy.Prompt, Command: info.Profile}); !slices.Contains(needed, rule) {
			needed = append(needed, rule)
		}
	}
	return a.approve(request{
		tab: strings.Join(names, ", "), text: text,
		rules: func(string) []policy.Rule { return needed },
		judge: func(rules []policy.Rule) policy.Verdict {
			if !known {
				return policy.Verdict{Ask: true, Reason: "It goes to a program whose commands cannot be checked."}
			}
			missing := slices.ContainsFunc(needed, func(r policy.Rule) bool { return !slices.Contains(rules, r) })
			return policy.Verdict{Ask: missing, Rememberable: true, Reason: "An AI CLI will act on it. To always allow covers every prompt to that CLI in this workspace."}
		},
	})
}

func (a *acting) prompt(tab *bridge.Tab, args tools.Args) (outcome, error) {
	text, err := a.approvePrompt([]*bridge.Tab{tab}, args.Text)
	if err != nil {
		return outcome{}, err
	}
	return outcome{Text: "Sent."}, a.send(tab, bridge.Order{Kind: bridge.Prompt, Text: text}, text)
}

func (a *acting) convene(args tools.Args) (outcome, error) {
	var names []string
	tabs := a.bot.look(a.place).Tabs
	for _, name := range args.Tabs {
		info, err := tools.Find(tools.StageSend, name, tabs)
		if err != nil {
			return outcome{}, err
		}
		if !info.Peer {
			return outcome{}, fmt.Errorf("tab %s is a shell: only peers can meet", info.Name)
		}
		if !slices.Contains(names, info.Name) {
			names = append(names, info.Name)
		}
	}
	return outcome{Text: fmt.Sprintf("The meeting of %s has started. Ask them with meeting_say.", strings.Join(names, ", ")), Tabs: names}, nil
}

// say puts the question to each participant that can take it. The outcome's Tabs are those that cannot.
func (a *acting) say(args tools.Args) (outcome, error) {
	var present []*bridge.Tab
	var heard []string
	result := outcome{Text: "Sent."}
	for _, p := range a.Prompts {
		if tab, err := a.find(tools.StageSend, p.Tab); err != nil {
			result.Tabs = append(result.Tabs, p.Tab)
		} else {
			present, heard = append(present, tab), append(heard, p.Text)
		}
	}
	if present == nil {
		return outcome{}, errors.New("every participant's tab is closed or blocked")
	}
	text, err := a.approvePrompt(present, args.Text)
	if err != nil {
		return outcome{}, err
	}
	for i, tab := range present {
		// A refusal ends that participant's job, which notes it in the minutes.
		_ = a.send(tab, bridge.Order{Kind: bridge.Prompt, Text: heard[i] + text}, text)
	}
	return result, nil
}
