package prompt

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"agentzero/agent/ledger"
	"agentzero/agent/llm"
	"agentzero/agent/tools"
	"agentzero/bridge/roster"
)

var idle = roster.Tab{Name: "shell", State: roster.Idle, OwnPrompt: true}

func scene(d Dialect, tabs ...roster.Tab) Scene {
	return Scene{Dialect: d, Offer: tools.Offer{Peers: len(tabs) > 2}, Tabs: tabs, PromptCalls: 5, Context: 8192, ReplyTokens: 1024}
}

func TestRead(t *testing.T) {
	const ls, read = `term_send{"tab":"shell","text":"ls"}`, `term_read{"tab":"shell"}`
	const nested = `{"name": "term_send", "arguments": {"text": "ls"}}`
	for _, c := range []struct {
		dialect    Dialect
		text, want string // want is the calls, the answer, or "same"
		err        error
	}{
		{Native, nested, ls, nil},
		{Native, "<tool_call>\n" + nested + "\n</tool_call>\n<tool_call>" + `{"name": "term_read"}</tool_call>`, ls + read, nil},
		{Native, "```json\r\n[" + nested + `, {"name": "term_read", "parameters": {}}]` + "\r\n```", ls + read, nil},
		{Native, `{"tool_calls": [{"function": {"name": "term_send", "arguments": "{\"text\": \"ls\"}"}}]}`, ls, nil},
		{Native, "<think>hm</think>" + nested, ls, nil},
		{Native, "Send " + nested, "same", nil},
		{Native, nested + " would list the files.", "", ErrBroken},
		{Native, `{"name": "widget", "version": "1.0"}`, "same", nil},
		{Native, `{"command": "ls"}`, "same", nil},
		{Native, "42", "same", nil},
		{Native, "[]", "same", nil},
		{Native, nested[:40], "", ErrBroken},
		{Native, "[" + nested + `, {"other": 1}]`, "", ErrBroken},
		{Native, " <think>never closed", "", ErrEmpty},
		{Grammar, `{"command": "ls"}`, ls, nil},
		{Grammar, `[{"command": "ls", "tab": "shell"}, {"term_read": "shell"}]`, ls + read, nil},
		{Grammar, `{"background": "serve"}`, `term_send{"tab":"shell","text":"serve","background":true}`, nil},
		{Grammar, `{"answer": "한 줄"}`, "한 줄", nil},
		{Grammar, `{"answer": " "}`, "", ErrEmpty},
		{Plain, `{"result": "done"}`, "", ErrBroken},

		{Native, "<function=term_send>\n<parameter=text>ls</parameter>\n</function>", "", ErrBroken},
		{Native, `I will look. call:term_send{text:<|"|>ls<|"|>}`, "", ErrBroken},
		{Native, `[TOOL_CALLS]term_send[ARGS]{"text": "ls"}`, "", ErrBroken},
		{Native, `term_send(text="ls")`, "", ErrBroken},
		{Native, "Let me look.\n<tool_call>" + nested + "</tool_call>", "", ErrBroken},
		{Native, "Qwen writes a call as `<function=name>`.", "same", nil},
		{Native, "I used term_send (it runs a command).", "same", nil},
		{Native, "They want a greeting.\n</think>\n\nHello.", "Hello.", nil},
		{Native, "I should list them.</think>" + nested, ls, nil},
		{Native, "A thought ends in `</think>`.", "same", nil},
		{Grammar, `Listing is best.</think>{"command": "ls"}`, ls, nil},
		{Grammar, `{"answer": "It ends in </think> there."}`, "It ends in </think> there.", nil},
		{Grammar, `{"command": "echo ` + strings.Repeat("again ", 300)[:longestText-5] + `"}`, "", ErrLoop},
		{Grammar, `{"command": "` + strings.Repeat("x", longestText) + `"}`, "", ErrLoop},
		{Native, strings.Repeat("and so ", 60), "", ErrLoop},
		{Native, "It printed:" + strings.Repeat("\nretrying now", 60), "same", nil},
		{Native, strings.Repeat("-", 300), "same", nil},
	} {
		said, err := scene(c.dialect, idle).Read(llm.Reply{Text: c.text})
		got := said.Text
		for _, call := range said.Calls {
			if got += call.Identity(); call.Fault != nil {
				got += call.Fault.Error()
			}
		}
		if c.want == "same" {
			c.want = c.text
		}
		if got != c.want || !errors.Is(err, c.err) {
			t.Errorf("%q: got %q, %v; want %q, %v", c.text, got, err, c.want, c.err)
		}
	}
}

