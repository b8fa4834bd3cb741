package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentzero/agent/event"
	"agentzero/agent/policy"
	"agentzero/agent/prompt"
	"agentzero/agent/react"
	"agentzero/agent/tools"
	"agentzero/bridge"
)

const (
	defaultLines = 40
	maxLines     = 2000
	startWait    = 20 * time.Second // for a shell's start-up files
	keyWait      = 2 * time.Second
)

// acting is one tool call. It runs on a worker.
type acting struct {
	bot   *Bot
	ctx   context.Context
	place bridge.WorkspaceID
	react.Act
}

type outcome = react.ReActProgress

func (b *Bot) act(act react.Act) {
	a := &acting{bot: b, ctx: b.ctx, place: b.place, Act: act}
	b.spawn(func() {
		result, err := a.run()
		result.Ticket, result.Err = act.Ticket, err
		b.inbox.Put(toMachine{result})
	})
}

func (a *acting) run() (outcome, error) {
	args := a.Call.Args
	switch a.Call.Name {
	case tools.StageStatus:
		return a.status(), nil
	case tools.StageOpen:
		return a.open(args)
	case tools.MeetingCreate:
		return a.convene(args)
	case tools.MeetingSay:
		return a.say(args)
	}
	tab, err := a.find(a.Call.Name, args.Tab)
	if err != nil {
		return outcome{}, err
	}
	switch a.Call.Name {
	case tools.TermSend:
		return a.command(tab, args)
	case tools.TermSendKey:
		return a.press(tab, args)
	case tools.StageSend:
		return a.prompt(tab, args)
	}
	lines := min(cmp.Or(max(args.Lines, 0), defaultLines), maxLines)
	return shows(tab, lines), nil
}

// find returns a tab of the run's workspace that can take the tool now.
func (a *acting) find(tool tools.Name, name string) (*bridge.Tab, error) {
	info, err := tools.Find(tool, name, a.bot.look(a.place).Tabs)
	if err != nil {
		return nil, err
	}
	tab, err := a.bot.stage.Tab(info.Name)
	if err != nil {
		return nil, err
	}
	if tool == tools.TermSend {
		a.awaitStart(tab)
	}
	return tab, tools.Refusal(tool, tab.Info())
}

// awaitStart waits for a shell's first prompt, since only then are its aliases known to the policy.
func (a *acting) awaitStart(tab *bridge.Tab) {
	changed, stop := a.bot.stage.Watch()
	defer stop()
	ctx, cancel := context.WithTimeout(a.ctx, startWait)
	defer cancel()
	for info := tab.Info(); info.State == bridge.TabStarting && !info.Peer; info = tab.Info() {
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
	}
}

func shows(tab *bridge.Tab, lines int) outcome {
	info := tab.Info()
	return outcome{
		Text: fmt.Sprintf("Tab %s (%s) shows:", info.Name, prompt.Standing(info)),
		Body: tab.Screen().Tail(lines), Tabs: []string{info.Name},
	}
}

func (a *acting) status() outcome {
	var lines []string
	for _, t := range a.bot.look(a.place).Tabs {
		lines = append(lines, fmt.Sprintf("%s: %s, in %s", t.Name, prompt.Standing(t), t.Dir))
	}
	if lines == nil {
		return outcome{Text: "There is no tab. Open one with stage_open."}
	}
	return outcome{Text: "Tabs:", Body: strings.Join(lines, "\n")}
}

func (a *acting) open(args tools.Args) (outcome, error) {
	profile := strings.ToLower(args.Profile)
	if slices.Contains([]string{"bash", "zsh", "fish", "sh", "terminal"}, profile) {
		profile = "shell"
	}
	if a.ctx.Err() != nil {
		return outcome{}, a.ctx.Err()
	}
	tab, err := a.bot.stage.OpenTab(bridge.TabSpec{Workspace: a.place, Name: args.Name, Profile: profile})
	if err != nil {
		return outcome{}, err
	}
	if tab.Info().Peer {
		err = a.send(tab, bridge.Order{Kind: bridge.Ready}, "")
	} else {
		a.awaitStart(tab)
	}
	return outcome{Text: fmt.Sprintf("Opened tab %s.", tab.Info().Name)}, err
}

func (a *acting) command(tab *bridge.Tab, args tools.Args) (outcome, error) {
	info, facts := tab.Info(), tab.Facts()
	text, err := a.approve(request{tab: info.Name, text: args.Text, judge: func(rules []policy.Rule) policy.Verdict {
		if !info.OwnPrompt {
			return policy.Verdict{Ask: true, Reason: "It goes to a program whose commands cannot be checked."}
		}
		return policy.Check(args.Text, policy.Context{Workspace: a.bot.look(a.place).Dir, Facts: facts, Rules: rules})
	}, rules: func(text string) []policy.Rule { return []policy.Rule{{Dir: facts.Dir, Kind: policy.Exact, Command: text}} }})
	if err != nil {
		return outcome{}, err
	}
	// What was judged for our shell may not go to a program that has taken the tab since.
	order := bridge.Order{Kind: bridge.Command, Text: text, Background: args.Background, OwnPrompt: info.OwnPrompt}
	return outcome{Text: "Sent."}, a.send(tab, order, text)
}

func (a *acting) press(tab *bridge.Tab, args tools.Args) (outcome, error) {
	info := tab.Info()
	if info.OwnPrompt {
		return outcome{}, fmt.Errorf("no program is running in tab %s: use term_send to run a command", info.Name)
	}
	var key []byte
	var err error
	if args.Key != "" {
		if key, err = tab.Screen().KeyBytes(args.Key); err != nil {
			return outcome{}, err
		}
	}
	edited, reason := &args.Text, "It types into a running program."
	switch {
	case args.Text == "":
		edited, reason = &args.Key, "It presses this key in a running program."
	case args.Key != "":
		reason = fmt.Sprintf("It types into a running program, then presses %s.", args.Key)
	}
	interrupt := args.Text == "" && string(key) == "\x03"
	*edited, err = a.approve(request{tab: info.Name, text: *edited, judge: func([]policy.Rule) policy.Verdict {
		return policy.Verdict{Ask: !interrupt, Reason: reason}
	}})
	if err != nil {
		return outcome{}, err
	}
	if err := a.record(told{a.Ticket, event.Event{Type: event.Keys, Tab: info.Name, Text: args.Text, Name: args.Key}}); err != nil {
		return outcome{}, err
	}
	// An approval can take minutes. Keys for a program that has since ended would be a command.
	if now := tab.Info(); now.OwnPrompt || now.Job != info.Job {
		return outcome{}, errors.New("the program ended before the keys were sent")
	}
	if err := tab.Press(a.ctx, args.Key, args.Text); err != nil {
		return outcome{}, err
	}
	tab.Settle(a.ctx, keyWait)
	return shows(tab, timeoutLines), nil
}
