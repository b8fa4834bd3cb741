package openai

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"agentzero/agent/llm"
	"agentzero/agent/llm/llmtest"
	"agentzero/agent/llm/wire"
)

func modelAt(t *testing.T, address, key string) *Model {
	t.Helper()
	u, err := wire.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	e := wire.New(u, key)
	t.Cleanup(e.Close)
	return &Model{Server: e, Name: llmtest.Model, Context: 8192, Offline: true}
}

func serve(t *testing.T, routes map[string]http.HandlerFunc) *Model {
	mux := http.NewServeMux()
	for path, handler := range routes {
		mux.HandleFunc(path, handler)
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return modelAt(t, server.URL, "")
}

func say(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

func ask(text string) llm.Request {
	return llm.Request{Messages: []llm.Message{{Role: llm.User, Text: text}}, MaxTokens: 16}
}

func calls(pieces ...string) (stream string) {
	for _, p := range pieces {
		stream += `data: {"choices":[{"delta":{"content":null,"tool_calls":[` + p + "]}}]}\n\n"
	}
	return stream
}

func finish(reason string, tokens int) string {
	return fmt.Sprintf("data: {\"choices\":[{\"delta\":{},\"finish_reason\":%q}]}\n\ndata: {\"choices\":[],\"usage\":{\"completion_tokens\":%d}}\n\ndata: [DONE]\n\n", reason, tokens)
}

var (
	done    = finish("tool_calls", 3)
	callA   = `{"index":0,"function":{"name":"a","arguments":"{\"n\":1}"}}`
	streams = map[string]struct{ stream, want string }{
		"both at index 0": {calls(callA, callA) + done, `a{"n":1} a{"n":1}`},
		"no index":        {calls(`{"id":"1","function":{"name":"a"}}`, `{"id":"2","function":{"name":"a","arguments":null}}`) + done, `a{} a{}`},
		"an object":       {calls(`{"function":{"name":"a","arguments":{"n":1}}}`) + done, `a{"n":1}`},
		"interleaved": {calls(`{"index":0,"function":{"name":"a","arguments":"{"}}`, `{"index":1,"function":{"name":"b","arguments":"{}"}}`,
			`{"index":0,"function":{"arguments":"}"}}`) + done, `a{} b{}`},
		"name repeated":   {calls(`{"id":"1","function":{"name":"a","arguments":"{"}}`, `{"id":"1","function":{"name":"a","arguments":"}"}}`, `{"id":"1","function":{"name":"a"}}`) + done, `a{}`},
		"bad arguments":   {calls(`{"function":{"name":"a","arguments":"{n"}}`) + done, `a"{n"`},
		"comments, CRLF":  {strings.ReplaceAll(": ping\n\nevent: x\n"+calls(callA)+done, "\n", "\r\n"), `a{"n":1}`},
		"reasoning":       {`data:{"choices":[{"delta":{"reasoning":"x"}}]}` + "\n" + `data:{"choices":[{"delta":{"reasoning_content":"y"}}]}` + "\n" + done, "xy"},
		"cut":             {calls(callA) + finish("length", 3), "cut"},
		"cut, unadmitted": {calls(callA) + finish("tool_calls", 16), "cut"},
		"dropped":         {calls(callA), "passing"},
		"done too soon":   {calls(callA) + "data: [DONE]\n", "passing"},
		"half a line":     {calls(callA) + `data: {"cho`, "passing"},
		"error midway":    {calls(callA) + `data: {"error":{"message":"overloaded"}}`, "failed"},
	}
)

func TestStreams(t *testing.T) {
	for name, c := range streams {
		reply, err := serve(t, map[string]http.HandlerFunc{"/v1/chat/completions": say(c.stream)}).Chat(t.Context(), ask("x"), nil)
		got := reply.Reasoning
		for _, call := range reply.Calls {
			got += call.Name + string(call.Args) + " "
		}
		switch _, passing := errors.AsType[*llm.TransientError](err); {
		case passing:
			got += "passing"
		case err != nil:
			got += "failed"
		case reply.Cut:
			got += "cut"
		}
		if strings.TrimSpace(got) != c.want {
			t.Errorf("%s: got %s (%v), want %s", name, got, err, c.want)
		}
	}
}

func refuse(status int, message string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, fmt.Sprintf(`{"error":{"message":%q}}`, message), status)
	}
}