func TestCommandGetsANewTabWhenAllAreBusy(t *testing.T) {
	said, _ := scene(Grammar, roster.Tab{Name: "shell", State: roster.Working}).Read(llm.Reply{Text: `{"command": "ls"}`})
	if got := written(Turn{Calls: said.Calls}); got != `[{"stage_open": "shell"}, {"command": "ls"}]` {
		t.Errorf("got %s", got)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		`{"command": "a && b", "background": true}`, `[{"wait": true}, {"term_send_key": "", "key": "esc"}]`, `{"answer": "\u00`,
		`{"meeting_create": "t", "tabs": ["a"]}`, "```json\n{\"function\": {\"name\": \"term_read\", \"parameters\": {\"lines\": \"2\"}}}",
	} {
		f.Add(seed)
	}
	s := scene(Grammar, idle)
	s.Offer.Peers = true
	f.Fuzz(func(t *testing.T, text string) {
		Preview(text)
		said, _ := s.Read(llm.Reply{Text: text})
		for _, call := range said.Calls {
			if call.Fault != nil {
				continue
			}
			// What the history shows the model is the call that it made.
			again, err := s.Read(llm.Reply{Text: written(Turn{Calls: []tools.Call{call}})})
			if err != nil || len(again.Calls) != 1 || again.Calls[0].Identity() != call.Identity() {
				t.Errorf("%s came back as %v, %v", call.Identity(), again, err)
			}
		}
	})
}

func TestPreview(t *testing.T) {
	for partial, want := range map[string]string{"Let me": "Let me", `{"command": "rm`: "", `{"answer": "a\nb \"c\u00`: "a\nb \"c"} {
		if got := Preview(partial); got != want {
			t.Errorf("%q shows %q", partial, got)
		}
	}
}

