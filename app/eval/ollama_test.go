package eval

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"agentzero/agent/event"
	"agentzero/agent/ledger"
	"agentzero/agent/llm"
	"agentzero/agent/llm/llmtest"
	"agentzero/agent/llm/ollama"
	"agentzero/agent/llm/wire"
	"agentzero/agent/prompt"
	"agentzero/agent/tools"
	"agentzero/bridge/job"
	"agentzero/bridge/roster"
)

func realModel(t testing.TB) llm.Provider {
	address, err := wire.Parse(llmtest.Ollama(t))
	if err != nil {
		t.Fatal(err)
	}
	server := ollama.Connect(wire.New(address, ""))
	return &ollama.Model{Name: llmtest.Model, Context: 8192, Server: func(context.Context) (*ollama.Server, error) { return server, nil }}
}

// commandFirst narrows the first grammar that offers a command to that, so
// that the test does not rest on the model deciding to act.
type commandFirst struct {
	llm.Provider
	asked bool
}

func (c *commandFirst) Chat(ctx context.Context, req llm.Request, stream func(llm.Delta)) (llm.Reply, error) {
	var grammar struct{ AnyOf []json.RawMessage }
	_ = json.Unmarshal(req.Format, &grammar) // prose has no grammar
	i := slices.IndexFunc(grammar.AnyOf, func(choice json.RawMessage) bool { return bytes.Contains(choice, []byte(tools.TermSend)) })
	if req.Temperature = 0; !c.asked && i >= 0 {
		req.Format, c.asked = grammar.AnyOf[i], true
	}
	return c.Provider.Chat(ctx, req, stream)
}

func TestRealModelReachesARealShell(t *testing.T) {
	h := harness(t, &commandFirst{Provider: realModel(t)}, 3)
	var events []event.Event
	h.Watch = func(e event.Event) { events = append(events, e) }
	result, err := h.Run(t.Context(), Task{Name: "real", Goal: "Run cat notes.txt and tell me what it prints", Project: Project{Files: map[string]string{"notes.txt": "hello\n"}}})
	if err != nil {
		t.Fatal(err)
	}
	ran := slices.ContainsFunc(events, func(e event.Event) bool { return e.Source == string(job.SourceShell) && e.ExitCode != nil })
	if !ran || result.ModelCalls < 2 || result.PromptTokens == 0 || !events[len(events)-1].Final() {
		t.Errorf("%s\n%+v", result.Row(), events)
	}
}

func shellOnly(d prompt.Dialect) prompt.Scene {
	return prompt.Scene{
		Dialect: d, PromptCalls: 5, Context: 8192, ReplyTokens: 1,
		Tabs: []roster.Tab{{Name: "shell", State: roster.Idle, OwnPrompt: true}},
	}
}

func TestFixedPrefixFits900Tokens(t *testing.T) {
	model := realModel(t)
	for name, dialect := range map[string]prompt.Dialect{"grammar": prompt.Grammar, "native": prompt.Native} {
		scene := shellOnly(dialect)
		req := scene.Prefix(nil)
		// This model has no native tools, so they are counted as the JSON that templates write.
		for _, tool := range req.Tools {
			req.Messages[0].Text += fmt.Sprintf("\n"+`{"type":"function","function":{"name":%q,"description":%q,"parameters":%s}}`, tool.Name, tool.Description, tool.Parameters)
		}
		req.Tools = nil
		reply, err := model.Chat(t.Context(), req, nil)
		t.Logf("%s: %d tokens, estimated as %d", name, reply.PromptTokens, scene.FixedTokens())
		if err != nil || reply.PromptTokens > 900 || reply.PromptTokens > scene.FixedTokens() {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// BenchmarkPromptCache times the second request of a run on a real Ollama: after
// the first request, and after an unrelated one that has emptied the cache.
func BenchmarkPromptCache(b *testing.B) {
	model, scene := realModel(b), shellOnly(prompt.Grammar)
	evaluate := func(req llm.Request) time.Duration {
		reply, err := model.Chat(b.Context(), req, nil)
		if err != nil {
			b.Fatal(err)
		}
		return reply.PromptTime
	}
	memory := prompt.Memory{Ledger: ledger.New("run the tests and tell me what failed"), Round: 1, MaxRounds: 10}
	calls := []tools.Call{tools.NewCall(tools.TermSend, tools.Args{Tab: "shell", Text: "make test"})}
	history := []prompt.Turn{
		{Kind: prompt.Goal, Text: memory.Ledger.Goal.Text}, {Kind: prompt.Reply, Calls: calls},
		{Kind: prompt.Result, Calls: calls, Text: "Failed with exit status 2 after 12s:", Body: "ok parse_name\nFAIL parse_date"},
	}
	menu := prompt.Everything(memory, scene.Offer, tools.Facts{Tabs: scene.Tabs})
	first := scene.Request(history[:1], memory, menu, "")
	memory.Round, memory.Worked, memory.Done = 2, true, []string{"`make test` in shell (failed)"}
	second := scene.Request(history, memory, menu, "")
	unrelated := llm.Request{MaxTokens: 1, Messages: []llm.Message{{Role: llm.System, Text: "Other."}, {Role: llm.User, Text: "."}}}

	var cached, uncached time.Duration
	for b.Loop() {
		evaluate(first)
		cached += evaluate(second)
		evaluate(unrelated)
		uncached += evaluate(second)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(cached.Milliseconds())/float64(b.N), "cached-ms")
	b.ReportMetric(float64(uncached.Milliseconds())/float64(b.N), "uncached-ms")
	b.ReportMetric(cached.Seconds()/uncached.Seconds(), "x-uncached")
}