func TestACallThatTheServerCannotParseIsUnreadable(t *testing.T) {
	for i, chat := range []http.HandlerFunc{
		say(`data: {"choices":[{"delta":{"content":"I will"}}]}` + "\n" + `data: {"error":"XML syntax error on line 3: unexpected EOF"}`),
		refuse(500, "Failed to parse input at pos 12: <tool_call>"),
		refuse(400, "Failed to call a function. Please adjust your prompt."),
	} {
		_, err := serve(t, map[string]http.HandlerFunc{"/v1/chat/completions": chat}).Chat(t.Context(), ask("x"), nil)
		if _, passing := errors.AsType[*llm.TransientError](err); passing || !errors.Is(err, llm.ErrUnreadable) {
			t.Errorf("%d: got %#v", i, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range streams {
		f.Add(c.stream)
	}
	f.Fuzz(func(t *testing.T, stream string) {
		reply, _, err := read(context.Background(), strings.NewReader(stream), 16, nil)
		for _, call := range reply.Calls {
			if err != nil || reply.Cut || !json.Valid(call.Args) {
				t.Fatalf("got %+v, %v", reply, err)
			}
		}
	})
}

func TestCallsWithoutIDsArePaired(t *testing.T) {
	r := encode("m", llm.Request{Messages: []llm.Message{{Role: llm.Assistant, Calls: []llm.Call{{Name: "a"}, {Name: "b"}}}, {Role: llm.Tool}, {Role: llm.Tool}}}, 0, &echoes{})
	sent := r.Messages[1].Calls
	if sent[0].ID == sent[1].ID || r.Messages[2].CallID != sent[0].ID || r.Messages[3].CallID != sent[1].ID || sent[0].Function.Arguments != "{}" {
		t.Errorf("got %+v", r.Messages)
	}
}

func TestOfflineSeesACloudModelBehindV1(t *testing.T) {
	m := serve(t, map[string]http.HandlerFunc{"/api/version": say(`{"version":"1"}`), "/api/show": say(`{"remote_host":"https://away.test"}`)})
	if _, err := m.Chat(t.Context(), ask("x"), nil); err == nil || !strings.Contains(err.Error(), "Offline only") {
		t.Errorf("got %v", err)
	}
}

func checkReal(t *testing.T, m *Model, want llm.Info) {
	t.Helper()
	if info, err := m.Describe(t.Context()); err != nil || info != want {
		t.Errorf("described as %+v, %v", info, err)
	}
	if names, err := m.List(t.Context()); err != nil || len(names) != 1 || !strings.HasPrefix(names[0], llmtest.Model) {
		t.Errorf("listed %v, %v", names, err)
	}
	var streamed string
	reply, err := m.Chat(t.Context(), ask("What is the capital of France?"), func(d llm.Delta) { streamed += d.Text })
	if err != nil || !strings.Contains(reply.Text, "Paris") || streamed != reply.Text || reply.PromptTokens == 0 {
		t.Errorf("got %+v, %v", reply, err)
	}
	req := ask("Pick one.")
	req.MaxTokens, req.Format = 64, json.RawMessage(`{"type":"object","properties":{"tab":{"const":"shell"}},"required":["tab"],"additionalProperties":false}`)
	if reply, err = m.Chat(t.Context(), req, nil); err != nil || strings.Join(strings.Fields(reply.Text), "") != `{"tab":"shell"}` {
		t.Errorf("under a grammar: %+v, %v", reply, err)
	}
	req = ask("Tell a long story.")
	req.MaxTokens = 1
	if reply, err = m.Chat(t.Context(), req, nil); err != nil || !reply.Cut {
		t.Errorf("at the token limit: %+v, %v", reply, err)
	}
}

func TestRealLlamaServer(t *testing.T) {
	address := llmtest.LlamaServer(t, "--ctx-size", "2048", "--api-key", "sk-right")
	m := modelAt(t, address, "sk-right")
	checkReal(t, m, llm.Info{Model: llmtest.Model, Context: 2048})
	if _, err := m.Chat(t.Context(), ask(strings.Repeat("word ", 3000)), nil); !errors.Is(err, llm.ErrContext) {
		t.Errorf("past the context: %v", err)
	}
	if _, err := modelAt(t, address, "sk-wrong").Chat(t.Context(), ask("x"), nil); err == nil || !strings.Contains(err.Error(), "refused the key") {
		t.Errorf("with a wrong key: %v", err)
	}
}

func TestRealOllamaV1(t *testing.T) {
	m := modelAt(t, llmtest.Ollama(t)+"/v1", "")
	checkReal(t, m, llm.Info{Model: llmtest.Model, Family: "llama", Context: ollamaContext})
	req := ask("x")
	req.Tools = []llm.ToolSpec{{Name: "wait", Parameters: json.RawMessage(`{"type":"object"}`)}}
	if _, err := m.Chat(t.Context(), req, nil); !errors.Is(err, llm.ErrNoTools) {
		t.Errorf("with tools: %v", err)
	}
}
