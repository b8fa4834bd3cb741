package ollama

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"agentzero/agent/llm"
	"agentzero/agent/llm/wire"
)

const (
	shownTools = `{"capabilities":["completion","tools"],"model_info":{"general.architecture":"x","x.context_length":4000}}`
	callChunk  = `{"message":{"tool_calls":[{"function":{"index":0,"name":"term_send","arguments":{"text":"rm -rf build"}}}]}}` + "\n"
	stopChunk  = `{"done":true,"done_reason":"stop","prompt_eval_count":9,"eval_count":3}` + "\n"
)

func connect(t *testing.T, address string) *Server {
	t.Helper()
	u, err := wire.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	e := wire.New(u, "")
	t.Cleanup(e.Close)
	return Connect(e)
}

func modelOn(s *Server, name string) *Model {
	return &Model{Name: name, Context: 2048, Offline: true, Server: func(context.Context) (*Server, error) { return s, nil }}
}

func scripted(t *testing.T, shown string, chat http.HandlerFunc) *Model {
	mux := http.NewServeMux()
	mux.HandleFunc("/api/show", answer(200, shown))
	mux.HandleFunc("/api/chat", chat)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return modelOn(connect(t, server.URL), "m")
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func ask(text string) llm.Request {
	return llm.Request{Messages: []llm.Message{{Role: llm.User, Text: text}}, MaxTokens: 16}
}

func TestRequest(t *testing.T) {
	sent := make(chan string, 1)
	m := scripted(t, shownTools, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent <- string(body)
		answer(200, callChunk+callChunk+stopChunk)(w, r)
	})
	m.Context = 8192
	reply, err := m.Chat(t.Context(), llm.Request{
		Messages: []llm.Message{
			{Role: llm.Assistant, Calls: []llm.Call{{ID: "7", Name: "wait", Args: json.RawMessage(`"broken"`)}}},
			{Role: llm.Tool, Text: "ok", CallID: "7", Tool: "wait"}},
		Format: json.RawMessage(`{"properties":{"z":{},"a":{}}}`), MaxTokens: 5}, nil)
	if err != nil || len(reply.Calls) != 2 || string(reply.Calls[1].Args) != `{"text":"rm -rf build"}` || reply.PromptTokens != 9 {
		t.Fatalf("two calls with index 0 gave %+v, %v", reply, err)
	}
	body := <-sent
	for _, want := range []string{`"think":false`, `"truncate":false`, `"shift":false`, `"num_ctx":4000`, `"num_predict":5`, `"temperature":0`,
		`"tool_name":"wait"`, `"tool_call_id":"7"`, `"arguments":{}`, `{"z":{},"a":{}}`} {
		if !strings.Contains(body, want) {
			t.Errorf("no %s in %s", want, body)
		}
	}
}

