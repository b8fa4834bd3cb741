package tools

import (
	"slices"
	"time"

	"agentzero/agent/event"
	"agentzero/agent/policy"
	"agentzero/bridge/phrase"
)

// TermSendKey types into a running program.
const TermSendKey Name = "term_send_key"

const keyWait = 2 * time.Second

var _ = Define(Spec{
	Name: TermSendKey, Main: "text", About: "Answer or interrupt the program running in a tab.", Blank: []string{"text"},
	Forms: func(f Facts) []Form {
		return One(Free("text"), f.tabSlot(TermSendKey), Pick("key", "enter", "ctrl+c", "ctrl+d", "esc", "tab", "up", "down"))
	},
}, func(w *World, a struct {
	Tab  string `json:"tab,omitempty"`
	Text string `json:"text,omitempty" jsonschema:"typed first"`
	Key  string `json:"key,omitempty" jsonschema:"enter, ctrl+c, esc, up..."`
}) (Intent, error) {
	if a.Key == "" && a.Text == "" {
		return Intent{}, phrase.Errorf("tool.key_text_both_missing", `"key" and "text" are both missing`)
	}
	tab, err := w.tab(TermSendKey, a.Tab)
	if err != nil {
		return Intent{}, err
	}
	info := tab.Info()
	if info.OwnPrompt {
		return Intent{}, phrase.Errorf("tool.no_program_running_tab", "no program is running in tab %s: use term_send to run a command", info.Name)
	}
	var key []byte
	if a.Key != "" {
		if key, err = tab.Screen().KeyBytes(a.Key); err != nil {
			return Intent{}, err
		}
	}
	shown, verdict := &a.Text, policy.Verdict{Ask: true, Reason: phrase.New("tool.types_into_running_program", "It types into a running program.")}
	switch interrupt := string(key) == "\x03"; {
	case a.Text != "" && a.Key != "":
		verdict.Reason = phrase.New("tool.types_into_running_program_then", "It types into a running program, then presses %s.", a.Key)
	case a.Text != "":
	case interrupt && slices.Contains(w.Jobs, info.Job):
		shown, verdict = &a.Key, policy.Verdict{Reads: true}
	case interrupt:
		shown, verdict.Reason = &a.Key, phrase.New("tool.interrupts_program_moderator_did", "It interrupts a program that the moderator did not start.")
	default:
		shown, verdict.Reason = &a.Key, phrase.New("tool.presses_key_running_program", "It presses this key in a running program.")
	}
	return Intent{
		Tab: info.Name, Text: *shown, Destination: w.destination(tab),
		Judge: func(string, []policy.Rule) policy.Verdict { return verdict },
		Run: func(text string) (Result, error) {
			*shown = text
			if err := w.Record(event.Event{Type: event.Keys, Tab: info.Name, Text: a.Text, Name: a.Key}); err != nil {
				return Result{}, err
			}
			// Keys for a program that has since ended would be a command.
			if now := tab.Info(); now.OwnPrompt || now.Job != info.Job {
				return Result{}, phrase.Errorf("tool.program_ended_before_keys", "the program ended before the keys were sent")
			}
			if err := tab.Press(w.Ctx, a.Key, a.Text); err != nil {
				return Result{}, err
			}
			tab.Settle(w.Ctx, keyWait)
			return shows(tab, ScreenLines), nil
		},
	}, nil
})
