package ollama

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ollama/ollama/api"

	"agentzero/agent/llm"
	"agentzero/agent/llm/llmtest"
	"agentzero/agent/llm/wire"
)

func TestAnEndlessReplyIsCut(t *testing.T) {
	words := strings.Repeat("word ", 200)
	for _, chunk := range []string{`{"message":{"content":"` + words + `"}}` + "\n", `{"message":{"thinking":"` + words + `"}}` + "\n", callChunk} {
		m := scripted(t, shownTools, func(w http.ResponseWriter, _ *http.Request) {
			for err := error(nil); err == nil; {
				_, err = io.WriteString(w, chunk)
			}
		})
		req, streamed := ask("x"), 0
		req.MaxTokens = 512
		reply, err := m.Chat(t.Context(), req, func(d llm.Delta) { streamed += len(d.Text + d.Reasoning) })
		if err != nil || !reply.Cut || reply.Calls != nil || streamed > 256<<10 || len(reply.Text+reply.Reasoning) != streamed {
			t.Errorf("%.30s: cut %v after %d bytes, %v", chunk, reply.Cut, streamed, err)
		}
	}
}

func TestAModelThatCannotStopThinkingGetsRoom(t *testing.T) {
	limits := make(chan float64, 10)
	m := scripted(t, shownTools, func(w http.ResponseWriter, r *http.Request) {
		var req api.ChatRequest
		_ = json.NewDecoder(r.Body).Decode(&req)
		limit, _ := req.Options["num_predict"].(float64)
		if limits <- limit; limit < 1000 || len(req.Messages) != 1 {
			fmt.Fprint(w, `{"message":{"thinking":"Hm"},"done":true,"done_reason":"length"}`)
		} else {
			fmt.Fprint(w, callChunk+stopChunk)
		}
	})
	req := llm.Request{MaxTokens: 512, Messages: []llm.Message{{Role: llm.User, Text: "goal"}, {Role: llm.User, Text: "memory"}}}
	for range 2 {
		if reply, err := m.Chat(t.Context(), req, nil); err != nil || len(reply.Calls) != 1 {
			t.Fatalf("got %+v, %v", reply, err)
		}
	}
	if len(limits) != 3 || <-limits != 512 || <-limits != 512+wire.ThoughtTokens {
		t.Error("the model's need was not learnt from its first reply")
	}
}

func TestASilentServerIsNoticedOnce(t *testing.T) {
	for delay, want := range map[time.Duration][]time.Duration{10 * time.Second: nil, 85 * time.Second: {20 * time.Second}} {
		synctest.Test(t, func(t *testing.T) {
			e := connect(t, "http://127.0.0.1:0").Endpoint
			e.Client = &http.Client{Transport: slowServer{delay: delay}}
			var got []time.Duration
			start := time.Now()
			_, err := modelOn(Connect(e), "m").Chat(t.Context(), ask("x"), func(d llm.Delta) {
				if got = append(got, time.Since(start)); !strings.Contains(d.Waiting.Phrase().Text, "127.0.0.1:0, which has sent nothing for 20s") {
					t.Errorf("the notice is %v", d.Waiting)
				}
			})
			if err != nil || !slices.Equal(got, want) {
				t.Errorf("silent for %s: notices at %v, %v", delay, got, err)
			}
		})
	}
}

func TestAnOldServerIsToldSoBeforeTheDownload(t *testing.T) {
	for _, c := range []struct {
		version, name string
		pulled        bool
	}{
		{"0.9.6", "gemma4:e4b", false}, {"0.19.0-rc1", "hf.co/a/Gemma-4-E4B-GGUF", false},
		{"0.20.0", "gemma4", true}, {"1.0.0", "gemma4", true}, {"0.0.0", "gemma4", true}, {"0.9.6", "other", true},
	} {
		server := httptest.NewServer(answer(200, `{"version":"`+c.version+`","status":"success"}`))
		t.Cleanup(server.Close)
		if err := connect(t, server.URL).Pull(t.Context(), c.name, quiet); (err == nil) != c.pulled || err != nil && !strings.Contains(err.Error(), "0.20.0 or later") {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

// The store and the Modelfile are as Ollama 0.40 has them, by its source.
func TestExportTakesEveryPart(t *testing.T) {
	store := t.TempDir()
	first := write(t, filepath.Join(store, "blobs", "sha256-1"), llmtest.GGUF(make([]byte, 32), 2))
	write(t, filepath.Join(store, "blobs", "sha256-2"), []byte("the rest"))
	shown, _ := json.Marshal(api.ShowResponse{Modelfile: "FROM " + first + "\n"})
	server := httptest.NewServer(answer(200, string(shown)))
	defer server.Close()
	var file bytes.Buffer
	if err := connect(t, server.URL).Export(t.Context(), "m", &file, quiet); err == nil || !strings.Contains(err.Error(), "in 2 parts") {
		t.Fatalf("with a part unaccounted for: %v", err)
	}
	const layer = `{"mediaType":"application/vnd.ollama.image.model","digest":"sha256:%d"}`
	write(t, filepath.Join(store, "manifests", "host", "library", "m", "latest"), fmt.Appendf(nil, `{"layers":[`+layer+","+layer+"]}", 1, 2))
	err := connect(t, server.URL).Export(t.Context(), "m", &file, quiet)
	var names []string
	for archive := tar.NewReader(&file); ; {
		entry, err := archive.Next()
		if err != nil {
			break
		}
		names = append(names, entry.Name)
	}
	if err != nil || !slices.Equal(names, []string{recipeName, "weights-1-00001-of-00002.gguf", "weights-1-00002-of-00002.gguf"}) {
		t.Errorf("got %q, %v", names, err)
	}
}