func TestCutCallIsDropped(t *testing.T) {
	reply, err := scripted(t, shownTools, answer(200, callChunk+`{"done":true,"done_reason":"length"}`)).Chat(t.Context(), ask("x"), nil)
	if err != nil || !reply.Cut || reply.Calls != nil {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestFailures(t *testing.T) {
	for name, c := range map[string]struct {
		chat    http.HandlerFunc
		passing bool
		want    string
	}{
		"no done":     {answer(200, callChunk), true, "broke"},
		"half a line": {answer(200, callChunk[:30]), true, "broke"},
		"aborted":     {answer(200, callChunk+`{"done":true}`), true, "broke"},
		"reset":       {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, true, "broke"},
		"empty 502":   {answer(502, ""), true, "502"},
		"busy":        {answer(503, `{"error":"server busy"}`), true, "server busy"},
		"crash":       {answer(200, `{"error":"runner stopped"}`), false, "runner stopped"},
		"bad XML":     {answer(200, `{"message":{"content":"I will"}}`+"\n"+`{"error":"XML syntax error on line 3: element <parameter> closed by </function>"}`), false, llm.ErrUnreadable.Error()},
		"bad JSON":    {answer(500, `{"error":"error parsing tool call: raw='the context size', err=invalid character 't'"}`), false, llm.ErrUnreadable.Error()},
		"bare cause":  {answer(500, `{"error":"unexpected end of JSON input"}`), false, llm.ErrUnreadable.Error()},
		"our JSON":    {answer(400, `{"error":"invalid character 'x'"}`), false, "answered 400"},
		"one chunk":   {answer(200, `{"message":{"content":"`+strings.Repeat("x", 20<<20)+`"}}`), false, "more than 8 MB in one piece"},
		"new memory":  {answer(500, `{"error":"llama-server process has terminated: failed to allocate CPU buffer"}`), false, "smaller model"},
		"no tools":    {answer(400, `{"error":"m does not support tools"}`), false, llm.ErrNoTools.Error()},
		"removed":     {answer(404, `{"error":"model 'm' not found"}`), false, "agentzero model pull m"},
		"memory":      {answer(500, `{"error":"model requires more system memory (9 GiB)"}`), false, "smaller model"},
	} {
		reply, err := scripted(t, shownTools, c.chat).Chat(t.Context(), ask("x"), nil)
		if _, passing := errors.AsType[*llm.TransientError](err); err == nil || passing != c.passing || !strings.Contains(err.Error(), c.want) || reply.Calls != nil {
			t.Errorf("%s: got %+v, %#v", name, reply, err)
		}
	}
}

func TestCancelClosesTheConnectionAndDropsLateChunks(t *testing.T) {
	closed := make(chan struct{})
	m := scripted(t, shownTools, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(w, strings.Repeat(`{"message":{"content":"a"}}`+"\n", 20)+stopChunk)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
		close(closed)
	})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	pieces := 0
	if _, err := m.Chat(ctx, ask("x"), func(llm.Delta) { pieces++; cancel() }); !errors.Is(err, context.Canceled) || pieces != 1 {
		t.Errorf("got %d pieces and %v", pieces, err)
	}
	<-closed
}

func TestOfflineRefusesCloudModels(t *testing.T) {
	for name, shown := range map[string]string{"big:cloud": shownTools, "big:120b-CLOUD": shownTools, "plain": `{"remote_host":"https://away.test"}`} {
		m := scripted(t, shown, func(http.ResponseWriter, *http.Request) { t.Errorf("%s was sent text", name) })
		m.Name = name
		if _, err := m.Chat(t.Context(), ask("x"), nil); err == nil || !strings.Contains(err.Error(), "Offline only") {
			t.Errorf("%s: got %v", name, err)
		}
		m.Offline = false
		if info, err := m.Describe(t.Context()); err != nil || !info.Remote {
			t.Errorf("%s: got %+v, %v", name, info, err)
		}
	}
	if Cloud("word-cloud") || Cloud("host:5000/me/cloud") {
		t.Error("only a tag says cloud")
	}
}

// slowServer answers a chat after a delay, and all else at once unless it is frozen.
type slowServer struct {
	delay  time.Duration
	frozen bool
}

func (s slowServer) RoundTrip(r *http.Request) (*http.Response, error) {
	body, delay := shownTools, time.Duration(0)
	if r.URL.Path == "/api/chat" || s.frozen && r.URL.Path != "/api/show" {
		body, delay = stopChunk, s.delay
	}
	select {
	case <-time.After(delay):
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(body))}, nil
	case <-r.Context().Done():
		return nil, r.Context().Err()
	}
}

func TestSlownessIsNotAHang(t *testing.T) {
	long := strings.Repeat("word ", 6000)
	for _, c := range []struct {
		server slowServer
		prompt string
		took   time.Duration
		hung   bool
	}{
		{slowServer{delay: 15 * time.Minute}, long, 15 * time.Minute, false},
		{slowServer{delay: time.Hour}, "short", 90 * time.Second, true},
		{slowServer{delay: time.Hour, frozen: true}, long, 50 * time.Second, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			e := connect(t, "http://127.0.0.1:0").Endpoint
			e.Client = &http.Client{Transport: c.server}
			start := time.Now()
			_, err := modelOn(Connect(e), "m").Chat(t.Context(), ask(c.prompt), nil)
			if hung := err != nil && strings.Contains(err.Error(), "has not answered"); hung != c.hung || time.Since(start) != c.took {
				t.Errorf("%+v: got %v after %s", c.server, err, time.Since(start))
			}
		})
	}
}