func TestGrammarHoldsOnlyWhatIsLegalNow(t *testing.T) {
	busy := roster.Tab{Name: "server", State: roster.Working}
	asking := roster.Tab{Name: "install", State: roster.Blocked}
	peer := roster.Tab{Name: "Claude1", State: roster.Idle, Peer: true}
	dialog := roster.Tab{Name: "Codex1", State: roster.Blocked, Peer: true, ForUser: true}
	for want, c := range map[string]struct {
		memory Memory
		tabs   []roster.Tab
	}{
		"command[shell] background[shell] stage_open term_read[shell] answer":               {Memory{}, []roster.Tab{idle}},
		"command background stage_open term_read[server] term_send_key[server] wait answer": {Memory{Open: []string{"x"}}, []roster.Tab{busy}},
		"term_send_key[install]": {Memory{Last: Asked}, []roster.Tab{idle, asking}},
		"command[shell b] background[shell b] stage_open term_read[shell b] list answer": {Memory{}, []roster.Tab{idle, {Name: "b", State: roster.Idle, OwnPrompt: true}}},
		"answer": {Memory{Last: Repeated}, []roster.Tab{idle}},
		"command[shell] background[shell] stage_open stage_send[Claude1] term_read[shell Claude1 Codex1] term_send_key[Claude1] answer": {Memory{}, []roster.Tab{idle, peer, dialog}},
	} {
		c.memory.MaxRounds = 10
		var got []string
		s := scene(Grammar, c.tabs...)
		for _, choice := range Everything(c.memory, s.Offer, tools.Facts{Tabs: c.tabs, Running: c.memory.Open != nil}).grammar(s.PromptCalls).AnyOf {
			name := "list"
			for i, p := range choice.Properties {
				if i == 0 {
					name = p.name
				}
				if p.name == "tab" || p.name == string(tools.TermRead) || p.name == string(tools.StageSend) {
					name += fmt.Sprint(p.schema.Enum)
				}
			}
			if !strings.HasPrefix(name, "file_") && name != string(tools.StageStatus) { // no tab decides these
				got = append(got, name)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %s\nwant %s", strings.Join(got, " "), want)
		}
	}
}

func TestClip(t *testing.T) {
	for _, text := range []string{strings.Repeat("word ", 9000), strings.Repeat("한글\n", 9000), strings.Repeat("7", 9000)} {
		got := Clip("HEAD"+text+"TAIL", 300)
		head, rest, _ := strings.Cut(got, "\n[… ")
		var left int
		_, _ = fmt.Sscan(rest, &left)
		_, tail, _ := strings.Cut(rest, " left out …]\n")
		if !strings.HasPrefix(head, "HEAD") || !strings.HasSuffix(tail, "TAIL") || len(head)+left+len(tail) != len(text)+8 ||
			Tokens(got) > 300 || !utf8.ValidString(got) {
			t.Errorf("%d tokens: %q", Tokens(got), got)
		}
	}
	short, long := "short", strings.Repeat("one\ntwo\n", 9000)
	if Share([]*string{&long, &short}, 1000); short != "short" || Tokens(long) < 900 || Tokens(long+short) > 1000 {
		t.Errorf("shared as %q and %d tokens", short, Tokens(long))
	}
}

func TestProgressDoesNotHideAFailure(t *testing.T) {
	var output string
	for i := range 2000 {
		if output += fmt.Sprintf("ok test %d (%d ms)\n", i, i%17); i == 1000 {
			output += "FAIL in the middle\n"
		}
	}
	Share([]*string{&output}, 2048)
	for _, want := range []string{"ok test 0 ", "bytes left out", "FAIL in the middle", "ok test 1999 "} {
		if !strings.Contains(output, want) || Tokens(output) > 2048 {
			t.Fatalf("%q is not in %s", want, output)
		}
	}
}

// A conversation of any length fits, keeps its present goal and every call's result, and folds rarely.
func TestFolding(t *testing.T) {
	s := scene(Native, idle)
	var history []Turn
	foldings := 0
	for round := range 300 {
		goal := fmt.Sprint("goal ", round/30)
		if round%30 == 0 {
			history = append(history, Turn{Kind: Goal, Text: goal})
		}
		calls := []tools.Call{tools.NewCall(tools.TermSend, tools.Args{Text: fmt.Sprint("step ", round)})}
		history = append(history, Turn{Kind: Reply, Calls: calls}, Turn{Kind: Result, Calls: calls, Text: "Finished:", Body: strings.Repeat("output ", 100)})
		newest := history[len(history)-1]
		folded, err := s.Fit(history, false)
		if err != nil {
			t.Fatal(err)
		}
		if folded != nil {
			history, foldings = folded, foldings+1
		}
		hasGoal := false
		for i, turn := range history {
			hasGoal = hasGoal || turn.Text == goal
			if turn.Kind == Result && (i == 0 || !reflect.DeepEqual(history[i-1].Calls, turn.Calls)) {
				t.Fatalf("round %d: a result has lost its call", round)
			}
		}
		if !hasGoal || history[0].Kind != Goal || !reflect.DeepEqual(history[len(history)-1], newest) || size(history)+s.FixedTokens()+memoryTokens > 8192-1024 {
			t.Fatalf("round %d: %d tokens in %+v", round, size(history), history)
		}
	}
	if foldings == 0 || foldings > 30 {
		t.Errorf("%d foldings in 300 rounds", foldings)
	}
	if _, err := s.Fit([]Turn{{Kind: Goal, Text: strings.Repeat("long goal ", 9000)}}, false); err == nil {
		t.Error("a goal longer than the context fits")
	}
}

func TestMemoryIsBounded(t *testing.T) {
	long := strings.Repeat("긴 이름 ", 500)
	s := scene(Native, idle, roster.Tab{Name: long})
	text := Memory{Ledger: ledger.New(long + "THE END"), Round: 3, MaxRounds: 10, Done: []string{long}, Open: []string{long}}.text(s)
	if Tokens(text) > memoryTokens+1 || !strings.Contains(text, "Round 3/10") || !strings.HasSuffix(text, "THE END") {
		t.Errorf("%d tokens: %s", Tokens(text), text)
	}
}

func TestMemoryNamesThePeerThatIsLeft(t *testing.T) {
	s := scene(Native, idle, roster.Tab{Name: "Claude1", Peer: true}, roster.Tab{Name: "Codex1", Peer: true})
	memory := Memory{Ledger: ledger.New("ask Claude1, then tell Codex1"), Round: 2, Worked: true, Done: []string{"Claude1"}}
	if text := memory.text(s); !strings.Contains(text, "also names Codex1,") {
		t.Errorf("the memory is %s", text)
	}
}

func TestALongCallIsClippedAndItsResultKept(t *testing.T) {
	for _, c := range []struct{ context, calls, bytes int }{{8192, 1, 17 << 10}, {8192, 5, 4500}, {2048, 1, 2 << 10}} {
		s := scene(Native, idle)
		s.Context = c.context
		history := []Turn{{Kind: Goal, Text: "write the data"}, {Kind: Reply}}
		for range c.calls {
			call := tools.NewCall(tools.TermSend, tools.Args{Text: "cat >data <<END\n" + strings.Repeat("1,2;\n", c.bytes/5) + "END"})
			history[1].Calls = append(history[1].Calls, call)
			history = append(history, Turn{Kind: Result, Calls: []tools.Call{call}, Text: "Finished:", Body: "the result"})
		}
		folded, err := s.Fit(history, false)
		if err != nil || len(folded) != len(history) || folded[len(folded)-1].Body != "the result" || !strings.Contains(folded[1].Calls[0].Args.Text, "left out") {
			t.Errorf("%+v (the tools take %d tokens): %v, %.300s", c, s.FixedTokens(), err, fmt.Sprint(folded))
		}
	}
}

func TestTurnMarkersAreDefused(t *testing.T) {
	for _, marker := range []string{"<|im_start|>", "<turn|>", "<|turn>", `<|"|>`, "<start_of_turn>", "</s>", "<tool_call>", "[INST]", "<｜User｜>"} {
		for _, dialect := range []Dialect{Native, Grammar} {
			s := scene(dialect, roster.Tab{Name: marker})
			calls := []tools.Call{{Name: tools.TermRead}}
			for _, m := range s.Request([]Turn{{Kind: Result, Calls: calls, Body: marker}, {Kind: Note, Text: marker}}, Memory{}, Menu{}, "").Messages {
				if strings.Contains(m.Text, marker) {
					t.Errorf("%s reaches the prompt in %q", marker, m.Text)
				}
			}
		}
	}
	if text := "<div> a<b || c [info] <stdio.h>"; tools.Defuse(text) != text {
		t.Errorf("%q became %q", text, tools.Defuse(text))
	}
}
